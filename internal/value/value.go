// Package value holds the JSON values of variables. A value stays the text
// that it arrived as, so that numbers keep their digits.
package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// JSON is one valid JSON value, or Unset.
type JSON string

// Values that are often needed.
const (
	Unset JSON = ""
	Null  JSON = "null"
	True  JSON = "true"
	False JSON = "false"
)

// Text returns s as a JSON string.
func Text(s string) JSON {
	quoted, _ := jsontext.AppendQuote(make([]byte, 0, len(s)+2), s) // invalid UTF-8 becomes U+FFFD
	return JSON(quoted)
}

// Int returns n as a JSON number.
func Int(n int) JSON { return JSON(strconv.Itoa(n)) }

// Bool returns b as JSON.
func Bool(b bool) JSON {
	if b {
		return True
	}
	return False
}

// List returns the JSON array of items.
func List(items []JSON) JSON {
	var b strings.Builder
	b.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString(string(item))
	}
	b.WriteByte(']')
	return JSON(b.String())
}

// Member is a name with its value: a variable, or a member of an object.
type Member struct {
	Name  string `json:"name"`
	Value JSON   `json:"value,omitempty"`
}

// Object returns the JSON object of members, in their order.
func Object(members []Member) JSON {
	b := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			b = append(b, ',')
		}
		b, _ = jsontext.AppendQuote(b, m.Name)
		b = append(append(b, ':'), m.Value...)
	}
	return JSON(append(b, '}'))
}

// Type is the value's JSON Schema type. It is never "integer"; see Is.
func (v JSON) Type() string {
	if v == Unset {
		return "unset"
	}
	switch v[0] {
	case '"':
		return "string"
	case '[':
		return "array"
	case '{':
		return "object"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}

// Is reports whether the value has that JSON Schema type.
func (v JSON) Is(schemaType string) bool {
	if schemaType == "integer" && v.Type() == "number" {
		return !strings.Contains(normalNumber(string(v)), "e-")
	}
	return v.Type() == schemaType
}

// Text returns a string's content, and any other value as it is written.
func (v JSON) Text() string {
	if v.Type() == "string" {
		return gjson.Parse(string(v)).Str
	}
	return string(v)
}

// Members yields an object's members, or an array's items with empty names.
func (v JSON) Members(yield func(name string, member JSON) bool) {
	if v == Unset || v[0] != '{' && v[0] != '[' {
		return
	}
	gjson.Parse(string(v)).ForEach(func(key, member gjson.Result) bool {
		return yield(key.Str, JSON(member.Raw))
	})
}

// At follows keys into the value. It returns Unset where they lead nowhere.
func (v JSON) At(keys ...string) JSON {
	for _, key := range keys {
		v = v.child(key)
	}
	return v
}

func (v JSON) child(key string) JSON {
	skip, isList := 0, v.Type() == "array"
	if isList {
		index, err := strconv.ParseUint(key, 10, 31)
		if err != nil {
			return Unset
		}
		skip = int(index)
	}
	for name, member := range v.Members {
		if isList && skip == 0 || !isList && name == key {
			return member
		}
		skip--
	}
	return Unset
}

// Brief is the value for a message: whole if it is short, else its start.
func (v JSON) Brief() string { return Shorten(string(v), 120) }

// Shorten cuts text that is longer than size bytes, between two characters.
func Shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "…"
}

// MarshalJSON writes the value as it is.
func (v JSON) MarshalJSON() ([]byte, error) {
	if v == Unset {
		return nil, errors.New("the value is not set")
	}
	return []byte(v), nil
}

// UnmarshalJSON keeps the text.
func (v *JSON) UnmarshalJSON(data []byte) error {
	*v = JSON(data)
	return nil
}

// Size writes a number of bytes as people read it.
func Size(bytes int) string {
	switch {
	case bytes >= 1<<20 && bytes%(1<<20) == 0:
		return fmt.Sprintf("%d MiB", bytes>>20)
	case bytes >= 1<<10 && bytes%(1<<10) == 0:
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
