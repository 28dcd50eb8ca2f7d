package condition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// Comparison tests one variable.
var Comparison = sdk.Condition("comparison",
	"Compares a variable with a value. On a variable that is not set, only not_set and empty hold.", comparison)

type comparisonConfig struct {
	Variable string    `json:"variable" required:"true" min:"1" doc:"The variable, or a dotted path into one."`
	Operator string    `json:"operator" required:"true" enum:"== != < <= > >= in contains set not_set empty not_empty" doc:"The test."`
	Value    sdk.Value `json:"value" doc:"What the variable is compared with. The operators set, not_set, empty and not_empty take none."`
}

func comparison(c comparisonConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	variable := s.Optional(c.Variable)
	if test := unaryTest(c.Operator); test != nil {
		if c.Value.IsSet() {
			return nil, fmt.Errorf("the operator %s takes no value: remove it", c.Operator)
		}
		return func() (bool, error) { return test(*variable), nil }, nil
	}
	if !c.Value.IsSet() {
		return nil, fmt.Errorf("the operator %s needs a value", c.Operator)
	}
	test, err := binaryTest(c.Operator, value.Decode(c.Value))
	if err != nil {
		return nil, err
	}
	return func() (bool, error) {
		if !variable.IsSet() {
			return false, nil
		}
		holds, err := test(value.Decode(*variable))
		if err != nil {
			return false, fmt.Errorf("%s %s %s: %w", c.Variable, c.Operator, c.Value.Brief(), err)
		}
		return holds, nil
	}, nil
}

// unaryTest returns nil for an operator that takes a value.
func unaryTest(operator string) func(sdk.Value) bool {
	switch operator {
	case "set":
		return sdk.Value.IsSet
	case "not_set":
		return func(v sdk.Value) bool { return !v.IsSet() }
	case "empty":
		return empty
	case "not_empty":
		return func(v sdk.Value) bool { return !empty(v) }
	}
	return nil
}

func empty(v sdk.Value) bool {
	switch raw := v.JSON(); v.Type() {
	case sdk.TypeUnset, sdk.TypeNull:
		return true
	case sdk.TypeText:
		return len(raw) == len(`""`)
	case sdk.TypeList, sdk.TypeMap:
		return !sdk.Raw(raw[1 : len(raw)-1]).IsSet()
	}
	return false
}

func binaryTest(operator string, operand any) (func(any) (bool, error), error) {
	switch operator {
	case "==", "!=":
		want := operator == "=="
		return func(v any) (bool, error) { return value.Equal(v, operand) == want, nil }, nil
	case "contains":
		return func(v any) (bool, error) { return contains(v, operand) }, nil
	case "in":
		if _, ok := operand.([]any); !ok {
			return nil, fmt.Errorf("the operator in needs a list as its value, not %s", value.Describe(operand))
		}
		return func(v any) (bool, error) { return contains(operand, v) }, nil
	}
	if _, err := value.Compare(operand, operand); err != nil {
		return nil, fmt.Errorf("the operator %s needs a number or a string as its value, not %s", operator, value.Describe(operand))
	}
	holds := value.Ordering(operator)
	return func(v any) (bool, error) {
		order, err := value.Compare(v, operand)
		return holds(order), err
	}, nil
}

// contains looks for an item in a list, text in a string, or a key in a map.
func contains(whole, part any) (bool, error) {
	text, isText := part.(string)
	switch whole := whole.(type) {
	case []any:
		return slices.ContainsFunc(whole, func(item any) bool { return value.Equal(item, part) }), nil
	case string:
		if isText {
			return strings.Contains(whole, text), nil
		}
	case map[string]any:
		if _, has := whole[text]; isText {
			return has, nil
		}
	}
	return false, fmt.Errorf("cannot look for %s in %s", value.Describe(part), value.Describe(whole))
}
