package cron

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Set is the values that a field matches.
type Set uint64

// Has reports whether n is one of them.
func (s Set) Has(n int) bool { return s&(1<<n) != 0 }

// field is the grammar of one field of an expression.
type field struct {
	title       string
	least, most int
	names       []string // in full, from least on
}

var (
	minuteField  = field{"a minute", 0, 59, nil}
	hourField    = field{"an hour", 0, 23, nil}
	dayField     = field{"a day of the month", 1, 31, nil}
	monthField   = field{"a month", 1, 12, strings.Fields("january february march april may june july august september october november december")}
	weekdayField = field{"a day of the week", 0, 7, strings.Fields("sunday monday tuesday wednesday thursday friday saturday")}
)

// ParseWeekdays reads the last field of an expression, such as "mon-fri,sun".
// In the result Sunday is 0, as in package time.
func ParseWeekdays(text string) (Set, error) {
	set, err := weekdayField.parse(text)
	return set&^(1<<7) | set>>7, err
}

func (f field) parse(text string) (set Set, err error) {
	for item := range strings.SplitSeq(text, ",") {
		span, stepText, stepped := strings.Cut(item, "/")
		step := uint64(1)
		if stepped {
			if step, err = strconv.ParseUint(stepText, 10, 8); err != nil || step == 0 || int(step) > f.most {
				return 0, fmt.Errorf("%q has a step that is not from 1 to %d", item, f.most)
			}
		}
		from, to, err := f.span(span, stepped)
		if err != nil {
			return 0, err
		}
		for n := from; n <= to; n += int(step) {
			set |= 1 << n
		}
	}
	return set, nil
}

// span reads *, a range or a value. A value with a step runs to the field's end.
func (f field) span(text string, stepped bool) (from, to int, err error) {
	if text == "*" {
		return f.least, f.most, nil
	}
	first, last, ranged := strings.Cut(text, "-")
	if from, err = f.value(first); err != nil {
		return 0, 0, err
	}
	switch {
	case !ranged && stepped:
		return from, f.most, nil
	case !ranged:
		return from, from, nil
	}
	if to, err = f.value(last); err != nil {
		return 0, 0, err
	}
	if f.title == weekdayField.title && to == 0 && from > 0 {
		to = f.most // Sunday is both ends of the week
	}
	if to < from {
		return 0, 0, fmt.Errorf("%q runs backwards: write it as two ranges", text)
	}
	return from, to, nil
}

func (f field) value(text string) (int, error) {
	lower := strings.ToLower(text)
	if i := slices.IndexFunc(f.names, func(name string) bool { return lower == name || lower == name[:3] }); i >= 0 {
		return f.least + i, nil
	}
	if n, err := strconv.ParseUint(text, 10, 8); err == nil && int(n) >= f.least && int(n) <= f.most {
		return int(n), nil
	}
	names := ""
	if f.names != nil {
		names = ", or a name such as " + f.names[1][:3]
	}
	return 0, fmt.Errorf("%q is not %s: write %d to %d%s", text, f.title, f.least, f.most, names)
}
