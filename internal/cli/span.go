package cli

import (
	"errors"
	"time"

	"github.com/braid-engine/braid/abi/duration"
)

// span is a flag that takes a duration as a workflow writes them.
type span time.Duration

func (s *span) Set(text string) error {
	d, err := duration.Parse(text)
	if err != nil {
		return err
	}
	now := time.Now().UTC()
	if *s = span(d.After(now).Sub(now)); *s < 0 {
		return errors.New("it cannot be negative")
	}
	return nil
}

func (s *span) String() string {
	if *s == 0 {
		return "0" // which the help takes for no default
	}
	return time.Duration(*s).String()
}

func (*span) Type() string { return "duration" }
