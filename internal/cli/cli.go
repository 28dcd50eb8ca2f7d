// Package cli is the braid command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/engine/store/sqlite"
)

// The exit codes.
const (
	exitDone        = 0 // or waiting
	exitTrouble     = 1 // a failed instance, an open incident or a failed test
	exitRefused     = 2 // bad input or usage
	exitInterrupted = 130
)

const (
	defaultDatabase = "braid.db"
	builtInModule   = "braid"
)

// app is one run of the command.
type app struct {
	out, notes *printer
	database   string
	json       bool
	user       string
	access     accessFlags
	patience   patience
	exit       int

	began  time.Time
	graphs map[graphKey]*graph
	noting sync.Mutex // the engine's goroutines make notes too
}

// Main runs the command, and returns its exit code.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{out: newPrinter(stdout), notes: newPrinter(stderr), began: time.Now().Truncate(time.Microsecond), graphs: map[graphKey]*graph{}}
	root := a.root(stdout, stderr)
	root.SetArgs(append([]string{}, args...)) // with nil, cobra would read os.Args
	err := cmp.Or(root.ExecuteContext(ctx), a.out.flush())
	if err == nil {
		return a.exit
	}
	a.json = a.json || slices.Contains(args, "--json") // a bad flag keeps those after it from being read
	if ctx.Err() != nil {
		a.report(errors.New("interrupted"))
		return exitInterrupted
	}
	a.report(err)
	return exitRefused
}

func (a *app) root(stdout, stderr io.Writer) *cobra.Command {
	root := group("braid", "Braid runs durable workflows, with every decision made by a Wasm plugin")
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usage(cmd, "%v", err) })
	root.PersistentFlags().StringVar(&a.database, "db", cmp.Or(os.Getenv("BRAID_DB"), defaultDatabase), "the SQLite `file`; or set BRAID_DB")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document and nothing else")
	root.PersistentFlags().StringVar(&a.user, "user", "", "the `name` of the person who gives the command")
	a.access.addTo(root)
	section(root, "Workflows and plugins:", a.runCommand(), a.deployCommand(), a.workflowCommand(), a.testCommand(), a.pluginCommand())
	section(root, "Instances:", a.startCommand(), a.signalCommand(), a.cancelCommand(),
		a.showCommand(), a.listCommand(), a.historyCommand(), a.incidentCommand(),
		a.suspendCommand(), a.resumeCommand(), a.spawnCommand())
	section(root, "Time and the outside world:", a.workCommand(), a.messageCommand(), a.jobCommand(), a.timerCommand(), a.notificationsCommand())
	section(root, "Keeping and deleting:", a.retentionCommand(), a.holdCommand(), a.releaseCommand(), a.deleteCommand())
	addHelp(root)
	return root
}

// report prints the error that ends the command.
func (a *app) report(err error) {
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok {
		refusal = &api.Error{Code: api.Unavailable, Message: err.Error()}
	}
	if len(refusal.Problems) > 0 {
		a.notes.text("", err.Error())
	} else {
		a.notes.text("", "braid: "+err.Error())
	}
	if a.json && !a.out.used {
		a.out.document(map[string]any{"error": refusal})
	}
	_, _ = a.out.flush(), a.notes.flush() // there is nowhere left to report to
}

// note tells a person what is going on, beside the output.
func (a *app) note(format string, args ...any) {
	if !a.json {
		a.warn(dim, fmt.Sprintf(format, args...))
	}
}

// warn writes a line to standard error, also with --json.
func (a *app) warn(s style, text string) {
	a.noting.Lock()
	defer a.noting.Unlock()
	a.notes.line("%s", a.notes.paint(s, text))
	_ = a.notes.flush() // a note that is lost does no harm
}

func (a *app) engineOptions() engine.Options {
	return engine.Options{
		Manual: true,                          // looking at an instance fires no timer and makes no call
		Logger: slog.New(slog.DiscardHandler), // every failure reaches the command
		OnCompile: func(module string) {
			if module == builtInModule {
				module = "the built-in plugins"
			}
			a.note("Compiling %s; this is needed only once.", module)
		},
	}
}

// open opens the engine. A command that stores nothing leaves no new file behind.
func (a *app) open(ctx context.Context, patience time.Duration, options engine.Options) (e *engine.Engine, err error) {
	if options.HTTP, err = a.access.options(); err != nil {
		return nil, err
	}
	s, err := sqlite.Open(ctx, a.database, sqlite.Options{DiscardUnused: true, Patience: patience})
	if err != nil {
		return nil, err
	}
	return engine.New(ctx, s, options)
}

// session is a command's work with the engine.
type session func(ctx context.Context, service api.Service, args []string) error

// withEngine makes a command's function of a session.
func (a *app) withEngine(work session) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		_, missing := os.Stat(a.database)
		e, err := a.open(cmd.Context(), 0, a.engineOptions())
		if err != nil {
			return err
		}
		if err = work(api.WithUser(cmd.Context(), a.user), e, args); missing != nil && api.CodeOf(err) == api.NotFound {
			err = api.Errorf(api.NotFound, "%v\nThere is no database at %s yet; name another with --db.", err, a.database)
		}
		return errors.Join(err, e.Close())
	}
}
