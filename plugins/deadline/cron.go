package deadline

import (
	"time"

	"github.com/braid-engine/braid/plugins/cron"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Cron is the next time of a schedule.
var Cron = sdk.Deadline("cron", "The next time that a cron expression matches.", nextMatch)

type cronConfig struct {
	Cron string `json:"cron" required:"true" doc:"Minute, hour, day of the month, month and day of the week; a macro such as @daily; or a template."`
	zoned
}

func nextMatch(c cronConfig, s *sdk.Setup) (sdk.DeadlineFunc, error) {
	s.Pure = true
	parkedAt, firedAt := s.Time("call.parked_at"), s.Time("call.fired_at")
	expression, err := setting.Parse(s, "cron", c.Cron, cron.Parse)
	if err != nil {
		return nil, err
	}
	timezone, err := c.zone(s)
	return func() (time.Time, error) {
		schedule, err := expression()
		if err != nil {
			return time.Time{}, err
		}
		zone, err := timezone()
		if err != nil {
			return time.Time{}, err
		}
		if firedAt.IsZero() {
			return schedule.Next(parkedAt.In(zone)), nil
		}
		return schedule.Next(firedAt.In(zone)), nil
	}, err
}
