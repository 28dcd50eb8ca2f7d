package sdk

import (
	"errors"
	"fmt"
	"time"

	"github.com/braid-engine/braid/abi"
)

// TaskFunc runs when a token enters a node, and when it is woken there. The
// result is used before the next call, so it may be reused.
type TaskFunc func() (*Result, error)

// Result is a task's answer.
type Result struct {
	Do      abi.Do // DoAdvance, DoEnd or DoPark
	Outcome string

	// With DoAdvance.
	Strict bool // only the flows that name Outcome take it
	Set    []Write
	SetAll Value // in place of Set: a map, whose members are written
	Unset  []string
	Scope  abi.Scope // where the writes apply
	Emit   []abi.Notification

	// With DoEnd.
	Terminate bool // cancel the other tokens
	Fail      bool // fail the instance

	// With DoPark. The token waits for at most one of Message, Job and HTTP, and
	// for Until. It takes a signal if it has none of the four, or has Signal.
	State   Value // comes back as call.state
	Until   time.Time
	Signal  bool
	Message *abi.Message
	Job     *abi.Job
	HTTP    *abi.Request
}

// Write gives a variable a value.
type Write struct {
	Name  string
	Value Value
}

// Task defines a plugin for a node's type.
func Task[C any](name, summary string, configure func(C, *Setup) (TaskFunc, error)) Plugin {
	return define(abi.KindTask, name, summary, configure, encodeTask)
}

func encodeTask(decide TaskFunc, a *answer) error {
	r, err := decide()
	if err != nil {
		return err
	}
	a.text("do", string(r.Do))
	a.text("outcome", r.Outcome)
	a.flag("strict", r.Strict)
	a.texts("unset", r.Unset)
	a.text("scope", string(r.Scope))
	a.flag("terminate", r.Terminate)
	a.flag("fail", r.Fail)
	a.raw("state", r.State.raw)
	if len(r.Emit) > 0 {
		encodeEmit(r.Emit, a)
	}
	if r.Do == abi.DoPark {
		encodePark(r, a)
	}
	if !r.SetAll.IsSet() {
		return encodeWrites(r.Set, a)
	}
	if len(r.Set) > 0 {
		return errors.New("a result has both Set and SetAll")
	}
	if r.SetAll.Type() != TypeMap {
		return r.SetAll.mismatch("a map of variables")
	}
	a.putRaw("set", r.SetAll.raw)
	return nil
}

func encodeWrites(writes []Write, a *answer) error {
	if len(writes) == 0 {
		return nil
	}
	a.key("set")
	separator := byte('{')
	for i := range writes {
		w := &writes[i]
		if !w.Value.IsSet() {
			return fmt.Errorf("cannot write %s: %w", w.Name, w.Value.mismatch("a value"))
		}
		a.buf = AppendText(append(a.buf, separator), w.Name)
		a.buf = append(append(a.buf, ':'), w.Value.raw...)
		separator = ','
	}
	a.buf = append(a.buf, '}')
	return nil
}
