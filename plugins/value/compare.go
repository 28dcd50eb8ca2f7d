package value

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/sdk"
)

// Equal reports whether two values are the same. Numbers are compared by value
// at any depth, so [1] equals [1.0]. Values of different types are not equal.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case sdk.Number:
		b, ok := b.(sdk.Number)
		return ok && a.Cmp(b) == 0
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case time.Time:
		b, ok := b.(time.Time)
		return ok && a.Equal(b)
	case *time.Location:
		b, ok := b.(*time.Location)
		return ok && a.String() == b.String()
	}
	return a == b
}

// Compare orders two numbers, strings, times or durations, and fails on any other pair.
func Compare(a, b any) (int, error) {
	switch a := a.(type) {
	case sdk.Number:
		if b, ok := b.(sdk.Number); ok {
			return a.Cmp(b), nil
		}
	case string:
		if b, ok := b.(string); ok {
			return strings.Compare(a, b), nil
		}
	case time.Time:
		if b, ok := b.(time.Time); ok {
			return a.Compare(b), nil
		}
	case time.Duration:
		if b, ok := b.(time.Duration); ok {
			return cmp.Compare(a, b), nil
		}
	}
	return 0, Incomparable(a, b)
}

// Incomparable is the error of comparing two values whose types do not allow it.
func Incomparable(a, b any) error {
	fix := ""
	if s, t := TypeOf(a), TypeOf(b); s == Time && t == Text || s == Text && t == Time {
		fix = " (date() makes a time of a string)"
	}
	return fmt.Errorf("cannot compare %s with %s%s", Describe(a), Describe(b), fix)
}

// Ordering returns the test that one of ==, !=, <, <=, > and >= makes of the
// result of Compare.
func Ordering(operator string) func(order int) bool {
	less := strings.Contains(operator, "<") || operator == "!="
	more := strings.Contains(operator, ">") || operator == "!="
	same := strings.Contains(operator, "=") && operator != "!="
	return func(order int) bool { return less && order < 0 || same && order == 0 || more && order > 0 }
}
