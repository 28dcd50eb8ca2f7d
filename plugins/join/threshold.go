package join

import (
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// Threshold fires at a given arrival.
var Threshold = sdk.Join("threshold", "Fires when count tokens have arrived. It is stuck if too few are left.", threshold)

// early is the config of every join that can fire while tokens are awaited.
// Remaining goes in the answers that do not fire too, since an operator may fire the join.
type early struct {
	Remaining abi.Remaining `json:"remaining" default:"cancel" enum:"cancel ignore" doc:"What becomes of the tokens still awaited when the join fires: they are canceled, or run on and are absorbed."`
}

type thresholdConfig struct {
	Count int64 `json:"count" required:"true" min:"1" doc:"The arrival at which the join fires."`
	early
}

func threshold(c thresholdConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure = true
	arrived, awaited, mayGrow := s.Int("call.arrived"), s.Int("call.awaited"), s.Bool("call.may_grow")
	why := s.Why()
	return func() (sdk.Verdict, error) {
		switch {
		case *arrived >= c.Count:
			return sdk.Verdict{Do: abi.DoFire, Remaining: c.Remaining}, nil
		case !*mayGrow && *arrived+*awaited < c.Count:
			*why = fmt.Sprintf("%d needed, %d arrived, %d still awaited", c.Count, *arrived, *awaited)
			return sdk.Verdict{Do: abi.DoStuck, Remaining: c.Remaining}, nil
		}
		return sdk.Verdict{Do: abi.DoWait, Remaining: c.Remaining}, nil
	}, nil
}
