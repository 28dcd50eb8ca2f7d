package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/builtin"
	"github.com/braid-engine/braid/sdk"
)

// on returns the values of a call with that event, from names and values in turn.
func on(event abi.Event, pairs ...any) values {
	v := values{"call.event": event}
	for i := 0; i < len(pairs); i += 2 {
		v[pairs[i].(string)] = pairs[i+1]
	}
	return v
}

func TestWaitForAMessage(t *testing.T) {
	parks := func(key string) abi.Answer {
		return abi.Answer{Do: abi.DoPark, Signal: true, Message: &abi.Message{Name: "paid", Key: key}}
	}
	p := configure(t, abi.KindTask, "wait", `{"message": "paid"}`)
	assert.Equal(t, parks("o-1"), p.Call(on(abi.EventEnter, "system.correlation_key", "o-1")))
	assert.Equal(t, parks(""), p.Call(on(abi.EventEnter)))

	p = configure(t, abi.KindTask, "wait", `{"message": "paid", "key": "o-{{ id }}"}`)
	assert.Equal(t, parks("o-2"), p.Call(on(abi.EventEnter, "id", 2)))
	assert.Equal(t, "key: id is not set", p.Call(on(abi.EventEnter)).Error)
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(on(abi.EventWake)))

	refuses(t, abi.KindTask, "wait", map[string]string{`{"key": "k"}`: "give message too"})
}

func TestAnInterruptedWaitWritesItsPayload(t *testing.T) {
	p := configure(t, abi.KindTask, "wait", `{"payload_variable": "reply"}`)
	assert.Equal(t, []abi.Event{abi.EventInterrupted}, p.Setup.Events)
	assert.Equal(t, writes("reply", `"__timeout__"`), p.Call(on(abi.EventInterrupted, "call.payload", abi.TimeoutMarker)).Set)
	for _, path := range p.Setup.Reads {
		assert.Equal(t, abi.TierCall, path[0], "a plain wait is cached")
	}
}

func TestSleep(t *testing.T) {
	const config = `{"until":"{{ due }}","offset":-1.50}`
	p := configure(t, abi.KindTask, "sleep", config)
	assert.Equal(t, config, string(p.Setup.Deadline))
	assert.Equal(t, abi.Answer{Do: abi.DoPark, Until: monday}, p.Call(on(abi.EventEnter, "call.deadline", monday)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(on(abi.EventEnter)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(on(abi.EventWake, "call.deadline", monday)))
}

func TestTimeoutJoin(t *testing.T) {
	p := configure(t, abi.KindJoin, "timeout", `{"after": "PT1H", "remaining": "ignore"}`)
	assert.JSONEq(t, `{"after": "PT1H", "anchor": "node"}`, string(p.Setup.Deadline))
	assert.Equal(t, abi.Answer{Do: abi.DoWait, Remaining: abi.RemainingIgnore, Until: monday}, p.Call(on(abi.EventArrived, "call.awaited", 2, "call.deadline", monday)))
	assert.Equal(t, abi.Answer{Do: abi.DoWait, Remaining: abi.RemainingIgnore}, p.Call(on(abi.EventArrived, "call.awaited", 1)))
	assert.Equal(t, abi.Answer{Do: abi.DoFire}, p.Call(on(abi.EventLost, "call.awaited", 0)))
	assert.Equal(t, abi.Answer{Do: abi.DoFire, Outcome: "partial", Remaining: abi.RemainingIgnore}, p.Call(on(abi.EventDeadline, "call.awaited", 1)))
}

func TestJob(t *testing.T) {
	payload := raw(`{"a": 0.10, "b": null}`)
	p := configure(t, abi.KindTask, "job", `{"topic": "pay"}`)
	assert.Equal(t, abi.Answer{Do: abi.DoPark, Job: &abi.Job{Topic: "pay"}}, p.Call(on(abi.EventEnter)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Set: writes("a", "0.10", "b", "null")}, p.Call(on(abi.EventWake, "call.payload", payload)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Outcome: "declined", Strict: true}, p.Call(on(abi.EventWake, "call.outcome", "declined")))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(on(abi.EventWake, "call.payload", nil)))
	assert.Equal(t, "call.payload is 1, not a map of variables", p.Call(on(abi.EventWake, "call.payload", 1)).Error)

	p = configure(t, abi.KindTask, "job", `{"topic": "pay", "input": ["x", "error"], "parameters": ["{{ n }}"], "output": ["a", "c"], "completion_scope": "token"}`)
	assert.Equal(t, &abi.Job{Topic: "pay", Input: []string{"x", "error"}, Parameters: []byte("[1]")}, p.Call(on(abi.EventEnter, "n", 1)).Job)
	assert.Equal(t, "parameters: n is not set", p.Call(on(abi.EventEnter)).Error)
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Set: writes("a", "0.10")}, p.Call(on(abi.EventWake, "call.payload", payload)))

	p = configure(t, abi.KindTask, "job", `{"topic": "pay", "input": [], "output": []}`)
	assert.Equal(t, []string{}, p.Call(on(abi.EventEnter)).Job.Input)
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(on(abi.EventWake, "call.payload", payload)))

	refuses(t, abi.KindTask, "job", map[string]string{
		`{}`: "topic is required", `{"topic": "braid.x"}`: "is reserved",
		`{"topic": "t", "input": ["a.b"]}`: `input: "a.b" has a dot`, `{"topic": "t", "output": ["error"]}`: `output: "error" is reserved`,
	})
}

func TestAJobMakesNoGarbage(t *testing.T) {
	for _, config := range []string{`{"topic": "t"}`, `{"topic": "t", "input": ["n"], "output": ["n"], "parameters": {"n": "{{ n }}"}}`} {
		guest := sdk.NewGuest(builtin.Module)
		guest.Configure(0, []byte(`{"kind": "task", "name": "job", "config": `+config+`}`))
		for _, event := range []abi.Event{abi.EventEnter, abi.EventWake} {
			request, err := configure(t, abi.KindTask, "job", config).Request(on(event, "n", 1, "call.payload", raw(`{"n": 2}`)))
			require.NoError(t, err)
			require.NotContains(t, string(guest.Call(0, request)), "error")
			assert.Zero(t, testing.AllocsPerRun(10, func() { guest.Call(0, request) }), config)
		}
	}
}
