package builtin_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
)

// writes takes names and JSON in turn.
func writes(pairs ...string) map[string]json.RawMessage {
	set := map[string]json.RawMessage{}
	for i := 0; i < len(pairs); i += 2 {
		set[pairs[i]] = json.RawMessage(pairs[i+1])
	}
	return set
}

func TestStartAndPassthrough(t *testing.T) {
	for _, name := range []string{"start", "passthrough"} {
		p := configure(t, abi.KindTask, name, `{}`)
		assert.Equal(t, abi.Setup{Pure: true}, p.Setup)
		assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, p.Call(nil))
	}
}

func TestEnd(t *testing.T) {
	p := configure(t, abi.KindTask, "end", `{}`)
	assert.Equal(t, abi.Answer{Do: abi.DoEnd, Outcome: "paid"}, p.Call(values{"call.node": "paid"}))

	p = configure(t, abi.KindTask, "end", `{"outcome": "aborted", "terminate": true, "fail": true}`)
	assert.Equal(t, abi.Setup{Pure: true, Ends: true}, p.Setup)
	assert.Equal(t, abi.Answer{Do: abi.DoEnd, Outcome: "aborted", Terminate: true, Fail: true}, p.Call(nil))
}

func TestVariables(t *testing.T) {
	p := configure(t, abi.KindTask, "variables", `{
		"set": {"a": "b", "b": "a + 1", "rate": 0.10, "on": true},
		"values": {"text": "a + 1", "none": null, "list": [1e400]},
		"completion_scope": "token"}`)
	assert.Equal(t, abi.Answer{
		Do: abi.DoAdvance, Scope: abi.ScopeToken,
		Set: writes("a", `"x"`, "b", "2", "rate", "0.10", "on", "true", "text", `"a + 1"`, "none", "null", "list", "[1e400]"),
	}, p.Call(values{"a": 1, "b": "x"}))
	assert.Equal(t, abi.Answer{Error: "set.b: a is not set, in `a + 1`"}, p.Call(values{"b": "x"}))

	assert.Equal(t, abi.Answer{Do: abi.DoAdvance}, configure(t, abi.KindTask, "variables", `{}`).Call(nil))
}

func TestVariablesRefuses(t *testing.T) {
	refuses(t, abi.KindTask, "variables", map[string]string{
		`{"set": {"a": null}}`:                  "set.a: null is not an expression: put it under values",
		`{"set": {"a": [1]}}`:                   "set.a: [1] is not an expression: put it under values",
		`{"set": {"a": {}}}`:                    "set.a: {} is not an expression",
		`{"set": {"a": ""}}`:                    "set.a: an expression cannot be empty",
		`{"set": {"a": "2027-11-14"}}`:          "set.a: 2027-11-14 reads as a date",
		`{"set": {"system": 1}}`:                `"system" is reserved`,
		`{"values": {"__x": 1}}`:                `"__x" is reserved`,
		`{"values": {"": 1}}`:                   "cannot be empty",
		`{"set": {"a.b": 1}}`:                   `"a.b" has a dot`,
		`{"set": {"a": 1}, "values": {"a": 1}}`: `"a" is in both set and values`,
		`{"completion_scope": "branch"}`:        "not one of instance, token",
	})
}

func TestWait(t *testing.T) {
	p := configure(t, abi.KindTask, "wait", `{"payload_variable": "answer", "completion_scope": "token"}`)
	assert.Equal(t, abi.Answer{Do: abi.DoPark}, p.Call(values{"call.event": "enter"}))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Outcome: "ok", Set: writes("answer", "0.10")},
		p.Call(values{"call.event": "wake", "call.outcome": "ok", "call.payload": raw("0.10")}))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Outcome: "ok", Set: writes("answer", `"ok"`)},
		p.Call(values{"call.event": "wake", "call.outcome": "ok"}))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Unset: []string{"answer"}},
		p.Call(values{"call.event": "wake"}))

	p = configure(t, abi.KindTask, "wait", `{}`)
	assert.NotContains(t, p.Setup.Reads, abi.Path{"call", "payload"})
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Outcome: "ok"}, p.Call(values{"call.event": "wake", "call.outcome": "ok"}))

	refuses(t, abi.KindTask, "wait", map[string]string{`{"payload_variable": "error"}`: `payload_variable: "error" is reserved`})
}
