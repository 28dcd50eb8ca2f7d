// Package cron reads cron expressions, and finds the times that they match.
package cron

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi/duration"
)

// Schedule is a parsed expression.
type Schedule struct {
	minutes, hours, days, months, weekdays Set
	// eitherDay is set when neither field of days starts with *. A day then needs to match only one.
	eitherDay bool
	// rhythmic is set when the hour is a wildcard. Such a schedule matches what
	// the clocks show; any other runs once for each time of day that it names.
	rhythmic bool
}

const (
	day      = 24 * time.Hour
	allHours = 1<<24 - 1
	// horizonYears is more than the longest wait for a 29 February on a given day of the week.
	horizonYears = 41
)

var macros = map[string]string{
	"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0",
	"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
}

// Parse reads five fields or a macro. It refuses an expression that can never match.
func Parse(expression string) (*Schedule, error) {
	s, err := parse(strings.Fields(cmp.Or(macros[strings.ToLower(strings.TrimSpace(expression))], expression)))
	if err != nil {
		return nil, fmt.Errorf("%q is not a schedule: %w", expression, err)
	}
	return s, nil
}

func parse(fields []string) (*Schedule, error) {
	if len(fields) != 5 {
		return nil, errors.New("write five fields (minute, hour, day of the month, month, day of the week), or @hourly, @daily, @weekly, @monthly or @yearly")
	}
	var s Schedule
	var errs [5]error
	s.minutes, errs[0] = minuteField.parse(fields[0])
	s.hours, errs[1] = hourField.parse(fields[1])
	s.days, errs[2] = dayField.parse(fields[2])
	s.months, errs[3] = monthField.parse(fields[3])
	s.weekdays, errs[4] = ParseWeekdays(fields[4])
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	s.rhythmic = fields[1][0] == '*' || s.hours == allHours
	s.eitherDay = fields[2][0] != '*' && fields[4][0] != '*'
	if !s.eitherDay && !s.hasDate() {
		return nil, errors.New("it can never match, since none of its months has such a day")
	}
	return &s, nil
}

func (s *Schedule) hasDate() bool {
	for i, length := range [12]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31} {
		if s.months.Has(i+1) && s.days&(2<<length-1) != 0 {
			return true
		}
	}
	return false
}

// Next returns the first time of the schedule strictly after a time, in that
// time's zone. It is zero if the clocks of that zone skip every match.
func (s *Schedule) Next(after time.Time) (next time.Time) {
	// Around a change of the clocks, times of day are not in the order of their
	// instants. So the search covers what the clocks show under either offset.
	zone := after.Location()
	wall := after.UTC().Add(min(duration.Offsets(after, zone))).Truncate(time.Minute)
	for end := wall.AddDate(horizonYears, 0, 0); ; {
		if wall = s.nextWall(wall, end); wall.After(end) {
			return next
		}
		first, last, skipped := duration.Occurrences(wall, zone)
		if s.rhythmic && !first.After(after) {
			first = last
		}
		if s.rhythmic && skipped || !first.After(after) {
			continue
		}
		if next.IsZero() || first.Before(next) {
			next, end = first, first.UTC().Add(max(duration.Offsets(first, zone)))
		}
	}
}

// nextWall returns the first matching minute after wall, or some time after end.
func (s *Schedule) nextWall(wall, end time.Time) time.Time {
	for wall = wall.Add(time.Minute); !wall.After(end); {
		switch {
		case !s.matchesDate(wall):
			wall = wall.Truncate(day).Add(day)
		case !s.hours.Has(wall.Hour()):
			wall = wall.Truncate(time.Hour).Add(time.Hour)
		case !s.minutes.Has(wall.Minute()):
			wall = wall.Add(time.Minute)
		default:
			return wall
		}
	}
	return wall
}

func (s *Schedule) matchesDate(wall time.Time) bool {
	_, month, date := wall.Date()
	byDate, byWeekday := s.days.Has(date), s.weekdays.Has(int(wall.Weekday()))
	return s.months.Has(int(month)) && (byDate && byWeekday || s.eitherDay && (byDate || byWeekday))
}
