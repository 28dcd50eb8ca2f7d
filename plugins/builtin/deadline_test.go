package builtin_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
)

// A deadlineCase gives the time in UTC, "never", or the text of the error.
type deadlineCase struct {
	config string
	values values
	want   string
}

// monday is when the token parked, unless a case says otherwise.
const monday = "2027-01-04T10:00:00Z"

func checkDeadlines(t *testing.T, name string, cases []deadlineCase) {
	t.Helper()
	for _, c := range cases {
		given := values{"call.parked_at": monday, "system.started_at": "2027-01-01T00:00:00Z"}
		maps.Copy(given, c.values)
		answer := configure(t, abi.KindDeadline, name, c.config).Call(given)
		got := answer.Error + strings.NewReplacer(`"`, "", "null", "never").Replace(string(answer.At))
		assert.Contains(t, got, c.want, c)
	}
}

func fired(times int, last string) values {
	return values{"call.parked_at": "2027-01-31T12:00:00Z", "call.fired": times, "call.fired_at": last}
}

func parked(at string) values { return values{"call.parked_at": at} }

func TestRelative(t *testing.T) {
	checkDeadlines(t, "relative", []deadlineCase{
		{`{"duration": 1.5}`, nil, "2027-01-04T10:00:01.5Z"},
		{`{"duration": "90m", "anchor": "instance"}`, nil, "2027-01-01T01:30:00Z"},
		{`{"duration": "60", "anchor": "node"}`, values{"call.first_arrival_at": "2027-01-02T00:00:00Z"}, "2027-01-02T00:01:00Z"},
		{`{"duration": "P{{ n }}D"}`, values{"n": 2}, "2027-01-06T10:00:00Z"},
		{`{"duration": "P1D"}`, values{"call.parked_at": "2027-03-27T11:00:00Z", "system.timezone": "Europe/Berlin"}, "2027-03-28T10:00:00Z"},
		{`{"duration": "P1M"}`, fired(1, "2027-02-28T12:00:00Z"), "2027-03-31T12:00:00Z"},
		{`{"duration": "P1M"}`, fired(3, "2027-04-30T12:00:00Z"), "2027-05-31T12:00:00Z"},
		{`{"duration": "P1M"}`, fired(1, "2027-03-02T08:00:00Z"), "2027-04-02T08:00:00Z"},
		{`{"duration": 0}`, nil, monday},
		{`{"duration": 0}`, fired(1, monday), "never"},
		{`{"duration": "{{ d }}"}`, nil, "duration: d is not set"},
		{`{"duration": "{{ d }}"}`, values{"d": "soonish"}, `duration: "soonish" is not a duration`},
		{`{"duration": "{{ d }}"}`, values{"d": -1}, `"-1" is negative`},
	})
	refuses(t, abi.KindDeadline, "relative", map[string]string{
		`{"duration": "-P1D"}`: "is negative", `{"duration": "2d"}`: `"2d" is not a duration`,
		`{"duration": true}`: "true is not a duration", `{"duration": "{{ secret.D }}"}`: "secret.D cannot be used here",
	})
}

func TestAbsolute(t *testing.T) {
	due := func(v any) values { return values{"due": v, "system.timezone": "Europe/Berlin"} }
	const config = `{"until": "{{ due }}"}`
	checkDeadlines(t, "absolute", []deadlineCase{
		{`{"until": "2027-01-07T10:00:00+01:00", "offset": "-P1D"}`, nil, "2027-01-06T09:00:00Z"},
		{`{"until": "2027-03-28T10:00:00Z", "offset": "-P1D"}`, due(nil), "2027-03-27T11:00:00Z"},
		{config, due("2027-01-07"), "2027-01-06T23:00:00Z"},
		{config, due("2027-03-28 02:30"), "2027-03-28T01:30:00Z"},
		{config, due("2027-10-31T02:30:00.5"), "2027-10-31T00:30:00.5Z"},
		{config, due("soonish"), `until: "soonish" is not a time`},
		{config, due("0001-01-01T00:00:00Z"), "is not a time"},
		{config, fired(1, monday), "never"},
		{`{"until": "9999-12-31", "offset": "P1D"}`, nil, "the year 10000"},
	})
	refuses(t, abi.KindDeadline, "absolute", map[string]string{
		`{"until": "2027-02-30"}`: "is not a time", `{"until": "2027-02-03", "offset": "x"}`: `offset: "x" is not`,
	})
}

func TestBusiness(t *testing.T) {
	const friday, saturday = "2027-01-08T15:00:00Z", "2027-01-09T12:00:00Z"
	const always = `"days": "mon-sun", "hours": "00:00-24:00", "timezone": "Europe/Berlin"}`
	checkDeadlines(t, "business", []deadlineCase{
		{`{"duration": "P2D"}`, parked(friday), "2027-01-12T15:00:00Z"},
		{`{"duration": "PT2H"}`, parked(friday), "2027-01-08T17:00:00Z"},
		{`{"duration": "P1DT3H"}`, parked(friday), "2027-01-12T10:00:00Z"},
		{`{"duration": "P1D"}`, parked(saturday), "2027-01-11T17:00:00Z"},
		{`{"duration": 0}`, parked(saturday), "2027-01-11T09:00:00Z"},
		{`{"duration": "1h", "anchor": "instance", "holidays": ["01-01", "2027-01-04"]}`, nil, "2027-01-05T10:00:00Z"},
		{`{"duration": "3h", "hours": ["8:00-12:00", "13:00-16:00"]}`, nil, "2027-01-04T14:00:00Z"},
		{`{"duration": "1h", "days": ["sun", "Wednesday"], "timezone": "Asia/Tokyo"}`, nil, "2027-01-06T01:00:00Z"},
		{`{"duration": "4h"}`, fired(1, friday), "2027-01-11T11:00:00Z"},
		{`{"duration": "P1D", ` + always, parked("2027-03-27T11:00:00Z"), "2027-03-28T10:00:00Z"},
		{`{"duration": "24h", ` + always, parked("2027-03-27T11:00:00Z"), "2027-03-28T11:00:00Z"},
		{`{"duration": "1h", "holidays": "{{ global.off }}"}`, values{"global.off": []string{"01-04"}}, "2027-01-05T10:00:00Z"},
		{`{"duration": "1h", "holidays": "{{ off }}"}`, values{"off": []string{"easter"}}, `holidays: "easter" is not a date`},
		{`{"duration": "P9000D"}`, nil, "within 10 years"},
	})
	refuses(t, abi.KindDeadline, "business", map[string]string{
		`{"duration": "P1W"}`: "not working time", `{"duration": "P1M"}`: "not working time",
		`{"duration": 1, "days": []}`: "must be a working day", `{"duration": 1, "days": ["mo"]}`: `days: "mo" is not`,
		`{"duration": 1, "hours": []}`: "must be working hours", `{"duration": 1, "hours": "9-5"}`: "not a range of hours",
		`{"duration": 1, "hours": "22:00-06:00"}`: "write a night as", `{"duration": 1, "hours": "09:00-13:00, 12:00-14:00"}`: "in order",
		`{"duration": 1, "holidays": "12-25"}`: "not a list", `{"duration": 1, "timezone": "Local"}`: "not a time zone",
	})
}

func TestBusinessAgreesWithAWalkThroughTheMinutes(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	p := configure(t, abi.KindDeadline, "business", `{"duration": "{{ n }}m", "days": "thu-sun",
		"hours": "00:00-06:00, 22:00-24:00", "holidays": ["03-26"], "timezone": "Europe/Berlin"}`)
	rapid.Check(t, func(t *rapid.T) {
		month := rapid.SampledFrom([]time.Month{time.March, time.October}).Draw(t, "month")
		from := time.Date(2027, month, rapid.IntRange(24, 31).Draw(t, "day"), 0, rapid.IntRange(0, 1439).Draw(t, "minute"), 0, 0, time.UTC)
		n, at := rapid.IntRange(1, 2000).Draw(t, "n"), from.In(berlin)
		for left := n; left > 0; at = at.Add(time.Minute) {
			if (at.Weekday() >= time.Thursday || at.Weekday() == time.Sunday) && (at.Hour() < 6 || at.Hour() >= 22) && at.Format("01-02") != "03-26" {
				left--
			}
		}
		assert.Equal(t, at.UTC(), p.At(values{"n": n, "call.parked_at": from}))
	})
}

func TestCron(t *testing.T) {
	checkDeadlines(t, "cron", []deadlineCase{
		{`{"cron": "0 10 * * *"}`, nil, "2027-01-05T10:00:00Z"},
		{`{"cron": "@daily"}`, values{"system.timezone": "Europe/Berlin"}, "2027-01-04T23:00:00Z"},
		{`{"cron": "@daily", "timezone": "Asia/Tokyo"}`, fired(1, "2027-02-01T15:00:00Z"), "2027-02-02T15:00:00Z"},
		{`{"cron": "{{ c }}"}`, values{"c": "often"}, `cron: "often" is not a schedule`},
	})
	refuses(t, abi.KindDeadline, "cron", map[string]string{
		`{"cron": "0 0 31 2 *"}`: "can never match", `{"cron": "@daily", "timezone": "Berlin"}`: `"Berlin" is not a time zone`,
	})
}
