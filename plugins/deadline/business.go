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

// Business is a duration of working time after something.
var Business = sdk.Deadline("business", "A duration of working time, which passes only in working hours on working days.", business)

type businessConfig struct {
	anchored
	Days     words     `json:"days" default:"\"mon-fri\"" doc:"The working days: names such as mon, and ranges such as mon-fri."`
	Hours    words     `json:"hours" default:"\"09:00-17:00\"" doc:"The working hours of each: one range, or several in order."`
	Holidays sdk.Value `json:"holidays" default:"[]" doc:"A list of days off, as 2027-03-26 or for every year 12-25, or a template that gives one."`
	zoned
}

func business(c businessConfig, s *sdk.Setup) (sdk.DeadlineFunc, error) {
	s.Pure = true
	anchor, fired, firedAt := s.Time(anchors[c.Anchor]), s.Int("call.fired"), s.Time("call.fired_at")
	span, spanErr := setting.Parse(s, "duration", string(c.Duration), parseWorkingTime)
	timezone, zoneErr := c.zone(s)
	daysOff, holidaysErr := c.holidays(s)
	days, daysErr := parseDays(c.Days)
	hours, hoursErr := parseHours(c.Hours)
	return func() (time.Time, error) {
		d, spanErr := span()
		zone, zoneErr := timezone()
		holidays, holidaysErr := daysOff()
		if err := cmp.Or(spanErr, zoneErr, holidaysErr); err != nil || spent(d, *fired) {
			return time.Time{}, err
		}
		from := anchor
		if *fired > 0 {
			from = firedAt
		}
		return calendar{days, hours, holidays}.after(from.In(zone), d)
	}, cmp.Or(spanErr, zoneErr, holidaysErr, setting.Under("days", daysErr), setting.Under("hours", hoursErr))
}

func (c businessConfig) holidays(s *sdk.Setup) (setting.Parsed[holidays], error) {
	t, err := s.JSONTemplate(c.Holidays)
	if err != nil {
		return nil, setting.Under("holidays", err)
	}
	return setting.Render(t, "holidays", parseHolidays)
}

func parseWorkingTime(text string) (duration.Duration, error) {
	d, err := parseForward(text)
	if err == nil && (d.Months != 0 || strings.Contains(text, "W")) {
		err = fmt.Errorf("%q is not working time: write working days and hours, such as P5D or PT4H", text)
	}
	return d, err
}

// words is a list of strings, which may also be written as one, with commas.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	add := func(v sdk.Value) error {
		text, err := v.Text()
		*w = append(*w, strings.Split(strings.ReplaceAll(text, " ", ""), ",")...)
		return err
	}
	v := sdk.Raw(data)
	if v.Type() == sdk.TypeList {
		return v.Items(add)
	}
	return add(v)
}

func (words) JSONSchema() string { return `{"type":["string","array"],"items":{"type":"string"}}` }
