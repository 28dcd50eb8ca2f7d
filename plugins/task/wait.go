package task

import (
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// Wait parks for a signal.
var Wait = sdk.Task("wait", "Parks until a signal comes, and goes on with its outcome.", wait)

type waitConfig struct {
	PayloadVariable string `json:"payload_variable" min:"1" doc:"The variable that gets the signal's payload, or else its outcome. With neither it is unset."`
	scoped
}

func wait(c waitConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	event, outcome := s.Event(), s.Text("call.outcome")
	var payload *sdk.Value
	if c.PayloadVariable != "" {
		if err := checkName(c.PayloadVariable); err != nil {
			return nil, fmt.Errorf("payload_variable: %w", err)
		}
		payload = s.Value("call.payload")
	}
	park := &sdk.Result{Do: abi.DoPark}
	return func() (*sdk.Result, error) {
		if *event != abi.EventWake {
			return park, nil
		}
		result := &sdk.Result{Do: abi.DoAdvance, Outcome: *outcome}
		if payload == nil {
			return result, nil
		}
		result.Scope = c.Scope
		switch {
		case payload.IsSet():
			result.Set = []sdk.Write{{Name: c.PayloadVariable, Value: *payload}}
		case *outcome != "":
			result.Set = []sdk.Write{{Name: c.PayloadVariable, Value: sdk.Text(*outcome)}}
		default:
			// In a loop, the answer of the round before must not pass for this one's.
			result.Unset = []string{c.PayloadVariable}
		}
		return result, nil
	}, nil
}
