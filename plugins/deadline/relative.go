// Package deadline holds the built-in deadlines.
package deadline

import (
	"fmt"
	"time"

	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Relative is a duration after something.
var Relative = sdk.Deadline("relative", "A duration after the token parked, first arrived, or its instance started.", relative)

// anchored is the config of every deadline that counts from something.
type anchored struct {
	Duration setting.Span `json:"duration" required:"true" doc:"ISO 8601, seconds, 90m, or a template."`
	Anchor   string       `json:"anchor" default:"park" enum:"park node instance" doc:"What it counts from: the park, the first arrival at the node, or the start of the instance."`
}

var anchors = map[string]string{"park": "call.parked_at", "node": "call.first_arrival_at", "instance": "system.started_at"}

func relative(c anchored, s *sdk.Setup) (sdk.DeadlineFunc, error) {
	s.Pure = true
	anchor, fired, firedAt := s.Time(anchors[c.Anchor]), s.Int("call.fired"), s.Time("call.fired_at")
	zone := workflowZone(s)
	span, err := setting.Parse(s, "duration", string(c.Duration), parseForward)
	return func() (time.Time, error) {
		d, err := span()
		if err != nil || spent(d, *fired) {
			return time.Time{}, err
		}
		from, n := anchor.In(*zone), int(*fired)
		// The engine may keep times less exactly than they were answered.
		if n == 0 || d.Times(n).After(from).Sub(*firedAt).Abs() < time.Millisecond {
			// Counted from the anchor, the 31st is the 31st again after February.
			return d.Times(n + 1).After(from), nil
		}
		return d.After(firedAt.In(*zone)), nil
	}, err
}

func parseForward(text string) (duration.Duration, error) {
	d, err := duration.Parse(text)
	if d.Negative() {
		return d, fmt.Errorf("%q is negative", text)
	}
	return d, err
}

// spent reports whether a timer of no duration has fired. To repeat it would
// be to fire without end at one instant.
func spent(d duration.Duration, fired int64) bool { return fired > 0 && d == duration.Duration{} }
