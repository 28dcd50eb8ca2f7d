package sdk

import "fmt"

// When is a condition in a config, as written in a workflow: an expression, a
// boolean or {type: NAME, ...}. [Setup.Evaluate] hands it to the engine.
type When []byte

// UnmarshalJSON refuses what cannot be a condition.
func (w *When) UnmarshalJSON(data []byte) error {
	v := Raw(data)
	if t := v.Type(); t != TypeText && t != TypeBool && v.Lookup("type").Type() != TypeText {
		return fmt.Errorf("%s is not a condition: write an expression, true, false or {type: NAME, ...}", v.Brief())
	}
	*w = append((*w)[:0], v.raw...)
	return nil
}

// JSONSchema gives the three forms.
func (When) JSONSchema() string { return `{"type":["string","boolean","object"]}` }
