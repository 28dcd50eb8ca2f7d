package kernel

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/internal/value"
)

func encode(events ...Event) []byte {
	var c codec
	for i := range events {
		c.event(&events[i])
	}
	return c.data
}

func decode(record []byte) (events []Event, err error) {
	err = Decode(record, func(e *Event) { events = append(events, *e) })
	return events, err
}

// fill draws every field, so one that the codec does not know fails the round
// trip. Values often repeat or are zero, since those are stored in other ways.
func fill(t *rapid.T, v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.Slice:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			fill(t, v.Index(v.Len()-1))
		}
	case reflect.String:
		v.SetString(rapid.OneOf(rapid.SampledFrom([]string{"", "a", "\x00\xff"}), rapid.String()).Draw(t, "text"))
	case reflect.Int, reflect.Int64:
		v.SetInt(rapid.Int64Range(0, math.MaxInt32).Draw(t, "index"))
	default:
		v.SetUint(rapid.OneOf(rapid.Uint64Max(1), rapid.Uint64()).Draw(t, "number"))
	}
}

func TestEventsComeBackAsTheyWereWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events := make([]Event, rapid.IntRange(1, 6).Draw(t, "events"))
		for i := range events {
			fill(t, reflect.ValueOf(&events[i]).Elem())
			events[i].Kind = EventKind(rapid.IntRange(1, len(eventNames)-1).Draw(t, "kind"))
		}
		decoded, err := decode(encode(events...))
		require.NoError(t, err)
		require.Equal(t, events, decoded)
	})
}

var fullEvent = Event{
	Kind: EventLeft, Token: 300, Node: "a", Made: 1, Round: 2, Pass: 3, Incident: 4, Flags: OpensPass, Phase: Leaving, Seed: 5,
	Name: "b", Value: "6", Outcome: "a", Message: "c", Plugin: "d", Cause: "e", Branch: "f",
	Flows: []int{0, 1}, Targets: []string{"g", "g"}, Seen: []value.Member{{Name: "h"}},
}

func TestTheStoredFormIsFixed(t *testing.T) {
	const stored = "\x0d\x01\xac\x02\x02\x02a\x03\x01\x04\x02\x05\x03\x06\x04\x07\x04\x08\x05\x09\x05" +
		"\x0a\x02b\x0b\x026\x0c\x01\x0d\x02c\x0e\x02d\x0f\x02e\x10\x02f\x11\x02\x00\x01\x12\x02\x02g\x0f\x13\x01\x02h\x00\x00"
	assert.Equal(t, []byte(stored), encode(fullEvent))
}

func TestADamagedRecordIsAnError(t *testing.T) {
	damaged := map[string]string{
		"kind zero":            "\x00\x00",
		"an unknown kind":      "\x7f\x00",
		"a kind that wraps":    "\x81\x02\x00",
		"an unknown tag":       "\x01\x63\x01\x00",
		"tags out of order":    "\x01\x04\x01\x03\x01\x00",
		"an unknown text":      "\x01\x02\x01\x00",
		"a negative flow":      "\x0d\x11\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00",
		"a list of 2^62 items": "\x0d\x11\x80\x80\x80\x80\x80\x80\x80\x80\x40\x00",
	}
	for name, record := range damaged {
		_, err := decode([]byte(record))
		assert.ErrorContains(t, err, "damaged", name)
	}
	whole := encode(fullEvent)
	for size := 1; size < len(whole); size++ {
		_, err := decode(whole[:size])
		assert.ErrorContains(t, err, "damaged", "cut to %d bytes", size)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(fullEvent, Event{Kind: EventEnded, Token: 300, Node: "a"}, Event{Kind: EventConcluded}))
	f.Fuzz(func(t *testing.T, record []byte) {
		events, err := decode(record)
		if err != nil {
			require.ErrorContains(t, err, "damaged")
			return
		}
		again, err := decode(encode(events...))
		require.NoError(t, err)
		require.Len(t, again, len(events))
		require.Equal(t, encode(events...), encode(again...))
	})
}
