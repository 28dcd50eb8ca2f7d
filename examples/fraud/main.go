// Command fraud is a module with one condition, fraud.risky. Build it with:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o fraud.wasm .
package main

import "github.com/braid-engine/braid/sdk"

type config struct {
	Over sdk.Number `json:"over" default:"500" doc:"The amount from which a claim is risky."`
}

func risky(c config, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	amount, requester, why := s.Number("amount"), s.Text("requester"), s.Why()
	return func() (bool, error) {
		if amount.Cmp(c.Over) < 0 {
			return false, nil
		}
		*why = *requester + " claims " + c.Over.String() + " or more"
		return true, nil
	}, nil
}

var module = sdk.Module{
	Name: "fraud", Version: "1.0.0",
	Plugins: []sdk.Plugin{sdk.Condition("risky", "Holds for a large claim.", risky)},
}

func init() { sdk.Serve(module) }

func main() {}
