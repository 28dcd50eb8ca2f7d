// Package setting holds the keys and kinds of value that the configs of several
// built-in plugins share.
package setting

import (
	"fmt"
	"strings"

	"github.com/braid-engine/braid/sdk"
)

// Parsed is a setting that may be a template. It gives the value for this call.
type Parsed[T any] func() (T, error)

// Parse reads the setting under key from a template. A literal is parsed at
// once, so that a bad one refuses the config. Errors name the key.
func Parse[T any](s *sdk.Setup, key, source string, parse func(string) (T, error)) (Parsed[T], error) {
	t, err := s.Template(source)
	if err != nil {
		return nil, Under(key, err)
	}
	return Render(t, key, parse)
}

// Render is Parse for a template that is already bound.
func Render[T any](t *sdk.Template, key string, parse func(string) (T, error)) (Parsed[T], error) {
	get := func() (value T, err error) {
		text, err := t.Text()
		if err == nil {
			value, err = parse(text)
		}
		return value, Under(key, err)
	}
	if !t.Literal() {
		return get, nil
	}
	value, err := get()
	return func() (T, error) { return value, nil }, err
}

// Text reads a template whose text needs no parsing.
func Text(s *sdk.Setup, key, source string) (Parsed[string], error) {
	return Parse(s, key, source, func(text string) (string, error) { return text, nil })
}

// Under puts a config's key before an error. It returns nil for nil.
func Under(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", key, err)
}

// Span is a duration as a config writes it: a string, which may be a template,
// or a number of seconds.
type Span string

// UnmarshalJSON reads either form.
func (d *Span) UnmarshalJSON(data []byte) error {
	v := sdk.Raw(data)
	if t := v.Type(); t != sdk.TypeText && t != sdk.TypeNumber || v.String() == "" {
		return fmt.Errorf("%s is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m", v.Brief())
	}
	*d = Span(v.String())
	return nil
}

// JSONSchema gives the two forms.
func (Span) JSONSchema() string { return `{"type":["string","number"]}` }

// Name is a string that is taken as written. It refuses a placeholder, which
// would otherwise pass for a part of the name.
type Name string

// UnmarshalJSON reads a string.
func (n *Name) UnmarshalJSON(data []byte) error {
	text, err := sdk.Raw(data).Text()
	if strings.Contains(text, "{{") {
		return fmt.Errorf("%q is a fixed name, and cannot be a template", text)
	}
	*n = Name(text)
	return err
}
