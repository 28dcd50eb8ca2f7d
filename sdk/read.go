package sdk

import (
	"encoding/json"
	"time"

	"github.com/braid-engine/braid/abi"
)

// Number reads a number with all its digits.
func (s *Setup) Number(path string) *Number { return Read(s, path, Value.Number) }

// Int reads a whole number of 64 bits.
func (s *Setup) Int(path string) *int64 { return Read(s, path, Value.Int) }

// Float reads a number, rounded to the nearest float64.
func (s *Setup) Float(path string) *float64 { return Read(s, path, Value.Float) }

// Text reads a string.
func (s *Setup) Text(path string) *string { return Read(s, path, Value.Text) }

// Bool reads a boolean.
func (s *Setup) Bool(path string) *bool { return Read(s, path, Value.Bool) }

// Time reads an RFC 3339 string, such as system.now.
func (s *Setup) Time(path string) *time.Time { return Read(s, path, Value.Time) }

// Value reads a value of any type.
func (s *Setup) Value(path string) *Value {
	return Read(s, path, func(v Value) (Value, error) {
		if !v.IsSet() {
			return v, v.mismatch("a value")
		}
		return v, nil
	})
}

// Optional reads a value that need not be set.
func (s *Setup) Optional(path string) *Value { return s.OptionalPath(abi.ParsePath(path)) }

// OptionalPath is Optional for a path whose keys may hold dots.
func (s *Setup) OptionalPath(path abi.Path) *Value {
	value := new(Value)
	s.declare(path, false, func(v Value) error {
		*value = v
		return nil
	})
	return value
}

// Event reads why a task or a join is called.
func (s *Setup) Event() *abi.Event {
	return Read(s, "call.event", func(v Value) (abi.Event, error) {
		for _, event := range commonEvents {
			if v.Type() == TypeText && spells(v.raw, string(event)) {
				return event, nil
			}
		}
		event, err := v.Text()
		return abi.Event(event), err
	})
}

// commonEvents are read without allocating.
var commonEvents = []abi.Event{abi.EventEnter, abi.EventWake, abi.EventArrived, abi.EventLost, abi.EventDeadline, abi.EventInterrupted}

// Evaluate has the engine evaluate conditions before each call, and reads
// their results, which end at the first that equals StopOn. A join's are
// evaluated only on an arrival, and there are no results otherwise.
func (s *Setup) Evaluate(conditions ...When) *[]bool {
	if s.Conditions != nil {
		panic("sdk: Evaluate is called twice: give it all the conditions at once")
	}
	for _, c := range conditions {
		s.Conditions = append(s.Conditions, json.RawMessage(c))
	}
	return readList(s, "call.conditions", Value.Bool)
}

// Read reads a value of a type of the plugin's own. The error of decode fails the step.
func Read[T any](s *Setup, path string, decode func(Value) (T, error)) *T {
	keys, value := abi.ParsePath(path), new(T)
	zeroIfUnset := keys[0] == abi.TierCall || s.kind == abi.KindJoin
	s.declare(keys, true, func(v Value) (err error) {
		if zeroIfUnset && !v.IsSet() {
			*value = *new(T)
			return nil
		}
		*value, err = decode(v)
		return err
	})
	return value
}

// readList reads a list into one slice, which each call overwrites.
func readList[T any](s *Setup, path string, decode func(Value) (T, error)) *[]T {
	var list []T
	return Read(s, path, func(v Value) ([]T, error) {
		list = list[:0]
		err := v.Items(func(item Value) error {
			decoded, err := decode(item)
			list = append(list, decoded)
			return err
		})
		return list, err
	})
}
