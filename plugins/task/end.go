package task

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// End ends a branch.
var End = sdk.Task("end", "Ends its branch, with an outcome.", end)

type endConfig struct {
	Outcome   string `json:"outcome" min:"1" doc:"The outcome. The default is the node's id."`
	Terminate bool   `json:"terminate" doc:"Cancel the other tokens of the run or embedded child."`
	Fail      bool   `json:"fail" doc:"Fail the run or embedded child."`
}

func end(c endConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure, s.Ends = true, true
	outcome := &c.Outcome
	if c.Outcome == "" {
		outcome = s.Text("call.node")
	}
	result := &sdk.Result{Do: abi.DoEnd, Terminate: c.Terminate, Fail: c.Fail}
	return func() (*sdk.Result, error) {
		result.Outcome = *outcome
		return result, nil
	}, nil
}
