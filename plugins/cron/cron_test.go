package cron_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/plugins/cron"
)

func TestNext(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	// Each row is a time, and the matches that follow it.
	for _, c := range [][2]string{
		{"30 2 * * *", "2027-03-27T02:30+01 2027-03-28T03:30+02 2027-03-29T02:30+02"},
		{"30 2 * * *", "2027-10-30T02:30+02 2027-10-31T02:30+02 2027-11-01T02:30+01"},
		{"30 * * * *", "2027-03-28T01:30+01 2027-03-28T03:30+02 2027-03-28T04:30+02"},
		{"30 * * * *", "2027-10-31T01:30+02 2027-10-31T02:30+02 2027-10-31T02:30+01 2027-10-31T03:30+01"},
		{"0 9 13 * FRI", "2027-01-02T00:00+01 2027-01-08T09:00+01 2027-01-13T09:00+01 2027-01-15T09:00+01"},
		{"0 0 * jan sat-sun", "2027-01-30T00:00+01 2027-01-31T00:00+01 2028-01-01T00:00+01"},
		{"0 0 30 2 7", "2027-01-01T00:00+01 2027-02-07T00:00+01"},
		{"50/5 0 1 1 *", "2027-01-01T00:00+01 2027-01-01T00:50+01 2027-01-01T00:55+01 2028-01-01T00:50+01"},
		{"0 0 29 2 *", "2096-02-29T00:00+01 2104-02-29T00:00+01"},
		{"@weekly", "2027-01-01T00:00+01 2027-01-03T00:00+01"},
	} {
		const layout = "2006-01-02T15:04-07"
		s, err := cron.Parse(c[0])
		require.NoError(t, err)
		times := strings.Fields(c[1])
		at, err := time.Parse(layout, times[0])
		require.NoError(t, err)
		for _, want := range times[1:] {
			at = s.Next(at.In(berlin))
			assert.Equal(t, want, at.Format(layout), c[0])
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for expression, want := range map[string]string{
		"* * * *": "write five fields", "@reboot": "write five fields",
		"60 * * * *": `"60" is not a minute: write 0 to 59`, "1,,2 * * * *": `"" is not a minute`,
		"* * 0 * *": "not a day of the month", "* * * * mo": "a name such as mon",
		"*/0 * * * *": "step", "*/90 * * * *": "step that is not from 1 to 59", "* 22-2 * * *": "runs backwards",
		"0 0 30 2 *": "can never match", "0 0 31 apr,jun */2": "can never match",
	} {
		_, err := cron.Parse(expression)
		assert.ErrorContains(t, err, want, expression)
	}
}

// model is a field as written, and the values that it stands for.
type model struct {
	text   string
	values []int
}

func (m model) has(n int) bool { return slices.Contains(m.values, n) }
func (m model) starred() bool  { return m.text[0] == '*' }

func drawField(t *rapid.T, least, most int, often ...int) (m model) {
	add := func(text string, from, to, step int) {
		m.text = strings.TrimPrefix(m.text+","+text, ",")
		for n := from; n <= to; n += step {
			m.values = append(m.values, n)
		}
	}
	step := rapid.IntRange(1, 5).Draw(t, "step")
	switch rapid.IntRange(0, 3).Draw(t, "form") {
	case 0:
		add("*", least, most, 1)
	case 1:
		add(fmt.Sprint("*/", step), least, most, step)
	case 2:
		from := rapid.IntRange(least, most).Draw(t, "from")
		to := rapid.IntRange(from, most).Draw(t, "to")
		add(fmt.Sprintf("%d-%d/%d", from, to, step), from, to, step)
		fallthrough
	default:
		n := rapid.SampledFrom(often).Draw(t, "value")
		add(strconv.Itoa(n), n, n, 1)
	}
	return m
}

func TestNextAgreesWithAWalkThroughTheMinutes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone, err := time.LoadLocation(rapid.SampledFrom([]string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe"}).Draw(t, "zone"))
		require.NoError(t, err)
		_, change := time.Date(2027, time.Month(rapid.SampledFrom([]int{1, 7}).Draw(t, "half")), 1, 0, 0, 0, 0, zone).ZoneBounds()
		minutes, hours := drawField(t, 0, 59, 0, 15, 30, 59), drawField(t, 0, 23, 0, 1, 2, 3, 23)
		days, months, weekdays := drawField(t, 1, 31, change.Day()), drawField(t, 1, 12, int(change.Month())), drawField(t, 0, 6, 0, 6)
		s, err := cron.Parse(strings.Join([]string{minutes.text, hours.text, days.text, months.text, weekdays.text}, " "))
		if err != nil {
			require.ErrorContains(t, err, "can never match")
			require.True(t, days.starred() || weekdays.starred())
			return
		}
		matches := func(wall time.Time) bool {
			byDate, byWeekday := days.has(wall.Day()), weekdays.has(int(wall.Weekday()))
			onDay := byDate || byWeekday
			if days.starred() || weekdays.starred() {
				onDay = byDate && byWeekday
			}
			return onDay && months.has(int(wall.Month())) && hours.has(wall.Hour()) && minutes.has(wall.Minute())
		}
		wildcard := hours.starred() || len(slices.Compact(slices.Sorted(slices.Values(hours.values)))) == 24
		_, oldOffset := change.Add(-time.Second).Zone()
		_, newOffset := change.Zone()
		shift, oldZone := time.Duration(newOffset-oldOffset)*time.Second, time.FixedZone("", oldOffset)

		after := change.Add(-30*time.Hour - time.Duration(rapid.IntRange(1, 59).Draw(t, "seconds"))*time.Second)
		next := s.Next(after)
		for at := change.Add(-30 * time.Hour); at.Before(change.Add(30 * time.Hour)); at = at.Add(time.Minute) {
			due := matches(at)
			if since := at.Sub(change); !wildcard && since >= 0 && since < shift.Abs() {
				// A skipped time runs by the old clocks, and a repeated one has run already.
				due = shift > 0 && (due || matches(at.In(oldZone)))
			}
			if due != next.Equal(at) {
				t.Fatalf("at %s the walk says %t, and Next gave %s", at, due, next)
			}
			if due || at.Sub(change).Abs() < 2*time.Hour {
				next = s.Next(at)
			}
		}
	})
}
