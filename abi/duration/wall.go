package duration

import "time"

// Wall returns what the clocks of t's zone show at t, as a time in UTC, on
// which the calendar can be counted with no change of the clocks.
func Wall(t time.Time) time.Time { return t.UTC().Add(offset(t, t.Location())) }

// Resolve returns the instant at which the clocks of zone show wall. A time
// that they show twice is the first. One that they skip is moved on by the
// length of the gap, so 02:30 becomes 03:30. These are the rules of RFC 5545,
// where time.Date promises none.
func Resolve(wall time.Time, zone *time.Location) time.Time {
	first, _, _ := Occurrences(wall, zone)
	return first
}

// Occurrences returns the first and the last instant at which the clocks of
// zone show wall. If they skip it, both are what Resolve gives.
func Occurrences(wall time.Time, zone *time.Location) (first, last time.Time, skipped bool) {
	before, after := Offsets(wall, zone)
	first, last = wall.Add(-before).In(zone), wall.Add(-after).In(zone)
	switch {
	case before == after:
	case offset(last, zone) != after:
		return first, first, offset(first, zone) != before
	case offset(first, zone) != before:
		first = last
	}
	return first, last, false
}

// Offsets returns how far zone is ahead of UTC a day before t and a day after.
// They differ only around a change of the clocks.
func Offsets(t time.Time, zone *time.Location) (before, after time.Duration) {
	return offset(t.Add(-day), zone), offset(t.Add(day), zone)
}

func offset(t time.Time, zone *time.Location) time.Duration {
	_, seconds := t.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}
