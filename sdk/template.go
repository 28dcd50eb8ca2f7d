package sdk

import (
	"fmt"

	"github.com/braid-engine/braid/abi"
)

// Template is text with {{ name.path }} in it. A value is inserted as
// [Value.String] gives it, and is never expanded again. One that is not set is
// an error that names it, but only in a call that renders the template.
type Template struct {
	pieces []boundPiece
	buf    []byte
}

type boundPiece struct {
	Piece
	value *Value
}

// Template reads what a template names. It refuses secrets.
func (s *Setup) Template(source string) (*Template, error) {
	return s.bindPlain(ParseTemplate(source))
}

// JSONTemplate is Template for JSON, as [ParseJSONTemplate] reads it. A value
// that is not set renders as nothing.
func (s *Setup) JSONTemplate(v Value) (*Template, error) {
	return s.bindPlain(ParseJSONTemplate(v))
}

func (s *Setup) bindPlain(pieces []Piece, err error) (*Template, error) {
	if err != nil {
		return nil, err
	}
	for _, piece := range pieces {
		if piece.Secret != "" {
			return nil, misplaced(piece.Secret)
		}
	}
	return s.Bind(pieces), nil
}

func misplaced(secret string) error {
	return fmt.Errorf("secret.%s cannot be used here: secrets are filled in only in an HTTP request", secret)
}

// Bind reads what the pieces name. If there are secrets among them, only
// [Template.Parts] renders the result.
func (s *Setup) Bind(pieces []Piece) *Template {
	t := new(Template)
	for _, piece := range pieces {
		last := len(t.pieces) - 1
		switch {
		case piece.Path != nil:
			t.pieces = append(t.pieces, boundPiece{piece, s.OptionalPath(piece.Path)})
		case piece.Literal() && last >= 0 && t.pieces[last].Literal():
			t.pieces[last].Text += piece.Text
		default:
			t.pieces = append(t.pieces, boundPiece{Piece: piece})
		}
	}
	return t
}

// Literal reports whether the template names nothing, so that it can be
// rendered while the plugin is configured.
func (t *Template) Literal() bool {
	return len(t.pieces) == 0 || len(t.pieces) == 1 && t.pieces[0].Literal()
}

// Bytes renders the template into a buffer that the next rendering overwrites.
func (t *Template) Bytes() (_ []byte, err error) {
	t.buf = t.buf[:0]
	for i := range t.pieces {
		if t.buf, err = t.pieces[i].append(t.buf); err != nil {
			return nil, err
		}
	}
	return t.buf, nil
}

// Text renders the template.
func (t *Template) Text() (string, error) {
	text, err := t.Bytes()
	return string(text), err
}

// Parts renders the template with each secret as a part of its own.
func (t *Template) Parts() (parts abi.Text, err error) {
	t.buf = t.buf[:0]
	flush := func() {
		if len(t.buf) > 0 {
			parts, t.buf = append(parts, abi.Part{Text: string(t.buf)}), t.buf[:0]
		}
	}
	for i := range t.pieces {
		if piece := &t.pieces[i]; piece.Secret != "" {
			flush()
			parts = append(parts, abi.Part{Secret: piece.Secret, Escape: piece.Place.Secrets})
		} else if t.buf, err = piece.append(t.buf); err != nil {
			return nil, err
		}
	}
	flush()
	return parts, nil
}

func (p *boundPiece) append(dst []byte) ([]byte, error) {
	switch {
	case p.Secret != "":
		return nil, misplaced(p.Secret)
	case p.value == nil:
		return append(dst, p.Text...), nil
	case !p.value.IsSet():
		return nil, p.value.mismatch("a value")
	case p.Place.Append == nil:
		return append(dst, p.value.String()...), nil
	}
	dst, err := p.Place.Append(dst, *p.value)
	if err != nil {
		return nil, fmt.Errorf("%s is %s: %w", p.Path, p.value.Brief(), err)
	}
	return dst, nil
}
