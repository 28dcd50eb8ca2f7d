package condition

import (
	"cmp"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// Count tests how often a value is in a list.
var Count = sdk.Condition("count", "Counts the items of a list that equal a value, and compares that with a number.", count)

type countConfig struct {
	Variable string    `json:"variable" required:"true" min:"1" doc:"The list: a variable, or a dotted path into one. It must be set."`
	Value    sdk.Value `json:"value" required:"true" doc:"The value to count."`
	Operator string    `json:"operator" default:">=" enum:"== != < <= > >=" doc:"How the number of such items is compared with count."`
	Count    int64     `json:"count" required:"true" min:"0" doc:"The number to compare with."`
}

func count(c countConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	list, wanted, holds := s.Value(c.Variable), value.Decode(c.Value), value.Ordering(c.Operator)
	return func() (bool, error) {
		var found int64
		err := list.Items(func(item sdk.Value) error {
			if value.Equal(value.Decode(item), wanted) {
				found++
			}
			return nil
		})
		return holds(cmp.Compare(found, c.Count)), err
	}, nil
}
