package sdk

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"
)

// Value is a JSON value, as written. The zero Value is not set. One that was
// read points into the request, so it is valid until the call returns.
//
// Its accessors fail on a value of another type, and name the read.
type Value struct {
	raw   []byte
	name  string
	inner bool // it lies somewhere inside the value that name names
}

// Type is the JSON type of a value.
type Type uint8

// The types.
const (
	TypeUnset Type = iota
	TypeNull
	TypeBool
	TypeNumber
	TypeText
	TypeList
	TypeMap
)

// Raw returns the value that json, which must be valid, stands for. It does not copy.
func Raw(json []byte) Value { return Value{raw: trimSpace(json)} }

// Text returns s as a value.
func Text(s string) Value { return Value{raw: AppendText(nil, s)} }

// Bool returns b as a value.
func Bool(b bool) Value { return Value{raw: strconv.AppendBool(nil, b)} }

// Named returns v under the name by which errors call it.
func (v Value) Named(name string) Value { return Value{raw: v.raw, name: name} }

// JSON returns the value as written, or nothing if it is not set.
func (v Value) JSON() []byte { return v.raw }

// IsSet reports whether there is a value. Null is one.
func (v Value) IsSet() bool { return len(v.raw) > 0 }

// Type returns the value's type.
func (v Value) Type() Type {
	if len(v.raw) == 0 {
		return TypeUnset
	}
	switch v.raw[0] {
	case 'n':
		return TypeNull
	case 't', 'f':
		return TypeBool
	case '"':
		return TypeText
	case '[':
		return TypeList
	case '{':
		return TypeMap
	}
	return TypeNumber
}

// Bool returns a boolean.
func (v Value) Bool() (bool, error) {
	if v.Type() != TypeBool {
		return false, v.mismatch("a boolean")
	}
	return v.raw[0] == 't', nil
}

// Text returns a string.
func (v Value) Text() (string, error) {
	if v.Type() != TypeText {
		return "", v.mismatch("a string")
	}
	return unquote(v.raw), nil
}

// Number returns a number with all its digits.
func (v Value) Number() (Number, error) {
	if v.Type() != TypeNumber {
		return Number{}, v.mismatch("a number")
	}
	return numberOf(v.raw), nil
}

// Int returns a whole number of 64 bits, however it is written.
func (v Value) Int() (int64, error) {
	if v.Type() == TypeNumber {
		if i, ok := numberOf(v.raw).Int64(); ok {
			return i, nil
		}
	}
	return 0, v.mismatch("a 64-bit integer")
}

// Float returns the float64 nearest to a number.
func (v Value) Float() (float64, error) {
	n, err := v.Number()
	if err != nil {
		return 0, err
	}
	f, ok := n.Float64()
	if !ok {
		return 0, v.mismatch("a number in the range of a float64")
	}
	return f, nil
}

// Time returns the instant of an RFC 3339 string.
func (v Value) Time() (time.Time, error) {
	if v.Type() == TypeText {
		if t, err := time.Parse(time.RFC3339Nano, unquote(v.raw)); err == nil {
			return t, nil
		}
	}
	return time.Time{}, v.mismatch("an RFC 3339 time")
}

// String returns the value as a template inserts it: a string's text, nothing
// for null, and any other value's JSON.
func (v Value) String() string {
	switch v.Type() {
	case TypeText:
		return unquote(v.raw)
	case TypeNull:
		return ""
	}
	return string(v.raw)
}

// Brief returns the JSON on one line, cut short enough for a message.
func (v Value) Brief() string {
	const most = 60
	raw, more := v.raw, ""
	if len(raw) > most {
		end := most
		for end > 0 && !utf8.RuneStart(raw[end]) {
			end--
		}
		raw, more = raw[:end], "…"
	}
	return string(bytes.ReplaceAll(raw, []byte{'\n'}, []byte{' '})) + more
}

// UnmarshalJSON lets a config hold a value of any type.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Raw(bytes.Clone(data))
	return nil
}

// JSONSchema allows any value.
func (Value) JSONSchema() string { return `{}` }

func (v Value) label() string {
	name := cmp.Or(v.name, "the value")
	if v.inner {
		return "an item of " + name
	}
	return name
}

func (v Value) mismatch(want string) error {
	if !v.IsSet() {
		return fmt.Errorf("%s is not set", v.label())
	}
	return fmt.Errorf("%s is %s, not %s", v.label(), v.Brief(), want)
}
