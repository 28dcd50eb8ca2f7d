package duration_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi/duration"
	_ "github.com/braid-engine/braid/internal/seeded"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]duration.Duration{
		"P1Y2M": {Months: 14}, "-P1W1D": {Days: -8}, "P1DT1.5H": {Days: 1, Clock: 90 * time.Minute},
		"90m": {Clock: 90 * time.Minute}, "0.5": {Clock: time.Second / 2}, "0": {},
	} {
		got, err := duration.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "P", "P1DT", "P1H", "P1.5D", "P251Y", "2d", "NaN"} {
		_, err := duration.Parse(text)
		assert.ErrorContains(t, err, strconv.Quote(text)+" is not a duration")
	}
}

func TestAfterFollowsTheCalendar(t *testing.T) {
	for _, c := range []struct{ zone, from, span, want string }{
		{"UTC", "2027-01-31T12:00:00Z", "P1M", "2027-02-28T12:00:00Z"},
		{"Europe/Berlin", "2027-03-27T12:00:00+01:00", "P1D", "2027-03-28T12:00:00+02:00"},
		{"Europe/Berlin", "2027-03-27T12:00:00+01:00", "PT24H", "2027-03-28T13:00:00+02:00"},
		{"Europe/Berlin", "2027-03-27T02:30:00+01:00", "P1D", "2027-03-28T03:30:00+02:00"},
		{"Europe/Berlin", "2027-10-30T02:30:00+02:00", "P1D", "2027-10-31T02:30:00+02:00"},
		{"America/New_York", "2027-03-13T02:30:00-05:00", "P1D", "2027-03-14T03:30:00-04:00"},
		{"America/New_York", "2027-11-06T01:30:00-04:00", "P1D", "2027-11-07T01:30:00-04:00"},
		{"Pacific/Apia", "2011-12-29T12:00:00-10:00", "P1D", "2011-12-31T12:00:00+14:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		require.NoError(t, err)
		from, err := time.Parse(time.RFC3339, c.from)
		require.NoError(t, err)
		d, err := duration.Parse(c.span)
		require.NoError(t, err)
		assert.Equal(t, c.want, d.After(from.In(zone)).Format(time.RFC3339), c)
	}
}

func TestAnInstantIsAnOccurrenceOfItsWallTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone, err := time.LoadLocation(rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"}).Draw(t, "zone"))
		require.NoError(t, err)
		_, change := time.Date(2027, time.Month(rapid.IntRange(1, 7).Draw(t, "month")), 1, 0, 0, 0, 0, zone).ZoneBounds()
		at := change.Add(time.Duration(rapid.IntRange(-150, 150).Draw(t, "minutes")) * time.Minute)
		first, last, skipped := duration.Occurrences(duration.Wall(at), zone)
		assert.False(t, skipped || first.After(last))
		assert.True(t, at.Equal(first) || at.Equal(last))
		assert.Equal(t, first.Format(time.DateTime), last.Format(time.DateTime))
	})
}
