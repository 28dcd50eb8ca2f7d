package sdk

import "github.com/braid-engine/braid/abi"

// ConditionFunc says whether a flow is live.
type ConditionFunc func() (live bool, err error)

// Condition defines a plugin for a flow's when.
func Condition[C any](name, summary string, configure func(C, *Setup) (ConditionFunc, error)) Plugin {
	return define(abi.KindCondition, name, summary, configure, encodeCondition)
}

func encodeCondition(decide ConditionFunc, a *answer) error {
	live, err := decide()
	a.putBool("live", live)
	return err
}
