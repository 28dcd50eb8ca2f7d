package condition

import (
	"errors"
	"slices"

	"github.com/braid-engine/braid/sdk"
)

// The conditions that are made of others.
var (
	All = sdk.Condition("all", "Holds when every one of its conditions does. It stops at the first that does not.", until(false))
	Any = sdk.Condition("any", "Holds when one of its conditions does. It stops at the first that does.", until(true))
	Not = sdk.Condition("not", "Holds when its condition does not.", not)
)

type listConfig struct {
	Conditions []sdk.When `json:"conditions" required:"true" min:"1" doc:"The conditions, in the order in which they are evaluated."`
}

type notConfig struct {
	Condition sdk.When `json:"condition" required:"true" doc:"The condition to negate."`
}

var errUnevaluated = errors.New("call.conditions lacks the result of a condition")

// until makes a condition that is settled by the first result equal to decisive.
func until(decisive bool) func(listConfig, *sdk.Setup) (sdk.ConditionFunc, error) {
	return func(c listConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
		s.Pure, s.StopOn = true, &decisive
		results := s.Evaluate(c.Conditions...)
		return func() (bool, error) {
			if slices.Contains(*results, decisive) {
				return decisive, nil
			}
			if len(*results) != len(c.Conditions) {
				return false, errUnevaluated
			}
			return !decisive, nil
		}, nil
	}
}

func not(c notConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	results := s.Evaluate(c.Condition)
	return func() (bool, error) {
		if len(*results) != 1 {
			return false, errUnevaluated
		}
		return !(*results)[0], nil
	}, nil
}
