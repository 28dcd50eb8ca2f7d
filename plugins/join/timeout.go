package join

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Timeout goes on with what has arrived by a deadline.
var Timeout = sdk.Join("timeout", "Fires when no token is awaited, or with the outcome partial when its time is up.", timeout)

const outcomePartial = "partial"

type timeoutConfig struct {
	After setting.Span `json:"after" required:"true" doc:"How long to wait, from the first arrival."`
	early
}

func timeout(c timeoutConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure, s.Outcomes = true, []string{outcomePartial}
	timer := append(sdk.AppendText([]byte(`{"after":`), string(c.After)), `,"anchor":"node"}`...)
	event, awaited, deadline := s.Event(), s.Int("call.awaited"), s.Schedule(sdk.Raw(timer))
	return func() (sdk.Verdict, error) {
		switch {
		case *event == abi.EventDeadline:
			return sdk.Verdict{Do: abi.DoFire, Outcome: outcomePartial, Remaining: c.Remaining}, nil
		case *awaited > 0:
			return sdk.Verdict{Do: abi.DoWait, Until: *deadline, Remaining: c.Remaining}, nil
		}
		return sdk.Verdict{Do: abi.DoFire}, nil
	}, nil
}
