package duration_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi/duration"
)

func mustParse(t require.TestingT, text string) duration.Duration {
	d, err := duration.Parse(text)
	require.NoError(t, err)
	return d
}

func TestEachUnitCountsForItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.SliceOfN(rapid.IntRange(0, 200), 7, 7).Draw(t, "amounts")
		text := fmt.Sprintf("P%dY%dM%dW%dDT%dH%dM%dS", n[0], n[1], n[2], n[3], n[4], n[5], n[6])
		expected := duration.Duration{Months: 12*n[0] + n[1], Days: 7*n[2] + n[3], Clock: time.Duration(3600*n[4]+60*n[5]+n[6]) * time.Second}
		require.Equal(t, expected, mustParse(t, text))
		require.Equal(t, expected.Times(-1), mustParse(t, "-"+text))
		require.Equal(t, expected != duration.Duration{}, mustParse(t, "-"+text).Negative())
	})
}

func TestTheThreeFormsAgree(t *testing.T) {
	const longest = 250 * 365 * 24 * 3600
	rapid.Check(t, func(t *rapid.T) {
		seconds := rapid.Int64Range(0, longest).Draw(t, "seconds")
		for _, seconds := range []int64{seconds, longest - seconds} {
			expected := duration.Duration{Clock: time.Duration(seconds) * time.Second}
			for _, text := range []string{strconv.FormatInt(seconds, 10), fmt.Sprintf("PT%dS", seconds), expected.Clock.String()} {
				require.Equal(t, expected, mustParse(t, text), text)
			}
		}
	})
	for _, text := range []string{"PT1.5H", "PT1,5H", "90m", "5400.0"} {
		assert.Equal(t, duration.Duration{Clock: 90 * time.Minute}, mustParse(t, text), text)
	}
}

func TestWhatIsNoDurationIsRefused(t *testing.T) {
	for cause, texts := range map[string][]string{
		"write it as ISO 8601": {"", "P", "PT", "P1DT", "P1H", "PT1D", "P1D1Y", "P1D1D", "P-1D", "--P1D", "P1e2D", "2d", "p2d", "NaN", "1e3"},
		"must be whole":        {"P1.5D", "P0.5Y"},
		"limit of 250 years":   {"P251Y", "P99999999999999999999D", "PT2200000H", "2200000h", "-2200000h", "9999999999"},
	} {
		for _, text := range texts {
			_, err := duration.Parse(text)
			assert.ErrorContains(t, err, cause, text)
		}
	}
}

func TestDaysAndMonthsFollowTheCalendar(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	for _, c := range []struct{ from, span, to string }{
		{"2027-01-31 09:00:00", "P1M", "2027-02-28 09:00:00"},
		{"2028-01-31 09:00:00", "P1M1D", "2028-03-01 09:00:00"},
		{"2028-02-29 09:00:00", "P1Y", "2029-02-28 09:00:00"},
		{"2027-03-31 09:00:00", "-P1M", "2027-02-28 09:00:00"},
		{"2027-03-27 09:00:00", "P1D", "2027-03-28 09:00:00"},
		{"2027-03-27 09:00:00", "PT24H", "2027-03-28 10:00:00"},
	} {
		from, err := time.ParseInLocation(time.DateTime, c.from, berlin)
		require.NoError(t, err)
		assert.Equal(t, c.to, mustParse(t, c.span).After(from).Format(time.DateTime), c)
	}
}
