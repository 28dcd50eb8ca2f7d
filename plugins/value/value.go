// Package value holds decoded values, and what the built-in plugins agree on
// about them: when two are equal, how they are ordered, and how they are written.
//
// A value is nil, a bool, an sdk.Number, a string, a []any or a map[string]any.
// Expressions also make time.Time, time.Duration and *time.Location. No value
// is changed once it is made.
package value

import (
	"time"

	"github.com/braid-engine/braid/sdk"
)

// Type is the type of a value, as a message names it.
type Type string

// The types.
const (
	Null     Type = "null"
	Bool     Type = "boolean"
	Number   Type = "number"
	Text     Type = "string"
	List     Type = "list"
	Map      Type = "map"
	Time     Type = "time"
	Duration Type = "duration"
	Zone     Type = "time zone"
)

// TypeOf returns the type of v.
func TypeOf(v any) Type {
	switch v.(type) {
	case bool:
		return Bool
	case sdk.Number:
		return Number
	case string:
		return Text
	case []any:
		return List
	case map[string]any:
		return Map
	case time.Time:
		return Time
	case time.Duration:
		return Duration
	case *time.Location:
		return Zone
	}
	return Null
}

// Describe names v in a message, such as: the string "5".
func Describe(v any) string {
	if v == nil {
		return string(Null)
	}
	json, err := Append(nil, v)
	if err != nil {
		return "a " + string(TypeOf(v))
	}
	return "the " + string(TypeOf(v)) + " " + sdk.Raw(json).Brief()
}
