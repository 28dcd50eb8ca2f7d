// Package condition holds the built-in conditions.
package condition

import (
	"github.com/braid-engine/braid/plugins/expression"
	"github.com/braid-engine/braid/sdk"
)

// Expression is what a when that is a string stands for.
var Expression = sdk.Condition("expression", "Holds when an expression is true.", evaluate)

type expressionConfig struct {
	Expression string `json:"expression" required:"true" doc:"An expression that gives a boolean."`
}

func evaluate(c expressionConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
	s.Pure = true
	e, err := expression.Compile(c.Expression, s)
	if err != nil {
		return nil, err
	}
	return e.Bool, nil
}
