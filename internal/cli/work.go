package cli

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

// incidentsEvery is how often work looks for new incidents.
const incidentsEvery = 2 * time.Second

func (a *app) workCommand() *cobra.Command {
	var once bool
	cmd := &cobra.Command{
		Use:   "work",
		Short: "Run timers, cron triggers, HTTP calls and retention until interrupted",
		Long: "Run timers, cron triggers, HTTP calls and retention until interrupted, and print notifications and new incidents.\n" +
			"It owns the database meanwhile. To give other commands in between, run it with --once from time to time.",
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.RunE = func(*cobra.Command, []string) error {
		if a.json && !once {
			return usage(cmd, "--json prints one document, so it needs --once")
		}
		ctx, options := cmd.Context(), a.engineOptions()
		if options.Manual = once; !once {
			options.Logger = slog.New(slog.NewTextHandler(warnings{a}, nil))
		}
		e, err := a.open(ctx, 0, options)
		if err != nil {
			return err
		}
		n := &news{app: a, service: e, incidents: map[string]bool{}}
		if once {
			err = a.workOnce(ctx, e, n)
		} else if err = a.work(ctx, n); ctx.Err() != nil {
			err = nil // an interrupt is how it ends
		}
		return errors.Join(err, e.Close())
	}
	cmd.Flags().BoolVar(&once, "once", false, "do what is due, and exit")
	cmd.Flags().Var(&a.patience.most, "max-wait", "with --once, begin no further call after this `duration` (default 20s)")
	return cmd
}

// warnings is a writer of whole lines to standard error.
type warnings struct{ *app }

func (w warnings) Write(line []byte) (int, error) {
	w.warn(red, strings.TrimSpace(string(line)))
	return len(line), nil
}

func (a *app) work(ctx context.Context, n *news) error {
	a.note("Working on %s. Press Ctrl-C to stop.", a.database)
	for looked := (time.Time{}); ; {
		if time.Since(looked) >= incidentsEvery {
			incidents, err := n.newIncidents(ctx)
			if looked = time.Now(); err != nil {
				return err
			} else if err := n.printIncidents(ctx, incidents); err != nil {
				return err
			}
		}
		if err := a.out.flush(); err != nil {
			return err
		}
		notifications, err := n.newNotifications(ctx, incidentsEvery)
		if err != nil {
			return err
		}
		n.printNotifications(notifications)
	}
}

// workReport is what work --once has done.
type workReport struct {
	Calls         int                `json:"calls"`
	OpenCalls     int                `json:"open_calls"`
	Deleted       int                `json:"deleted"`
	Notifications []api.Notification `json:"notifications"`
	// Incidents are those that it raised.
	Incidents []api.Incident `json:"incidents"`
	// NextAt is when the next timer or cron trigger is due.
	NextAt time.Time `json:"next_at,omitzero"`
}

func (a *app) workOnce(ctx context.Context, e *engine.Engine, n *news) (err error) {
	var report workReport
	if _, err := n.newIncidents(ctx); err != nil {
		return err
	} else if report.Calls, report.NextAt, err = a.catchUp(ctx, e); err != nil {
		return err
	} else if report.Notifications, err = n.newNotifications(ctx, 0); err != nil {
		return err
	} else if report.Incidents, err = n.newIncidents(ctx); err != nil {
		return err
	}
	open, err := e.Calls(ctx)
	if err != nil {
		return err
	}
	report.OpenCalls = len(open)
	swept, err := e.Sweep(ctx, api.SweepRequest{})
	if err != nil {
		return err
	} else if report.Deleted = deleted(swept); len(report.Incidents) > 0 {
		a.exit = exitTrouble
	}
	if a.json {
		a.out.document(report)
		return nil
	}
	n.printNotifications(report.Notifications)
	done := []painted{"Fired all that was due"}
	if report.Calls > 0 {
		done = append(done, "made "+count(report.Calls, "HTTP call", "HTTP calls"))
	}
	if report.Deleted > 0 {
		done = append(done, "deleted "+count(report.Deleted, "instance", "instances"))
	}
	if report.NextAt.IsZero() {
		a.out.line("%s. No timer is set.", join(done, ", "))
	} else {
		a.out.line("%s. The next timer is at %s.", join(done, ", "), when(report.NextAt))
	}
	if report.OpenCalls > 0 {
		a.out.line("%s still to be made. Run this again later.", count(report.OpenCalls, "HTTP call is", "HTTP calls are"))
	}
	return n.printIncidents(ctx, report.Incidents)
}

// catchUp fires what is due and makes the open calls, until neither leads to more.
func (a *app) catchUp(ctx context.Context, e *engine.Engine) (calls int, next time.Time, err error) {
	for end := a.patience.end(); ; {
		if next, err = e.Tick(ctx); err != nil {
			return calls, next, err
		} else if time.Now().After(end) {
			a.noteLimit()
			return calls, next, nil
		}
		tokens, err := e.Calls(ctx)
		if err != nil {
			return calls, next, err
		}
		made, err := makeCalls(ctx, e, tokens, end)
		if calls += made; err != nil || made == 0 {
			return calls, next, err
		}
	}
}
