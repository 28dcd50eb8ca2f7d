package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
)

const (
	// longestSleep bounds how long a clock that was set forward goes unnoticed.
	longestSleep = time.Minute
	// concurrentAlarms is how many instances are woken at once. They share commits.
	concurrentAlarms = 256
	sweepEvery       = time.Hour
)

// scheduler sleeps until the next alarm or cron trigger, which it reads from an index.
type scheduler struct {
	// planned is when it will look next, in microseconds.
	planned atomic.Int64
	bell    chan struct{}
	slots   chan struct{}

	mu sync.Mutex
	// It leaves alone what is under way, and until a time what has failed.
	underWay map[any]bool
	failed   map[any]time.Time
}

func (s *scheduler) init() {
	s.bell, s.slots = make(chan struct{}, 1), make(chan struct{}, concurrentAlarms)
	s.underWay, s.failed = map[any]bool{}, map[any]time.Time{}
}

// forgive forgets the failures whose time is up, or is so far off that the clock must have been set back.
func (s *scheduler) forgive(clock func() time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := clock()
	maps.DeleteFunc(s.failed, func(_ any, until time.Time) bool { return !until.After(now) || until.Sub(now) > longestSleep })
}

func (s *scheduler) wake() {
	select {
	case s.bell <- struct{}{}:
	default:
	}
}

// expect tells the scheduler of a time that has been stored.
func (s *scheduler) expect(at time.Time) {
	if !at.IsZero() && at.UnixMicro() < s.planned.Load() {
		s.wake()
	}
}

// schedule runs until the engine closes.
func (e *Engine) schedule() {
	s, nextSweep := &e.scheduler, time.Now().Add(longestSleep)
	for e.life.Err() == nil {
		s.planned.Store(math.MaxInt64)
		next, _, err := e.dispatch(e.life, &e.background, func(error) {})
		sleep := e.nap
		if err != nil && e.life.Err() == nil {
			e.logger.Error("the timers cannot be read", "error", err)
			sleep = e.retry
		} else if !next.IsZero() {
			sleep = min(sleep, next.Sub(e.clock()))
			s.planned.Store(next.UnixMicro())
		}
		if time.Now().After(nextSweep) {
			nextSweep = time.Now().Add(sweepEvery)
			e.begin(e.life, &e.background, "retention", func(ctx context.Context) error {
				_, err := e.sweep(ctx, "", false)
				return err
			}, func(error) {})
		}
		select {
		case <-s.bell:
		case <-time.After(sleep):
		case <-e.life.Done():
		}
	}
}

// Tick fires every timer and cron trigger that is due, and returns when the next
// one is, or zero. It is for an engine that is Manual. One that fails stops no other.
func (e *Engine) Tick(ctx context.Context) (next time.Time, err error) {
	var mu sync.Mutex
	var failures []error
	for begun := true; begun && err == nil; {
		var group sync.WaitGroup
		next, begun, err = e.dispatch(ctx, &group, func(failure error) {
			mu.Lock()
			defer mu.Unlock()
			failures = append(failures, failure)
		})
		group.Wait()
		err = cmp.Or(err, e.Settle(ctx))
	}
	return next, errors.Join(err, errors.Join(failures...))
}

// dispatch begins all that is due, and returns when it should be called again, or zero.
func (e *Engine) dispatch(ctx context.Context, group *sync.WaitGroup, failed func(error)) (next time.Time, begun bool, err error) {
	now := e.now()
	e.scheduler.forgive(e.clock)
	offer := func(key any, at time.Time, work func(context.Context) error) (due bool) {
		if due = !at.After(now); due {
			var started bool
			started, at = e.begin(ctx, group, key, work, failed)
			begun = begun || started
		}
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
		return due
	}
	for after, more, size := (store.Alarm{}), true, 8; more; size = concurrentAlarms {
		alarms, err := e.store.Alarms(ctx, after, size)
		if err != nil {
			return next, begun, e.unread(ctx, err)
		}
		more = len(alarms) == size
		for _, alarm := range alarms {
			if after = alarm; !offer(alarm.Instance, alarm.At, func(ctx context.Context) error { return e.wakeUp(ctx, alarm) }) {
				more = false
				break
			}
		}
	}
	for size := 8; ; size *= 8 {
		schedules, err := e.store.Schedules(ctx, size)
		if err != nil {
			return next, begun, e.unread(ctx, err)
		}
		if len(schedules) == size && !schedules[size-1].NextAt.After(now) {
			continue
		}
		for _, s := range schedules {
			offer([3]string{s.Owner, s.Name, s.Key}, s.NextAt, func(ctx context.Context) error { return e.trigger(ctx, s) })
		}
		return next, begun, nil
	}
}

// begin starts work on something, unless that is under way or has failed lately.
// It then says until when that is left alone.
func (e *Engine) begin(ctx context.Context, group *sync.WaitGroup, key any, work func(context.Context) error, failed func(error)) (bool, time.Time) {
	s := &e.scheduler
	s.mu.Lock()
	if until, left := s.failed[key]; left || s.underWay[key] {
		s.mu.Unlock()
		return false, until
	}
	s.underWay[key] = true
	s.mu.Unlock()
	s.slots <- struct{}{}
	group.Go(func() {
		err := work(ctx)
		<-s.slots
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.wake()
		if delete(s.underWay, key); err == nil || ctx.Err() != nil {
			return
		}
		e.logger.Error("something that is due has failed, and will be tried again", "what", key, "error", err)
		delay := longestSleep
		if api.CodeOf(err) == api.Unavailable {
			delay = min(e.retry, delay)
		}
		s.failed[key] = e.clock().Add(delay)
		failed(err)
	})
	return true, time.Time{}
}

// wakeUp returns once the instance rests, so that it is not woken again for the same alarm.
func (e *Engine) wakeUp(ctx context.Context, alarm store.Alarm) error {
	_, err := e.doIn(ctx, alarm.Tree, alarm.Instance, &command{
		name: timerName, anyTenant: true, late: alarm.Tree != alarm.Instance, apply: func(*kernel.Run) (bool, error) { return true, nil },
	})
	return err
}
