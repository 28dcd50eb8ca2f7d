package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse checks that text is one JSON value, in UTF-8 and with no member given
// twice, and returns it without its white space.
func Parse(text string) (JSON, error) {
	var room [128]byte
	compact, err := jsontext.AppendFormat(room[:0], text, jsontext.PreserveRawStrings(true))
	if err != nil {
		return Unset, describe(err)
	}
	if string(compact) == text {
		return JSON(text), nil
	}
	return JSON(compact), nil
}

func describe(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON ends too early")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Errorf("the member %q is given twice", Shorten(syntax.JSONPointer.LastToken(), 60))
	case ok:
		return fmt.Errorf("%w, at byte %d", syntax.Err, syntax.ByteOffset+1)
	}
	return err
}

// Of returns a Go value as JSON. A json.RawMessage or json.Number keeps its digits.
func Of(v any) (JSON, error) {
	switch v := v.(type) {
	case int:
		return Int(v), nil
	case json.RawMessage:
		return Parse(string(v))
	case string:
		if !utf8.ValidString(v) {
			return Unset, errors.New("the text is not UTF-8")
		}
		return Text(v), nil
	}
	data, err := Marshal(v)
	if err != nil {
		return Unset, err
	}
	return Parse(string(data))
}

// Marshal is json.Marshal, but leaves <, > and & in values as they were written.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), err
}

// Depth is how deep the value's arrays and objects nest: 0 for a scalar.
func (v JSON) Depth() int {
	if v == Unset || v[0] != '[' && v[0] != '{' {
		return 0
	}
	depth, deepest, quoted := 0, 0, false
	for i := 0; i < len(v); i++ {
		switch c := v[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}
