package kernel

import (
	"cmp"
	"container/heap"
	"fmt"
	"time"

	"github.com/braid-engine/braid/internal/value"
)

// instant is a time in microseconds since 1970, or never.
type instant int64

const never instant = 0

// instantOf treats all times up to 1970 alike: they have passed.
func instantOf(t time.Time) instant {
	if t.IsZero() {
		return never
	}
	return instant(max(t.UnixMicro(), 1))
}

// Time is the zero time for never.
func (i instant) Time() time.Time {
	if i == never {
		return time.Time{}
	}
	return time.UnixMicro(int64(i)).UTC()
}

func (i instant) String() string { return i.Time().Format(time.RFC3339Nano) }

func (i instant) json() value.JSON {
	if i == never {
		return value.Unset
	}
	return value.Text(i.String())
}

// parseInstant reads a time in RFC 3339, or null for never.
func parseInstant(v value.JSON) (instant, error) {
	if v == value.Null {
		return never, nil
	}
	t, err := time.Parse(time.RFC3339, v.Text())
	if err != nil {
		return never, fmt.Errorf("%s is not a time in RFC 3339", v.Brief())
	}
	return max(instantOf(t), 1), nil
}

// alarm is a time at which the instance has something to do: for a token, or else for a tally.
type alarm struct {
	at    instant
	token *Token
	tally *tally
	// owner and slot order alarms that are due together. A token's timers have slots from 1.
	owner uint64
	slot  int
	index int // in its lane's heap, while it is set
}

// The slots of a token's own alarms, which ring before its timers.
const (
	waitSlot = -1
	loopSlot = 0
)

// alarms is a heap, the earliest first.
type alarms []*alarm

func (h alarms) Len() int { return len(h) }

func (h alarms) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].at, h[j].at), cmp.Compare(h[i].owner, h[j].owner), h[i].slot-h[j].slot) < 0
}

func (h alarms) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *alarms) Push(a any) {
	a.(*alarm).index = len(*h)
	*h = append(*h, a.(*alarm))
}

func (h *alarms) Pop() any {
	last := len(*h) - 1
	a := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return a
}

// setAlarm sets, moves or with never clears an alarm of something in a frame.
func (in *Instance) setAlarm(a *alarm, f *frame, at instant) {
	h := &in.lanes[f.lane].alarms
	if a.at != never {
		heap.Remove(h, a.index)
	}
	if a.at = at; at != never {
		heap.Push(h, a)
	}
}

// NextAlarm is when the instance next has something to do by itself. It is zero
// if there is no such time, or if what is due is frozen.
func (in *Instance) NextAlarm() time.Time {
	if h := in.running().alarms; len(h) > 0 {
		return h[0].at.Time()
	}
	return time.Time{}
}

// due returns the alarm that is to ring now, or nil.
func (in *Instance) due(now instant) *alarm {
	if h := in.running().alarms; len(h) > 0 && h[0].at <= now {
		return h[0]
	}
	return nil
}
