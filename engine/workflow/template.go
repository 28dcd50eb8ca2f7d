package workflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// Template is text with {{ name.path }} in it.
type Template struct {
	source string
	texts  []string // one more than paths
	paths  []abi.Path
}

// ParseTemplate reads a template.
func ParseTemplate(source string) (Template, error) {
	t := Template{source: source}
	for {
		text, rest, found := strings.Cut(source, "{{")
		t.texts = append(t.texts, text)
		if !found {
			return t, nil
		}
		inside, rest, closed := strings.Cut(rest, "}}")
		if !closed {
			return Template{}, errors.New("a {{ has no }}")
		}
		path := abi.ParsePath(strings.TrimSpace(inside))
		if err := checkPath(path); err != nil {
			return Template{}, fmt.Errorf("{{%s}}: %w", inside, err)
		}
		t.paths, source = append(t.paths, path), rest
	}
}

// Render inserts each value as text, which is not expanded again. A value that
// is null or not set inserts nothing.
func (t Template) Render(lookup func(abi.Path) value.JSON) string {
	if len(t.paths) == 0 {
		return t.source
	}
	var b strings.Builder
	for i, path := range t.paths {
		b.WriteString(t.texts[i])
		if v := lookup(path); v != value.Null {
			b.WriteString(v.Text())
		}
	}
	return b.String() + t.texts[len(t.paths)]
}

// IsZero reports whether there is no template.
func (t Template) IsZero() bool { return t.source == "" }

// MarshalJSON writes the template's source.
func (t Template) MarshalJSON() ([]byte, error) { return value.Marshal(t.source) }

// UnmarshalJSON parses a template's source.
func (t *Template) UnmarshalJSON(data []byte) (err error) {
	var source string
	if err = json.Unmarshal(data, &source); err == nil {
		*t, err = ParseTemplate(source)
	}
	return err
}
