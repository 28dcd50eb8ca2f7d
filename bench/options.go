package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/workloads"
)

type options struct {
	plan       harness.Plan
	config     harness.Config
	cpuProfile string
	json       bool
}

// parseOptions reads the command line. Asked for help, it writes the flags to
// help and returns flag.ErrHelp.
func parseOptions(known []harness.Contender, args []string, help io.Writer) (options, error) {
	var allContenders, allWorkloads []string
	for _, c := range known {
		allContenders = append(allContenders, c.Name)
	}
	for _, w := range workloads.All() {
		allWorkloads = append(allWorkloads, w.Name)
	}

	var opts options
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&opts.config.Clients, "clients", 64, "instances in flight while throughput is measured")
	flags.DurationVar(&opts.config.Duration, "duration", 5*time.Second,
		"how long each throughput is measured; warm-up and latency add three fifths")
	flags.StringVar(&opts.config.Dir, "dir", "", "`directory` on a disk for the databases (default: a temporary one)")
	flags.StringVar(&opts.cpuProfile, "cpuprofile", "", "write a CPU profile, tagged by contender and workload, to `file`")
	flags.BoolVar(&opts.json, "json", false, "print JSON instead of a table")
	contenderNames := flags.String("contenders", "", "`list` from "+strings.Join(allContenders, ",")+" (default: all)")
	workloadNames := flags.String("workloads", "", "`list` from "+strings.Join(allWorkloads, ",")+" (default: all that Braid runs)")

	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		flags.SetOutput(help)
		flags.Usage()
		return opts, err
	case err != nil:
		return opts, fmt.Errorf("%w: -help lists the flags", err)
	case flags.NArg() > 0:
		return opts, fmt.Errorf("unexpected argument %q: -help lists the flags", flags.Arg(0))
	case opts.config.Clients < 1:
		return opts, errors.New("-clients must be at least 1")
	case opts.config.Duration <= 0:
		return opts, errors.New("-duration must be positive")
	}

	if opts.plan, err = harness.NewPlan(known, splitList(*contenderNames), splitList(*workloadNames)); err != nil {
		return opts, err
	}
	opts.config.Dir, err = harness.DiskDir(opts.config.Dir)
	return opts, err
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
