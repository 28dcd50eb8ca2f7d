package sdk

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/braid-engine/braid/abi"
)

// Piece is a piece of a template: literal text, a value or a secret. A plugin
// that escapes values for their place parses a template into pieces, sets their
// Place, and gives them to [Setup.Bind].
type Piece struct {
	Text   string   // literal text
	Path   abi.Path // or the value to insert
	Secret string   // or the name of a secret
	Place  Place
}

// Literal reports whether the piece is neither a value nor a secret.
func (p Piece) Literal() bool { return p.Path == nil && p.Secret == "" }

// Place is how values and secrets are written somewhere. The zero Place writes them as text.
type Place struct {
	// Append writes a value. Its error fails the step.
	Append func(dst []byte, v Value) ([]byte, error)
	// Secrets is how the engine writes a secret.
	Secrets abi.Escape
}

// In returns the pieces with every value and secret in one place.
func (p Place) In(pieces []Piece) []Piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		pieces[i].Place = p
	}
	return pieces
}

// ParseTemplate splits text at each {{ name.path }} and {{ secret.NAME }}.
func ParseTemplate(source string) ([]Piece, error) {
	var pieces []Piece
	for source != "" {
		start := strings.Index(source, "{{")
		if start < 0 {
			return append(pieces, Piece{Text: source}), nil
		}
		for strings.HasPrefix(source[start+1:], "{{") {
			start++
		}
		if start > 0 {
			pieces = append(pieces, Piece{Text: source[:start]})
		}
		name, rest, closed := strings.Cut(source[start+2:], "}}")
		if !closed {
			return nil, fmt.Errorf("%s has no closing }}", Text(source[start:]).Brief())
		}
		piece, err := placeholder(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		pieces, source = append(pieces, piece), rest
	}
	return pieces, nil
}

func placeholder(name string) (Piece, error) {
	path := abi.ParsePath(name)
	switch {
	case slices.Contains(path, "") || strings.ContainsFunc(name, notInPath):
		return Piece{}, fmt.Errorf("{{ %s }} is not a name or a dotted path: work it out in a variable first", name)
	case path[0] != "secret":
		return Piece{Path: path}, nil
	case len(path) != 2:
		return Piece{}, fmt.Errorf("{{ %s }} is not a secret: write {{ secret.NAME }}", name)
	}
	return Piece{Secret: path[1]}, nil
}

func notInPath(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-$@", r)
}

// The places of JSON.
var (
	// InJSON is where a value stands by itself, and keeps its type.
	InJSON = Place{Append: func(dst []byte, v Value) ([]byte, error) { return append(dst, v.raw...), nil }}
	// InJSONString is between the quotes of a string.
	InJSONString = Place{Secrets: abi.EscapeJSON, Append: func(dst []byte, v Value) ([]byte, error) {
		if v.Type() == TypeText {
			return append(dst, v.raw[1:len(v.raw)-1]...), nil
		}
		return appendEscaped(dst, v.String()), nil
	}}
)

// ParseJSONTemplate returns the pieces that write v as JSON, with each of its
// strings as a template. A string that is one placeholder and nothing else
// keeps the type of its value. The keys of maps are literal.
func ParseJSONTemplate(v Value) ([]Piece, error) {
	var t jsonTemplate
	err := t.add(v)
	return t, err
}

type jsonTemplate []Piece

func (t *jsonTemplate) literal(text string) { *t = append(*t, Piece{Text: text}) }

func (t *jsonTemplate) add(v Value) (err error) {
	separator := ""
	element := func(prefix string, inner Value) error {
		t.literal(separator + prefix)
		separator = ","
		return t.add(inner)
	}
	switch v.Type() {
	case TypeText:
		err = t.addText(unquote(v.raw))
	case TypeList:
		t.literal("[")
		err = v.Items(func(item Value) error { return element("", item) })
		t.literal("]")
	case TypeMap:
		t.literal("{")
		err = v.Members(func(key string, member Value) error { return element(string(Text(key).raw)+":", member) })
		t.literal("}")
	default:
		t.literal(string(v.raw))
	}
	return err
}

func (t *jsonTemplate) addText(source string) error {
	pieces, err := ParseTemplate(source)
	if len(pieces) == 1 && pieces[0].Path != nil {
		*t = append(*t, InJSON.In(pieces)...)
		return nil
	}
	t.literal(`"`)
	for _, piece := range InJSONString.In(pieces) {
		piece.Text = string(appendEscaped(nil, piece.Text))
		*t = append(*t, piece)
	}
	t.literal(`"`)
	return err
}
