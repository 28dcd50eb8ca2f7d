package engine

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// A message and a wait are each stored first, and only then look for the other.
// So whichever is later finds the earlier, and a claim on the message settles
// any race over it.

const (
	defaultTTL  = "P1D"
	rememberIDs = 24 * time.Hour
)

// Send delivers a message, or keeps it.
func (e *Engine) Send(ctx context.Context, message api.Message) (*api.Receipt, error) {
	post, fleeting, err := e.post(ctx, &message)
	if err != nil {
		return nil, err
	}
	if err := e.write(post); errors.Is(err, store.ErrDuplicate) {
		return &api.Receipt{Fate: api.Duplicate, Instances: []*api.Instance{}}, nil
	} else if err != nil {
		e.recoverMessagesLater()
		return nil, err
	}
	receipt, err := e.handle(context.WithoutCancel(ctx), &post.Message, post.At)
	if api.CodeOf(err) == api.Unavailable {
		e.undelivered(err)
	} else if err == nil && fleeting && receipt.Fate == api.Kept {
		if receipt.Fate = api.Expired; errors.Is(e.write(&store.Move{Message: post.Number, To: store.Consumed}), store.ErrStale) {
			receipt.Fate = api.Delivered
		}
	}
	return receipt, err
}

// post checks a message. It is fleeting if it is not to be kept at all.
func (e *Engine) post(ctx context.Context, m *api.Message) (post *store.Post, fleeting bool, err error) {
	if m.Name == "" {
		return nil, false, api.Errorf(api.Invalid, "a message needs a name")
	}
	for what, text := range map[string]string{"name": m.Name, "key": m.Key, "id": m.ID} {
		if err := workflow.CheckText(text); err != nil {
			return nil, false, api.Errorf(api.Invalid, "the message's %s cannot be used: %v", what, err)
		}
	}
	ttl, err := duration.Parse(cmp.Or(m.TTL, defaultTTL))
	if err != nil || ttl.Negative() {
		return nil, false, api.Errorf(api.Invalid, "the message's ttl cannot be used: %v", cmp.Or(err, errors.New("it is negative")))
	}
	payload, err := payloadOf(m.Payload)
	if err = cmp.Or(err, refusalOf(e.limits.CheckPayload(payload)), ctx.Err()); err != nil {
		return nil, false, err
	}
	now, tenant := e.now(), api.Tenant(ctx)
	post = &store.Post{Message: store.Message{
		Channel: store.Channel{Tenant: tenant, Name: m.Name, Key: m.Key}, ID: m.ID, Payload: string(payload),
		Triggers: len(e.catalog.Triggered(tenant, m.Name)) > 0, At: now, ExpiresAt: now, ForgetAt: ttl.After(now),
	}}
	if fleeting = !post.ForgetAt.After(now); !fleeting {
		post.ExpiresAt = post.ForgetAt.Add(-time.Microsecond)
	}
	if m.ID != "" && post.ForgetAt.Sub(now) < rememberIDs {
		post.ForgetAt = now.Add(rememberIDs)
	}
	return post, fleeting, nil
}

// handle takes a message that is stored to a wait, or else to the triggers that hear it.
func (e *Engine) handle(ctx context.Context, m *store.Message, now time.Time) (*api.Receipt, error) {
	receipt := &api.Receipt{Fate: api.Delivered, Instances: []*api.Instance{}}
	if m.State == store.Kept {
		delivered, err := e.match(ctx, m.Channel, now, m.Number)
		if instance := delivered[m.Number]; instance != nil {
			receipt.Instances = append(receipt.Instances, instance)
			return receipt, nil
		} else if err != nil {
			return nil, err
		} else if kept, err := e.store.Kept(ctx, m.Number); err != nil {
			return nil, e.unread(ctx, err)
		} else if !kept {
			return receipt, nil // by another caller, who has the instance
		} else if !m.Triggers {
			receipt.Fate = api.Kept
			return receipt, nil
		}
	}
	starts, err := e.startsFor(ctx, m)
	next := store.Starting
	if code := api.CodeOf(err); code == api.Invalid {
		next = store.Dropped
	} else if err != nil {
		return nil, err
	} else if len(starts) == 0 && m.State == store.Kept {
		receipt.Fate = api.Kept
		return receipt, nil
	}
	if moveErr := e.write(&store.Move{Message: m.Number, From: m.State, To: next}); errors.Is(moveErr, store.ErrStale) {
		return receipt, nil
	} else if err = cmp.Or(moveErr, err); err != nil {
		return nil, err
	}
	for _, start := range starts {
		instance, err := e.Start(api.WithTenant(ctx, m.Tenant), start)
		if err != nil {
			return nil, err
		}
		receipt.Fate, receipt.Instances = api.Started, append(receipt.Instances, instance)
	}
	if err := e.write(&store.Move{Message: m.Number, From: store.Starting, To: store.Consumed}); err != nil && !errors.Is(err, store.ErrStale) {
		return nil, err
	}
	return receipt, nil
}

// startsFor returns the starts that a message's triggers make, or refuses it if one would be refused.
func (e *Engine) startsFor(ctx context.Context, m *store.Message) (starts []api.StartRequest, err error) {
	ctx = api.WithTenant(ctx, m.Tenant)
	for _, name := range e.catalog.Triggered(m.Tenant, m.Name) {
		w, err := e.catalog.Startable(ctx, m.Tenant, name, 0)
		if err != nil {
			return nil, err
		}
		for _, trigger := range w.Triggers {
			if trigger.Message != m.Name {
				continue
			}
			// With the key, a start that a crash has interrupted can be made again.
			start := startBy(w, trigger, "message:"+strconv.FormatInt(m.Number, 10))
			if start.CorrelationKey = m.Key; trigger.PayloadVariable != "" && m.Payload != "" {
				start.Variables[trigger.PayloadVariable] = api.JSON(m.Payload)
			}
			if err := e.try(ctx, &start, []*workflow.Workflow{w}); err != nil {
				return nil, api.Errorf(api.Invalid, "the message cannot start %s: %v", name, err)
			}
			starts = append(starts, start)
		}
	}
	return starts, nil
}

func startBy(w *workflow.Workflow, trigger *workflow.Trigger, cause string) api.StartRequest {
	start := api.StartRequest{Workflow: w.Name, Variables: api.Values{}, IdempotencyKey: kernel.ReservedTopics + cause}
	for _, m := range trigger.Variables {
		start.Variables[m.Name] = api.JSON(m.Value)
	}
	return start
}

// match delivers a channel's messages for as long as something waits for them,
// and returns the instances that it gave them to, by message. It stops after the
// number last, so that a sender is not kept by the messages of later ones.
func (e *Engine) match(ctx context.Context, channel store.Channel, now time.Time, last int64) (delivered map[int64]*api.Instance, err error) {
	var missed store.Subscription
	for misses := 0; misses < maxLosses; {
		// The channel is left at the commit, and not at the answer, which may wait for a match on this channel.
		leave := e.channels.enter(channel)
		m, s, err := e.store.Match(ctx, channel, now)
		if errors.Is(err, store.ErrNotFound) || err == nil && m.Number > last {
			leave()
			return delivered, nil
		} else if err != nil {
			leave()
			return delivered, e.unread(ctx, err)
		}
		instance, err := e.doIn(ctx, s.Tree, s.Instance, &command{
			name: "message", anyTenant: true, late: true, listed: api.MaxListed, claim: &store.Claim{Message: m.Number}, committed: leave,
			apply: func(run *kernel.Run) (bool, error) {
				if !run.Deliver(s.Wait, m.Name, m.Key, value.JSON(m.Payload)) {
					return false, errNoWait
				}
				return true, nil
			},
		})
		switch leave(); {
		case err == nil && delivered == nil:
			delivered = map[int64]*api.Instance{m.Number: instance}
		case err == nil:
			delivered[m.Number] = instance
		case errors.Is(err, errNoWait) && *s == missed:
			misses++
		case errors.Is(err, errNoWait):
			missed = *s
		case !errors.Is(err, errLost):
			return delivered, err
		}
	}
	return delivered, errors.New("the instance " + missed.Instance.String() + " is stored as waiting for the message, and does not")
}

// turnstiles let one caller at a time make a delivery on a channel. Claims keep
// deliveries correct without them, but all callers would race for each oldest message.
type turnstiles struct {
	mu    sync.Mutex
	inUse map[store.Channel]*turnstile
}

type turnstile struct {
	sync.Mutex
	users int
}

// enter waits for a channel. The function that it returns leaves it, and may be called again.
func (ts *turnstiles) enter(channel store.Channel) (leave func()) {
	ts.mu.Lock()
	if ts.inUse == nil {
		ts.inUse = map[store.Channel]*turnstile{}
	}
	t := ts.inUse[channel]
	if t == nil {
		t = &turnstile{}
		ts.inUse[channel] = t
	}
	t.users++
	ts.mu.Unlock()
	t.Lock()
	return sync.OnceFunc(func() {
		t.Unlock()
		ts.mu.Lock()
		defer ts.mu.Unlock()
		if t.users--; t.users == 0 {
			delete(ts.inUse, channel)
		}
	})
}

var errNoWait = errors.New("nothing waits for the message there")

// matchAll is match for channels that have just been subscribed to. It reports whether it delivered anything.
func (e *Engine) matchAll(ctx context.Context, channels []store.Channel) (some bool) {
	for _, channel := range channels {
		delivered, err := e.match(ctx, channel, e.now(), math.MaxInt64)
		if some = some || len(delivered) > 0; err != nil {
			e.undelivered(err)
		}
	}
	return some
}

// undelivered logs why a message has not been handled, and tries again later if the store was the cause.
func (e *Engine) undelivered(err error) {
	if e.trees.isClosed() {
		return // the next engine takes it up
	}
	e.logger.Error("a message cannot be delivered", "error", err)
	if api.CodeOf(err) == api.Unavailable {
		e.recoverMessagesLater()
	}
}

// recoverMessagesLater finishes with the messages that a failed commit may have left half handled.
func (e *Engine) recoverMessagesLater() {
	e.later("messages", func() {
		e.inBackground(func(ctx context.Context) {
			if messages, err := e.store.Unsettled(ctx); err != nil {
				e.undelivered(e.unread(ctx, err))
			} else {
				e.handleAll(ctx, messages)
			}
		})
	})
}

func (e *Engine) handleAll(ctx context.Context, messages []store.Message) {
	for i := 0; i < len(messages) && !e.trees.isClosed(); i++ {
		if _, err := e.handle(ctx, &messages[i], e.now()); err != nil {
			e.undelivered(err)
		}
	}
}
