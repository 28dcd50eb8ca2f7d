package task

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/expression"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Variables writes variables.
var Variables = sdk.Task("variables", "Writes variables, from expressions or as given.", variables)

type variablesConfig struct {
	// The schema allows any value in set, so that compile can refuse one with its fix.
	Set    map[string]sdk.Value `json:"set" doc:"Expressions, by variable. Numbers and booleans stand for themselves. All are evaluated before any is written."`
	Values map[string]sdk.Value `json:"values" doc:"Literal values, by variable."`
	setting.Scoped
}

func variables(c variablesConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	result := &sdk.Result{Do: abi.DoAdvance, Scope: c.Scope}
	var computed []*expression.Expression // by position in result.Set; nil for a literal
	for _, name := range slices.Sorted(maps.Keys(c.Set)) {
		if _, twice := c.Values[name]; twice {
			return nil, fmt.Errorf("%q is in both set and values: keep one", name)
		}
		e, err := compile(c.Set[name], s)
		if err != nil {
			return nil, fmt.Errorf("set.%s: %w", name, err)
		}
		computed = append(computed, e)
		result.Set = append(result.Set, sdk.Write{Name: name, Value: c.Set[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Values)) {
		result.Set = append(result.Set, sdk.Write{Name: name, Value: c.Values[name]})
	}
	for _, write := range result.Set {
		if err := setting.CheckVariable(write.Name); err != nil {
			return nil, err
		}
	}
	return func() (_ *sdk.Result, err error) {
		for i, e := range computed {
			if e == nil {
				continue
			}
			if result.Set[i].Value, err = e.Value(); err != nil {
				return nil, fmt.Errorf("set.%s: %w", result.Set[i].Name, err)
			}
		}
		return result, nil
	}, nil
}

// compile returns nil for a value that stands for itself.
func compile(v sdk.Value, s *sdk.Setup) (*expression.Expression, error) {
	switch v.Type() {
	case sdk.TypeNumber, sdk.TypeBool:
		return nil, nil
	case sdk.TypeNull:
		return nil, errors.New("null is not an expression: put it under values, or write nil")
	case sdk.TypeList, sdk.TypeMap:
		return nil, fmt.Errorf("%s is not an expression: put it under values, or quote it to have it evaluated", v.Brief())
	}
	source, err := v.Text()
	if err != nil {
		return nil, err
	}
	return expression.Compile(source, s)
}
