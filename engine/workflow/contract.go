package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/internal/value"
)

// Contract declares variables: a workflow's inputs, or the outputs of one outcome.
// It is sorted by name.
type Contract []Field

// Field is one declared variable.
type Field struct {
	Name string `json:"name"`
	// Types are JSON Schema types. None means any value.
	Types       []string   `json:"types,omitempty"`
	Required    bool       `json:"required,omitempty"`
	Default     value.JSON `json:"default,omitempty"`
	Description string     `json:"description,omitempty"`
}

var schemaTypes = []string{"string", "number", "integer", "boolean", "array", "object", "null"}

// Check returns what is wrong with the variables that lookup gives, if anything.
func (c Contract) Check(lookup func(name string) value.JSON) []string {
	var faults []string
	for _, field := range c {
		switch v := lookup(field.Name); {
		case v == value.Unset && field.Required:
			faults = append(faults, field.Name+" is required, and is not set")
		case v != value.Unset && !field.fits(v):
			faults = append(faults, field.Name+" "+field.misfit(v))
		}
	}
	return faults
}

// TakesText reports whether name is declared as a string.
func (c Contract) TakesText(name string) bool {
	return slices.ContainsFunc(c, func(f Field) bool { return f.Name == name && slices.Contains(f.Types, "string") })
}

func (f *Field) fits(v value.JSON) bool {
	return len(f.Types) == 0 || slices.ContainsFunc(f.Types, v.Is)
}

func (f *Field) misfit(v value.JSON) string {
	if v == value.Null {
		return fmt.Sprintf("must be of type %s, and is null", strings.Join(f.Types, " or "))
	}
	return fmt.Sprintf("must be of type %s, and is the %s %s", strings.Join(f.Types, " or "), v.Type(), v.Brief())
}

// Seed returns the workflow's own values for the names that lookup does not
// give, and what is then wrong with its inputs.
func (w *Workflow) Seed(lookup func(name string) value.JSON) (seeds []value.Member, faults []string) {
	var seeded map[string]value.JSON
	supply := func(name string, v value.JSON) {
		if v == value.Unset || lookup(name) != value.Unset || seeded[name] != value.Unset {
			return
		} else if seeded == nil {
			seeded = map[string]value.JSON{}
		}
		seeded[name], seeds = v, append(seeds, value.Member{Name: name, Value: v})
	}
	for _, input := range w.Inputs {
		supply(input.Name, input.Default)
	}
	for _, m := range w.Variables {
		supply(m.Name, m.Value)
	}
	return seeds, w.Inputs.Check(func(name string) value.JSON { return cmp.Or(seeded[name], lookup(name)) })
}
