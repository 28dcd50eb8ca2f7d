package sdk

import (
	"time"

	"github.com/braid-engine/braid/abi"
)

// JoinFunc decides at each arrival, at each loss of an awaited token, and at its deadline.
type JoinFunc func() (Verdict, error)

// Verdict is a join's answer.
type Verdict struct {
	Do abi.Do // DoWait, DoFire or DoStuck
	// State comes back as call.state. If it is not set, the state stays as it was.
	State Value
	// Outcome is the node's, unless its task gives one.
	Outcome string
	// Strict lets only the flows that name Outcome take it.
	Strict bool
	// Remaining is what becomes of the tokens still awaited when the join fires.
	// It belongs in every verdict, since an operator may fire a join that waits or is stuck.
	Remaining abi.Remaining
	// Until is when a join that waits is sent abi.EventDeadline. If it is zero, that stays as it was.
	Until time.Time
}

// Join defines a plugin for a node's join.
func Join[C any](name, summary string, configure func(C, *Setup) (JoinFunc, error)) Plugin {
	return define(abi.KindJoin, name, summary, configure, encodeJoin)
}

func encodeJoin(decide JoinFunc, a *answer) error {
	v, err := decide()
	a.text("do", string(v.Do))
	a.raw("state", v.State.raw)
	a.text("outcome", v.Outcome)
	a.flag("strict", v.Strict)
	a.text("remaining", string(v.Remaining))
	a.time("until", v.Until)
	return err
}
