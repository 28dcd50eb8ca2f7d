// Package duration reads the durations of workflow files, for the engine and
// for plugins alike.
package duration

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Duration is a span of the calendar, and then of the clock.
type Duration struct {
	Months, Days int
	Clock        time.Duration
}

const (
	maxYears = 250 // within what a time.Duration can hold
	day      = 24 * time.Hour
)

// Parse reads ISO 8601 (P2D, PT1H30M, -P1W), a number of seconds, or Go's form (90m).
func Parse(text string) (Duration, error) {
	d, err := parse(text)
	if err != nil {
		return Duration{}, fmt.Errorf("%q is not a duration: %w", text, err)
	}
	return d, nil
}

var (
	errForm = errors.New("write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m")
	errLong = fmt.Errorf("it is longer than the limit of %d years", maxYears)
)

func parse(text string) (Duration, error) {
	unsigned := strings.TrimPrefix(text, "-")
	rest, isISO := strings.CutPrefix(unsigned, "P")
	if !isISO {
		return parseClock(text)
	}
	date, clock, hasClock := strings.Cut(rest, "T")
	if rest == "" || hasClock && clock == "" {
		return Duration{}, errForm
	}
	dates, dateErr := amounts(date, "YMWD")
	clocks, clockErr := amounts(clock, "HMS")
	if dateErr != nil || clockErr != nil {
		return Duration{}, errForm
	}
	for _, amount := range dates {
		if amount != float64(int64(amount)) && amount < 1e15 {
			return Duration{}, errors.New("years, months, weeks and days must be whole")
		}
	}
	months, days, seconds := 12*dates[0]+dates[1], 7*dates[2]+dates[3], 3600*clocks[0]+60*clocks[1]+clocks[2]
	if months/12+(days+seconds/day.Seconds())/365 > maxYears {
		return Duration{}, errLong
	}
	d := Duration{int(months), int(days), time.Duration(math.Round(seconds*1e6)) * time.Microsecond}
	if unsigned != text {
		d = d.Times(-1)
	}
	return d, nil
}

// parseClock reads seconds, or Go's form.
func parseClock(text string) (Duration, error) {
	const longest = maxYears * 365 * day
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		if math.Abs(seconds) > longest.Seconds() {
			return Duration{}, errLong
		}
		text += "s"
	}
	clock, err := time.ParseDuration(text)
	if err != nil {
		return Duration{}, errForm
	} else if clock.Abs() > longest {
		return Duration{}, errLong
	}
	return Duration{Clock: clock}, nil
}

// amounts reads numbers that are each followed by one of the units, in the order of the units.
func amounts(text, units string) ([]float64, error) {
	values := make([]float64, len(units))
	for i := range len(units) {
		number, rest, found := strings.Cut(text, units[i:i+1])
		if !found {
			continue
		}
		value, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
		if err != nil || strings.Trim(number, "0123456789.,") != "" || strings.ContainsAny(number, "eExX_") {
			return nil, errForm
		}
		values[i], text = value, rest
	}
	if text != "" {
		return nil, errForm
	}
	return values, nil
}

// Times returns the duration n times over.
func (d Duration) Times(n int) Duration {
	return Duration{d.Months * n, d.Days * n, d.Clock * time.Duration(n)}
}

// Negative reports whether the duration leads back in time.
func (d Duration) Negative() bool { return d.Months < 0 || d.Days < 0 || d.Clock < 0 }

// After returns the time that is this long after t. Months and days follow the
// calendar of t's zone, as Resolve reads it, and a day that the month lacks
// becomes its last.
func (d Duration) After(t time.Time) time.Time {
	if d.Months != 0 || d.Days != 0 {
		year, month, date := t.Date()
		month += time.Month(d.Months)
		date = min(date, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day())
		wall := time.Date(year, month, date+d.Days, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		t = Resolve(wall, t.Location())
	}
	return t.Add(d.Clock)
}
