package kernel

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// WaitChange is a change to what must be found from outside: a job, an HTTP
// call, or a subscription to a message.
type WaitChange struct {
	Change Change
	// ID is the waiting token's. An entry of on_message has -1 for the first, -2 for the second and so on.
	ID   int64
	For  abi.Wait
	Node string
	// Name is a job's topic or a message's name, and Key a message's.
	Name, Key string
}

// Change says what has happened to a wait.
type Change int

// The changes. A job or a call that is held is not to be offered until it is released.
const (
	Opened Change = iota
	Closed
	Held
	Released
)

func (in *Instance) index(t *Token, change Change) {
	w := &t.wait
	if in.log == nil || w.kind != abi.WaitJob && w.kind != abi.WaitHTTP && (w.kind != abi.WaitMessage || change > Closed) {
		return
	}
	c := WaitChange{Change: change, ID: int64(t.ID), For: w.kind}
	if change == Opened && w.kind == abi.WaitMessage {
		c.Name, c.Key = MessageOf(w.detail)
	} else if change == Opened {
		c.Node, c.Name = t.Path(), w.detail.At("topic").Text()
	}
	in.log.Waits = append(in.log.Waits, c)
}

// MessageOf reads the detail of a wait for a message.
func MessageOf(detail value.JSON) (name, key string) {
	if v := detail.At("key"); v != value.Null {
		key = v.Text()
	}
	return detail.At("name").Text(), key
}

func (in *Instance) indexListeners(change Change) {
	for i, l := range in.Workflow.OnMessage {
		if in.log != nil {
			in.log.Waits = append(in.log.Waits, WaitChange{change, int64(-1 - i), abi.WaitMessage, l.To, l.Message, in.CorrelationKey})
		}
	}
}

// indexFrozen holds or releases the main lane's jobs and calls, after it has been frozen or thawed.
func (in *Instance) indexFrozen() {
	for t := range in.parked.all {
		if t.frame.lane == mainLane && in.frozen(t) {
			in.index(t, Held)
		} else if t.frame.lane == mainLane {
			in.index(t, Released)
		}
	}
}

// Deliver gives a message to the wait with an id, as in WaitChange. It reports
// false if that no longer waits for it. A frozen token holds the message.
func (r *Run) Deliver(id int64, name, key string, payload value.JSON) bool {
	in := r.in
	if id < 0 {
		if in.State.Ended() || in.State == Compensating || -1-id >= int64(len(in.Workflow.OnMessage)) {
			return false
		}
		l, phase := in.Workflow.OnMessage[-1-id], Arriving
		if l.Interrupt {
			phase = Interrupting
		}
		t := r.spawn(nil, rootFrame, l.To, Event{Phase: phase, Message: name, Value: payload})
		if l.PayloadVariable != "" {
			// The branch has its own, which the next message does not overwrite.
			r.write(t, value.Member{Name: l.PayloadVariable, Value: payload}, abi.ScopeInstance)
			r.write(t, value.Member{Name: l.PayloadVariable, Value: payload}, abi.ScopeToken)
		}
		r.settle()
		return true
	}
	t := in.tokens[uint64(id)]
	if t == nil || t.wait.kind != abi.WaitMessage {
		return false
	} else if wanted, wantedKey := MessageOf(t.wait.detail); wanted != name || wantedKey != key {
		return false
	}
	r.emit(t, Event{Kind: EventSignaled, Name: string(abi.WaitMessage), Value: payload})
	r.settle()
	return true
}

// Result is what came of a job or an HTTP call.
type Result struct {
	Payload value.JSON
	Outcome string
	// Failure fails the step. With an Outcome it is a business error, and that outcome is strict.
	Failure *Failure
}

// Report gives a token the result that it waits for. If it no longer does, the
// result is only kept in history, and Report returns false. A frozen token holds it.
func (r *Run) Report(token uint64, by abi.Wait, result Result) bool {
	e := Event{Kind: EventSignaled, Token: token, Name: string(by), Value: result.Payload, Outcome: result.Outcome}
	result.Failure.into(&e)
	t := r.in.tokens[token]
	waits := t != nil && t.wait.kind == by
	if !waits {
		e.Kind = EventLate
	}
	r.emit(t, e)
	r.settle()
	return waits
}

// Waiting returns the token with an id if it is parked for a kind of wait and not frozen, or nil.
func (in *Instance) Waiting(id uint64, kind abi.Wait) *Token {
	if t := in.tokens[id]; t != nil && t.wait.kind == kind && !in.frozen(t) {
		return t
	}
	return nil
}

// Sees returns the variables as a token sees them, sorted by name: those that a JSON list names, or without one all.
func (in *Instance) Sees(t *Token, names value.JSON) []value.Member {
	branch := t.visible()
	if !names.Is("array") {
		return in.merge(fromEither, branch)
	}
	picked := map[string]value.JSON{}
	for _, name := range names.Members {
		if v := branch.get(name.Text()); v != value.Unset {
			picked[name.Text()] = v
		} else if v := in.variables[name.Text()]; v != value.Unset {
			picked[name.Text()] = v
		}
	}
	return sorted(picked)
}
