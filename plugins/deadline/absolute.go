package deadline

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Absolute is a given time.
var Absolute = sdk.Deadline("absolute", "A given time, with an offset. It fires once.", absolute)

type absoluteConfig struct {
	Until  string       `json:"until" required:"true" doc:"An RFC 3339 time, a date or a local time in the workflow's zone, or a template."`
	Offset setting.Span `json:"offset" doc:"A duration that is added, and may be negative."`
}

func absolute(c absoluteConfig, s *sdk.Setup) (sdk.DeadlineFunc, error) {
	s.Pure = true
	fired, zone := s.Int("call.fired"), workflowZone(s)
	until, err := setting.Parse(s, "until", c.Until, parseMoment)
	if err != nil {
		return nil, err
	}
	offset, err := setting.Parse(s, "offset", cmp.Or(string(c.Offset), "0"), duration.Parse)
	return func() (time.Time, error) {
		if *fired > 0 {
			return time.Time{}, nil
		}
		m, err := until()
		if err != nil {
			return time.Time{}, err
		}
		d, err := offset()
		return d.After(m.in(*zone)), err
	}, err
}

// moment is an instant, or if local what the clocks of some zone show.
type moment struct {
	at    time.Time
	local bool
}

func (m moment) in(zone *time.Location) time.Time {
	if m.local {
		return duration.Resolve(m.at, zone)
	}
	return m.at.In(zone)
}

var layouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}

func parseMoment(text string) (moment, error) {
	normal := strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, layout := range layouts {
		// The year 1 is what programs write for a time that was never set.
		if at, err := time.Parse(layout, normal); err == nil && at.Year() > 1 {
			return moment{at, !strings.Contains(layout, "Z")}, nil
		}
	}
	return moment{}, fmt.Errorf("%s is not a time: write 2027-01-05T09:00:00Z, 2027-01-05T09:00 or 2027-01-05", sdk.Text(text).Brief())
}
