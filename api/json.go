package api

import (
	"encoding/json"
	"strings"
)

// JSON is a value as JSON text, so that its numbers keep their digits. The empty
// JSON is no value at all.
type JSON string

// Decode unmarshals the value. A number that goes into an interface becomes a json.Number.
func (j JSON) Decode(into any) error {
	decoder := json.NewDecoder(strings.NewReader(string(j)))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// MarshalJSON writes the text as it is.
func (j JSON) MarshalJSON() ([]byte, error) {
	if j == "" {
		return []byte("null"), nil
	}
	return []byte(j), nil
}

// UnmarshalJSON keeps the text.
func (j *JSON) UnmarshalJSON(data []byte) error {
	*j = JSON(data)
	return nil
}

// Values are variables to write: a JSON, a Typed, or anything that encoding/json can marshal.
type Values map[string]any

// UnmarshalJSON makes each value a JSON, so that its numbers keep their digits.
func (v *Values) UnmarshalJSON(data []byte) error {
	var members map[string]JSON
	if err := json.Unmarshal(data, &members); err != nil || members == nil {
		return err
	}
	*v = make(Values, len(members))
	for name, member := range members {
		(*v)[name] = member
	}
	return nil
}

// Typed is a value as a person typed it. It is JSON if it parses, and otherwise
// text. It is always text for an input that is declared as a string.
type Typed string
