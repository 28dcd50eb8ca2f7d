// Command fraud-v2 is version 2.0.0 of the module in ../fraud. It takes the same
// configs, so it can replace 1.0.0 under running instances, and its rule is
// stricter: the limit is halved for a requester who is not trusted.
package main

import (
	"fmt"
	"slices"

	"github.com/braid-engine/braid/sdk"
)

type config struct {
	Over    float64  `json:"over" default:"500" doc:"The amount from which a trusted requester's claim is risky. Anyone else's is from half of it."`
	Trusted []string `json:"trusted" doc:"The requesters who are trusted."`
}

func risky(c config, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	amount, requester, why := s.Float("amount"), s.Text("requester"), s.Why()
	return func() (bool, error) {
		limit := c.Over
		if !slices.Contains(c.Trusted, *requester) {
			limit /= 2
		}
		*why = fmt.Sprintf("the limit for %s is %v", *requester, limit)
		return *amount >= limit, nil
	}, nil
}

var module = sdk.Module{
	Name: "fraud", Version: "2.0.0",
	Plugins: []sdk.Plugin{sdk.Condition("risky", "Holds for a claim that is large for its requester.", risky)},
}

func init() { sdk.Serve(module) }

func main() {}
