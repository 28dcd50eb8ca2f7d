package engine

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
)

// followUp carries out what a commit has recorded, now that it is durable, and answers its commands.
func (u *turn) followUp() {
	for _, commands := range [][]*command{u.claimants, u.answered} {
		for _, c := range commands {
			if c.committed != nil {
				c.committed()
			}
		}
	}
	for _, a := range u.handed {
		a.worker.start(a)
	}
	channels := u.announce(u.commit.Changes)
	for i, live := range u.changed {
		change := &u.commit.Changes[i]
		if i > 0 && change.New && live.row.Tree == live.row.ID {
			u.resume(live.row.ID) // an async child
		}
		if live.row.Ended || len(change.Raised) > 0 {
			u.watchers.tell(live.row.ID, func() *api.Instance { return live.view(api.MaxListed) })
		}
	}
	if len(channels) == 0 {
		answer(u.answered)
		return
	}
	// A tree does not rest until it has had the messages that were kept for it.
	e, answered := u.Engine, u.answered
	begun := e.inBackground(func(ctx context.Context) {
		defer answer(answered)
		if e.matchAll(ctx, channels) {
			e.refresh(answered)
		}
	})
	if !begun {
		answer(answered)
	}
}

// announce wakes whoever waits for the alarms, jobs and notifications of some
// changes. It returns the channels that they have subscribed to.
func (e *Engine) announce(changes []store.Change) (channels []store.Channel) {
	for i := range changes {
		change := &changes[i]
		e.scheduler.expect(change.Instance.WakeAt)
		if len(change.Notifications) > 0 {
			e.bells.ring(notificationsOf(change.Instance.Tenant))
		}
		for _, w := range change.Waits {
			switch {
			case w.Op == store.Subscribe:
				channels = append(channels, w.Subscription.Channel)
			case w.Op == store.OpenJob && w.Job.Lease == 0:
				e.bells.ring(w.Job.Queue)
			case w.Op == store.ReleaseJob:
				e.bells.ringAll()
			}
		}
	}
	return slices.Compact(channels)
}

// refresh gives commands their instances as they are now.
func (e *Engine) refresh(commands []*command) {
	for _, c := range commands {
		if c.view != nil {
			// If it cannot be read, the answer that the command has is still a true one.
			if view, err := e.do(context.WithoutCancel(c.ctx), c.instance, &command{anyTenant: true, listed: c.listed}); err == nil {
				c.view = view
			}
		}
	}
}

// recoverLater follows up a commit that may or may not have been written.
func (u *turn) recoverLater() {
	e, changes, handed := u.Engine, u.commit.Changes, u.handed
	var busy []uuid.UUID
	for i := range changes {
		if row := &changes[i].Instance; row.Busy {
			busy = append(busy, row.Tree)
		}
	}
	for _, id := range slices.Compact(busy) {
		e.resumeLater(id)
	}
	time.AfterFunc(e.retry, func() {
		for i := range changes {
			e.watchers.tell(changes[i].Instance.ID, func() *api.Instance { return nil })
		}
		for _, a := range handed {
			_ = e.giveBack(a.ref, 0) // or else its lease runs out
		}
		e.bells.ringAll()
		if len(e.announce(changes)) > 0 {
			e.recoverMessagesLater()
		}
	})
}
