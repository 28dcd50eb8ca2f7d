// Command bench runs the same workloads on Braid and on its peers, checks every
// result, and prints their throughput, their latency and Braid's ratio to the
// fastest peer. It runs on Linux and macOS.
//
// It exits with 1 if a contender fails or gives a wrong result, and with 2 for a
// bad flag. Only figures from one run can be compared with each other.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"

	"github.com/braid-engine/braid/bench/harness"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, contenders(), os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, known []harness.Contender, args []string, stdout, stderr io.Writer) int {
	opts, err := parseOptions(known, args, stdout)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if err != nil {
		fmt.Fprintln(stderr, "bench:", err)
		return exitUsage
	}
	if err := benchmark(ctx, opts, stdout, stderr); err != nil {
		fmt.Fprintln(stderr, "bench:", err)
		return exitFailed
	}
	return 0
}

func benchmark(ctx context.Context, opts options, stdout, stderr io.Writer) (err error) {
	if opts.cpuProfile != "" {
		file, createErr := os.Create(opts.cpuProfile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	report, err := opts.plan.Run(ctx, opts.config, stderr)
	if err != nil {
		return err
	}
	if opts.json {
		return report.WriteJSON(stdout)
	}
	return report.WriteTable(stdout)
}
