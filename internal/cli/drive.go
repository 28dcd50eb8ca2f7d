package cli

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/braid-engine/braid/api"
)

const (
	defaultWait     = 5 * time.Second
	leastMaxWait    = 20 * time.Second
	concurrentCalls = 16
)

// patience is how long a command stays with an instance that goes on by itself.
type patience struct {
	// wait is for one sleep, backoff or deadline, and most for everything together.
	wait, most span
	// none leaves the instance as the command left it.
	none bool
}

func (p *patience) addTo(cmd *cobra.Command) {
	p.wait = span(defaultWait)
	cmd.Flags().Var(&p.wait, "wait", "wait out a sleep, a backoff or a join's deadline that ends within this `duration`")
	cmd.Flags().Var(&p.most, "max-wait", "begin no further call or wait after this `duration` (default 20s, or four times --wait if that is more)")
}

func (p *patience) end() time.Time {
	const longest = 50 * 365 * 24 * time.Hour // four times this is still a Duration
	return time.Now().Add(cmp.Or(time.Duration(p.most), max(leastMaxWait, 4*min(time.Duration(p.wait), longest))))
}

// manual is a service that leaves timers and HTTP calls to its caller.
type manual interface {
	Call(ctx context.Context, token string) (bool, error)
	Wake(ctx context.Context, id string) (*api.Instance, error)
	Settle(ctx context.Context) error
}

// follow drives an instance after a command, shows it with its run after a
// record, and sets the exit code. With --json it prints document, which holds the instance.
func (a *app) follow(ctx context.Context, service api.Service, instance *api.Instance, after int, document any) error {
	awaited, err := a.drive(ctx, service, instance)
	if err != nil {
		return err
	} else if a.json {
		a.out.document(document)
		return nil
	}
	return a.present(ctx, service, showing{instance: instance, after: after, awaited: awaited})
}

// drive takes an instance as far as it goes by itself within the command's patience,
// brings it up to date and sets the exit code. It returns what is awaited around it.
func (a *app) drive(ctx context.Context, service api.Service, instance *api.Instance) ([]*api.Instance, error) {
	s := a.newSurvey(service)
	if engine, ok := service.(manual); ok && !a.patience.none {
		d := driver{survey: s, engine: engine, id: instance.ID, start: time.Now(), end: a.patience.end()}
		if err := d.run(ctx); err != nil {
			return nil, err
		}
	}
	line, err := s.lineOf(ctx, instance.ID)
	if err != nil {
		return nil, err
	}
	awaited, err := s.around(ctx, line)
	if err != nil {
		return nil, err
	}
	line[0].Repeated = instance.Repeated
	*instance = *line[0]
	a.judge(instance, awaited)
	return awaited, nil
}

// driver does for one tree what an engine that is not Manual does for all.
type driver struct {
	*survey
	engine manual
	id     string
	// line is the instance with the parents that its end has woken, and tops those below them that no parent waits for.
	line       []*api.Instance
	tops       []string
	start, end time.Time
}

func (d *driver) run(ctx context.Context) error {
	for time.Now().Before(d.end) {
		all, err := d.look(ctx)
		if err != nil {
			return err
		}
		moved, err := d.call(ctx, all)
		if err == nil && !moved {
			moved, err = d.adopt(ctx, all)
		}
		if err == nil && !moved {
			moved, err = d.wake(ctx, all)
		}
		if err != nil || !moved {
			return err
		}
	}
	d.noteLimit()
	return d.engine.Settle(ctx)
}

func (a *app) noteLimit() { a.note("There is more to do, but --max-wait has been reached.") }

// look returns the end of the line and the tops, with all that they wait for.
func (d *driver) look(ctx context.Context) (all []*api.Instance, err error) {
	if err := d.engine.Settle(ctx); err != nil {
		return nil, err
	}
	if d.line, err = d.lineOf(ctx, d.id); err != nil {
		return nil, err
	} else if all, err = d.around(ctx, d.line); err != nil {
		return nil, err
	}
	var live []string
	for _, id := range d.tops {
		top, err := atRest(ctx, d.service, id)
		if err != nil {
			return nil, err
		}
		awaited, err := d.awaited(ctx, top)
		if err != nil {
			return nil, err
		} else if !top.State.Ended() {
			all, live = append(all, awaited...), append(live, id)
		}
	}
	d.tops = live
	return all, nil
}

// adopt makes a top of each live instance below the line that nothing waits for:
// an async child, or one that cleans up after its parent has canceled it.
func (d *driver) adopt(ctx context.Context, all []*api.Instance) (found bool, err error) {
	known := map[string]bool{}
	for _, instance := range all {
		known[instance.ID] = true
	}
	var descend func(parent *api.Summary, since time.Time) error
	descend = func(parent *api.Summary, since time.Time) error {
		children, err := d.children(ctx, d.service, parent, since)
		for _, child := range children {
			if !known[child.ID] && !child.State.Ended() {
				d.tops, found = append(d.tops, child.ID), true
			} else if err := descend(child, since); err != nil {
				return err
			}
		}
		return err
	}
	err = descend(&d.line[0].Summary, time.Time{})
	for _, parent := range d.line[1:] {
		err = cmp.Or(err, descend(&parent.Summary, d.began))
	}
	return found, err
}

func (d *driver) call(ctx context.Context, all []*api.Instance) (bool, error) {
	var tokens []string
	for _, instance := range all {
		for _, t := range instance.Waiting {
			if t.For == "http" {
				tokens = append(tokens, t.Token)
				delete(d.leaves, instance.ID)
			}
		}
	}
	made, err := makeCalls(ctx, d.engine, tokens, d.end)
	return made > 0, err
}

// makeCalls makes those of the tokens' calls that are open, and begins none after a time.
func makeCalls(ctx context.Context, engine manual, tokens []string, end time.Time) (int, error) {
	var made atomic.Int64
	var calls errgroup.Group
	calls.SetLimit(concurrentCalls)
	for _, token := range tokens {
		calls.Go(func() error {
			if time.Now().After(end) {
				return nil
			}
			ok, err := engine.Call(ctx, token)
			if ok {
				made.Add(1)
			} else if api.CodeOf(err) == api.NotFound {
				return nil // it is another tenant's
			}
			return err
		})
	}
	err := calls.Wait()
	return int(made.Load()), err
}

// wake sleeps until the first wait that ends by itself does, if that is soon enough, and wakes all that are then due.
func (d *driver) wake(ctx context.Context, all []*api.Instance) (bool, error) {
	all = slices.DeleteFunc(all, func(instance *api.Instance) bool { return d.due(instance).IsZero() })
	if len(all) == 0 {
		return false, nil
	}
	first := d.due(slices.MinFunc(all, func(x, y *api.Instance) int { return d.due(x).Compare(d.due(y)) }))
	if left := time.Until(first); left > time.Duration(d.patience.wait) {
		return false, nil
	} else if first.After(d.end) {
		d.noteLimit()
		return false, nil
	} else if left > 1500*time.Millisecond {
		d.note("Waiting %s.", roughly(left))
	}
	if err := sleepUntil(ctx, first); err != nil {
		return false, err
	}
	var wakes errgroup.Group
	wakes.SetLimit(concurrentCalls)
	for _, instance := range all {
		if !instance.WakeAt.After(time.Now()) {
			delete(d.leaves, instance.ID)
			wakes.Go(func() error {
				_, err := d.engine.Wake(ctx, instance.ID)
				return err
			})
		}
	}
	return true, wakes.Wait()
}

// due is when an instance is worth waking: at the first of its waits that ends by
// itself, or now for a timer that was overdue already. A timeout is never waited for.
func (d *driver) due(instance *api.Instance) (first time.Time) {
	if instance.WakeAt.Before(d.start) {
		return instance.WakeAt
	}
	consider := func(at time.Time) {
		// A time before WakeAt is none at all, or a frozen token's.
		if !at.Before(instance.WakeAt) && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	for _, t := range instance.Waiting {
		consider(t.Until)
	}
	for _, t := range instance.Joining {
		for _, deadline := range t.Timers {
			consider(deadline.At)
		}
	}
	return first
}
