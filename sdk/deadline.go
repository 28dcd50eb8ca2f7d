package sdk

import (
	"fmt"
	"time"

	"github.com/braid-engine/braid/abi"
)

// DeadlineFunc says when a timer fires next. The zero time means never.
type DeadlineFunc func() (time.Time, error)

// Deadline defines a plugin for a timer's deadline.
func Deadline[C any](name, summary string, configure func(C, *Setup) (DeadlineFunc, error)) Plugin {
	return define(abi.KindDeadline, name, summary, configure, encodeDeadline)
}

// Schedule has the engine work out a deadline before a task's enter or a join's
// first arrival, and reads its time. The deadline is written as in a timer, such
// as {"after": "P1D"}. The time is zero on other calls, and if there is none.
func (s *Setup) Schedule(deadline Value) *time.Time {
	s.Deadline = deadline.raw
	return s.Time("call.deadline")
}

func encodeDeadline(decide DeadlineFunc, a *answer) error {
	at, err := decide()
	switch year := at.UTC().Year(); {
	case err != nil:
		return err
	case at.IsZero():
		a.putRaw("at", []byte("null"))
	case year < 1 || year > 9999:
		return fmt.Errorf("the deadline is in the year %d, and must be in one from 1 to 9999", year)
	default:
		a.putTime("at", at)
	}
	return nil
}
