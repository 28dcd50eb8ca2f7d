// Braid is a workflow engine in one binary. Run braid help for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/braid-engine/braid/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second interrupt ends it at once
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
