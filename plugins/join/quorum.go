package join

import (
	"fmt"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// Quorum counts the arrivals for which a condition holds.
var Quorum = sdk.Join("quorum",
	"Fires with the outcome reached when enough tokens have arrived with the condition true, or with no_quorum when that has become impossible.", quorum)

const outcomeReached = "reached"

type quorumConfig struct {
	Need      need     `json:"need" required:"true" doc:"How many are needed: a number, or a percentage such as 60% (rounded up) or a majority of the branches sent that could reach the join."`
	Condition sdk.When `json:"condition" required:"true" doc:"What counts, evaluated on the variables of each branch as it arrives."`
	early
}

// The state is the number of arrivals that have counted. Running instances
// hold it across upgrades, so its form must stay readable.
func quorum(c quorumConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure, s.Outcomes = true, []string{outcomeReached, abi.OutcomeNoQuorum}
	vote, counted := s.Evaluate(c.Condition), s.Int("call.state")
	awaited, mayGrow, why := s.Int("call.awaited"), s.Bool("call.may_grow"), s.Why()
	needed := c.Need.read(s)
	return func() (sdk.Verdict, error) {
		yes, need := *counted, needed()
		if slices.Contains(*vote, true) {
			yes++
		}
		v := sdk.Verdict{Do: abi.DoFire, State: sdk.Int(yes).Value(), Remaining: c.Remaining}
		switch {
		case yes >= need:
			v.Outcome = outcomeReached
			*why = fmt.Sprintf("%d needed, %d in favor", need, yes)
		case !*mayGrow && yes+*awaited < need:
			v.Outcome, v.Strict = abi.OutcomeNoQuorum, true
			*why = fmt.Sprintf("%d needed, %d in favor, %d still awaited", need, yes, *awaited)
		default:
			v.Do = abi.DoWait
		}
		return v, nil
	}, nil
}
