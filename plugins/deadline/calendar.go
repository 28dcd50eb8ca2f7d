package deadline

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/plugins/cron"
	"github.com/braid-engine/braid/sdk"
)

const (
	day = 24 * time.Hour
	// horizonYears bounds the walk through a calendar, which may hold no working time at all.
	horizonYears = 10
)

var errHorizon = fmt.Errorf("that much working time does not pass within %d years", horizonYears)

// calendar says when working time passes.
type calendar struct {
	days     cron.Set
	hours    []shift
	holidays holidays
}

// shift is a range of working hours, as times since midnight.
type shift struct{ start, end time.Duration }

// after returns when d of working time has passed since from, in from's zone. A
// day is the hours of one working day as the clocks show them; the rest is time
// that really passes.
func (c calendar) after(from time.Time, d duration.Duration) (time.Time, error) {
	if d.Days == 0 {
		return c.spend(from, d.Clock)
	}
	var workingDay time.Duration
	for _, s := range c.hours {
		workingDay += s.end - s.start
	}
	wall, err := c.spend(duration.Wall(from), time.Duration(d.Days)*workingDay)
	from = duration.Resolve(wall, from.Location())
	if err != nil || d.Clock == 0 {
		return from, err
	}
	return c.spend(from, d.Clock)
}

// spend returns the first time within working hours, their end included, by
// which left of them has passed.
func (c calendar) spend(from time.Time, left time.Duration) (time.Time, error) {
	zone, date := from.Location(), duration.Wall(from).Truncate(day)
	for last := date.AddDate(horizonYears, 0, 0); !date.After(last); date = date.Add(day) {
		if !c.days.Has(int(date.Weekday())) || c.holidays.has(date) {
			continue
		}
		for _, s := range c.hours {
			start, end := duration.Resolve(date.Add(s.start), zone), duration.Resolve(date.Add(s.end), zone)
			if start.Before(from) {
				start = from
			}
			length := end.Sub(start)
			if length <= 0 {
				continue
			}
			if left <= length {
				return start.Add(left), nil
			}
			from, left = end, left-length
		}
	}
	return time.Time{}, errHorizon
}

func parseDays(names []string) (cron.Set, error) {
	if len(names) == 0 {
		return 0, errors.New("there must be a working day")
	}
	return cron.ParseWeekdays(strings.Join(names, ","))
}

func parseHours(ranges []string) ([]shift, error) {
	if len(ranges) == 0 {
		return nil, errors.New("there must be working hours")
	}
	var shifts []shift
	for i, text := range ranges {
		from, to, _ := strings.Cut(text, "-")
		start, startOK := parseClock(from)
		end, endOK := parseClock(to)
		switch {
		case !startOK || !endOK:
			return nil, fmt.Errorf("%q is not a range of hours: write 09:00-17:00", text)
		case end <= start:
			return nil, fmt.Errorf("%q does not end after it starts: write a night as 00:00-06:00, 22:00-24:00", text)
		case i > 0 && start < shifts[i-1].end:
			return nil, fmt.Errorf("%q starts before %q ends: list ranges in order", text, ranges[i-1])
		}
		shifts = append(shifts, shift{start, end})
	}
	return shifts, nil
}

func parseClock(text string) (sinceMidnight time.Duration, ok bool) {
	if text == "24:00" {
		return day, true
	}
	t, err := time.Parse("15:04", text)
	return t.Sub(t.Truncate(day)), err == nil
}

// holidays are days off. Those of every year are kept under the year 0.
type holidays map[holiday]bool

type holiday struct{ year, month, day int }

func holidayOn(date time.Time) holiday { return holiday{date.Year(), int(date.Month()), date.Day()} }

func (h holidays) has(date time.Time) bool {
	once := holidayOn(date)
	return h[once] || h[holiday{0, once.month, once.day}]
}

func parseHolidays(list string) (holidays, error) {
	h := holidays{}
	return h, sdk.Raw([]byte(list)).Items(func(item sdk.Value) error {
		for _, layout := range []string{time.DateOnly, "01-02"} {
			if date, err := time.Parse(layout, item.String()); err == nil {
				h[holidayOn(date)] = true
				return nil
			}
		}
		return fmt.Errorf("%s is not a date: write 2027-03-26, or 12-25 for every year", item.Brief())
	})
}
