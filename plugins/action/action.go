// Package action holds the built-in timeout actions that act on tokens.
package action

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// The actions.
var (
	Interrupt = sdk.TimeoutAction("interrupt", "Ends the step, with the strict outcome timeout or the one given.", interrupt)
	Spawn     = sdk.TimeoutAction("spawn", "Starts a token at a node, and leaves the task open.", spawn)
	Fail      = sdk.TimeoutAction("fail", "Fails the step, with the code timeout.", fail)
)

type interruptConfig struct {
	Outcome setting.Name `json:"outcome" min:"1" doc:"An outcome in place of timeout. It is not strict, and brings no payload."`
}

func interrupt(c interruptConfig, s *sdk.Setup) (sdk.TimeoutActionFunc, error) {
	result := &sdk.Action{Do: abi.DoInterrupt, Outcome: string(c.Outcome)}
	if c.Outcome == "" {
		result.Outcome, result.Strict, result.Payload = abi.OutcomeTimeout, true, sdk.Text(abi.TimeoutMarker)
	}
	s.Pure, s.Outcomes = true, []string{result.Outcome}
	return func() (*sdk.Action, error) { return result, nil }, nil
}

type spawnConfig struct {
	To     string `json:"to" required:"true" min:"1" doc:"The node at which the token starts."`
	Detach bool   `json:"detach" doc:"Let the token outlive the task."`
}

func spawn(c spawnConfig, s *sdk.Setup) (sdk.TimeoutActionFunc, error) {
	s.Pure, s.Targets = true, []string{c.To}
	result := &sdk.Action{Do: abi.DoContinue, Spawn: &abi.Spawn{To: c.To, Detach: c.Detach}}
	return func() (*sdk.Action, error) { return result, nil }, nil
}

type failConfig struct {
	Message string `json:"message" default:"the step timed out" min:"1" doc:"The error's message, as a template."`
}

func fail(c failConfig, s *sdk.Setup) (sdk.TimeoutActionFunc, error) {
	s.Pure = true
	message, err := setting.Text(s, "message", c.Message)
	return func() (*sdk.Action, error) {
		text, err := message()
		if err != nil {
			text = err.Error()
		}
		return nil, &sdk.Error{Code: abi.OutcomeTimeout, Message: text}
	}, err
}
