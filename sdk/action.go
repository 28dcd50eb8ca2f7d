package sdk

import "github.com/braid-engine/braid/abi"

// TimeoutActionFunc runs when a timer fires. The action is used before the next
// call, so it may be reused. An error fails the step that the timer is on.
type TimeoutActionFunc func() (*Action, error)

// Action is a timeout action's answer.
type Action struct {
	Do   abi.Do // DoInterrupt or DoContinue
	Emit []abi.Notification
	// Spawn starts a token at a node, which the plugin lists in Setup.Targets.
	Spawn *abi.Spawn

	// With DoInterrupt.
	Outcome string
	Strict  bool  // only the flows that name Outcome take it
	Payload Value // the task's call.payload
}

// TimeoutAction defines a plugin for a timer's action.
func TimeoutAction[C any](name, summary string, configure func(C, *Setup) (TimeoutActionFunc, error)) Plugin {
	return define(abi.KindTimeoutAction, name, summary, configure, encodeAction)
}

func encodeAction(decide TimeoutActionFunc, a *answer) error {
	action, err := decide()
	if err != nil {
		return err
	}
	a.text("do", string(action.Do))
	a.text("outcome", action.Outcome)
	a.flag("strict", action.Strict)
	a.raw("payload", action.Payload.raw)
	if len(action.Emit) > 0 {
		encodeEmit(action.Emit, a)
	}
	if spawn := action.Spawn; spawn != nil {
		a.open("spawn", '{')
		a.putText("to", spawn.To)
		a.flag("detach", spawn.Detach)
		a.put('}')
	}
	return nil
}
