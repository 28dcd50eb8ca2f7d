package task

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Sleep parks until a deadline.
var Sleep = sdk.Task("sleep", "Parks until a deadline, and goes on with no outcome.", sleep)

// sleepConfig gives the schema alone: the engine reads the keys, as it does a timer's.
type sleepConfig struct {
	After    setting.Span `json:"after" doc:"How long to sleep. Short for the deadline relative."`
	Anchor   string       `json:"anchor" enum:"park node instance" doc:"What after counts from."`
	Until    string       `json:"until" doc:"The time to sleep until. Short for the deadline absolute."`
	Offset   setting.Span `json:"offset" doc:"A duration that is added to until."`
	Deadline sdk.Value    `json:"deadline" doc:"A deadline plugin."`
}

func sleep(_ sleepConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	event, deadline := s.Event(), s.Schedule(s.Config())
	park, advance := &sdk.Result{Do: abi.DoPark}, &sdk.Result{Do: abi.DoAdvance}
	return func() (*sdk.Result, error) {
		if *event != abi.EventEnter || deadline.IsZero() {
			return advance, nil
		}
		park.Until = *deadline
		return park, nil
	}, nil
}
