package kernel

import (
	"fmt"
	"slices"
	"time"

	"github.com/braid-engine/braid/internal/value"
)

// Env is what a run needs from outside.
type Env interface {
	// Plugins returns the versions that are active for the instance. It is asked
	// once for each step, so one step uses one set.
	Plugins(*Instance) Plugins
	// Seed draws a number below 2^53.
	Seed() uint64
}

// Limits bound an instance.
type Limits struct {
	Steps         int // that a branch takes without waiting
	Tokens        int // live at once
	VariableBytes int
	Depth         int // of a value's nesting
}

// Run applies commands to an instance and takes its steps, at one instant. A
// command that returns an error has changed nothing. A Run can be used again,
// through Begin, which saves allocating its buffers.
type Run struct {
	in      *Instance
	env     Env
	limits  Limits
	now     time.Time
	plugins Plugins

	log     codec
	changes Changes

	// Buffers that no step keeps.
	event   Event
	request []byte
	live    []int
	taken   []int
	targets []string
}

// Changes is what a run did.
type Changes struct {
	// Record is its events, for Replay and Decode. It is empty if nothing happened.
	Record []byte
	// Raised and Resolved are the incidents that it opened and closed. One may be in both.
	Raised, Resolved []*Incident
}

// Begin starts a run.
func (r *Run) Begin(in *Instance, env Env, limits Limits, now time.Time) {
	r.in, r.env, r.limits, r.now = in, env, limits, now
	r.plugins = env.Plugins(in)
}

// Logged is the size of the record so far.
func (r *Run) Logged() int { return len(r.log.data) }

// End returns what the run did, and lets go of the instance.
func (r *Run) End() Changes {
	changes := r.changes
	changes.Record = slices.Clone(r.log.data)
	const keep = 64 << 10
	if len(r.log.data) > keep || cap(r.request) > keep {
		*r = Run{}
		return changes
	}
	clear(r.log.written)
	*r = Run{
		log:     codec{data: r.log.data[:0], written: r.log.written},
		request: r.request, live: r.live, taken: r.taken, targets: r.targets,
	}
	return changes
}

// emit logs an event about a token, or with nil about none, and applies it.
func (r *Run) emit(t *Token, e Event) {
	if r.event = e; t != nil {
		r.event.Token, r.event.Node = t.ID, t.Node.ID
	}
	r.log.event(&r.event)
	r.in.apply(&r.event, t)
}

// Step has the token that has been ready longest take its step. It reports
// false, and does nothing, if the instance rests.
func (r *Run) Step() bool {
	if r.in.Resting() {
		return false
	}
	r.plugins = r.env.Plugins(r.in)
	r.step(r.in.ready.first.item)
	r.settle()
	return true
}

// settle follows up a step or a command. It tells joins of their losses; and if
// the instance then rests, it finds those that are stuck, or ends the instance.
func (r *Run) settle() {
	in := r.in
	for i := 0; i < len(in.losses); i++ {
		r.hear(in.losses[i])
	}
	clear(in.losses)
	in.losses = in.losses[:0]
	switch {
	case in.State != Running || !in.Resting():
	case len(in.tokens) > 0:
		r.reportStuck()
	case in.branchEnded:
		r.conclude(Completed, "")
	default:
		r.conclude(Canceled, "")
	}
}

// conclude ends the instance.
func (r *Run) conclude(state State, failure string) {
	for incident := range r.in.incidents.all {
		r.close(incident, "")
	}
	r.emit(nil, Event{Kind: EventConcluded, Name: string(state), Message: failure})
}

// checkValue returns an error if a variable or a payload is past a limit.
func (l Limits) checkValue(what string, v value.JSON) error {
	if len(v) > l.VariableBytes {
		return fmt.Errorf("%s is larger than the limit of %s", what, value.Size(l.VariableBytes))
	} else if len(v) > l.Depth && v.Depth() > l.Depth {
		return fmt.Errorf("%s is nested deeper than the limit of %d", what, l.Depth)
	}
	return nil
}
