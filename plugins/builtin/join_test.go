package builtin_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
)

func TestImmediateMatchingAndWaitAll(t *testing.T) {
	p := configure(t, abi.KindJoin, "immediate", `{}`)
	assert.Equal(t, abi.Setup{Pure: true, Uncounted: true}, p.Setup)
	assert.Equal(t, abi.Answer{Do: abi.DoFire}, p.Call(nil))

	p = configure(t, abi.KindJoin, "matching", `{}`)
	assert.Equal(t, abi.DoWait, p.Call(values{"call.awaited": 1}).Do)
	assert.Equal(t, abi.DoFire, p.Call(values{"call.awaited": 0, "call.flows_missing": 1}).Do)

	p = configure(t, abi.KindJoin, "wait_all", `{}`)
	assert.Equal(t, abi.DoWait, p.Call(values{"call.awaited": 1, "call.flows_missing": 0}).Do)
	assert.Equal(t, abi.DoWait, p.Call(values{"call.awaited": 1, "call.flows_missing": 2}).Do)
	assert.Equal(t, abi.DoFire, p.Call(values{"call.awaited": 0, "call.flows_missing": 0}).Do)
	assert.Equal(t, abi.Answer{Do: abi.DoStuck, Why: "no token is left for 2 of the incoming flows"},
		p.Call(values{"call.awaited": 0, "call.flows_missing": 2}))
}

func TestThreshold(t *testing.T) {
	p := configure(t, abi.KindJoin, "threshold", `{"count": 3, "remaining": "ignore"}`)
	call := func(arrived, awaited int, mayGrow bool) abi.Answer {
		return p.Call(values{"call.arrived": arrived, "call.awaited": awaited, "call.may_grow": mayGrow})
	}
	assert.Equal(t, abi.Answer{Do: abi.DoWait, Remaining: abi.RemainingIgnore}, call(2, 1, false))
	assert.Equal(t, abi.Answer{Do: abi.DoWait, Remaining: abi.RemainingIgnore}, call(1, 1, true))
	assert.Equal(t, abi.Answer{Do: abi.DoFire, Remaining: abi.RemainingIgnore}, call(3, 1, false))
	assert.Equal(t, abi.Answer{Do: abi.DoStuck, Remaining: abi.RemainingIgnore, Why: "3 needed, 1 arrived, 1 still awaited"}, call(1, 1, false))

	refuses(t, abi.KindJoin, "threshold", map[string]string{
		`{}`:                                "count is required",
		`{"count": 0}`:                      "not 1 or more",
		`{"count": 1, "remaining": "drop"}`: "not one of cancel, ignore",
	})
}

func TestQuorum(t *testing.T) {
	p := configure(t, abi.KindJoin, "quorum", `{"need": 2, "condition": "aye"}`)
	assert.Equal(t, []string{"reached", "no_quorum"}, p.Setup.Outcomes)
	assert.Equal(t, []json.RawMessage{[]byte(`"aye"`)}, p.Setup.Conditions)

	first := p.Call(values{"call.conditions": []bool{true}, "call.awaited": 2})
	assert.Equal(t, abi.Answer{Do: abi.DoWait, Remaining: abi.RemainingCancel, State: []byte("1")}, first)
	assert.Equal(t, first, p.Call(values{"call.state": first.State, "call.conditions": []bool{false}, "call.awaited": 1}))
	assert.Equal(t, abi.Answer{
		Do: abi.DoFire, Outcome: "reached", State: []byte("2"), Remaining: abi.RemainingCancel, Why: "2 needed, 2 in favor",
	}, p.Call(values{"call.state": first.State, "call.conditions": []bool{true}, "call.awaited": 1}))
	assert.Equal(t, abi.Answer{
		Do: abi.DoFire, Outcome: "no_quorum", Strict: true, State: []byte("1"), Remaining: abi.RemainingCancel,
		Why: "2 needed, 1 in favor, 0 still awaited",
	}, p.Call(values{"call.event": "lost", "call.state": first.State, "call.awaited": 0}))
	assert.Equal(t, abi.DoWait, p.Call(values{"call.conditions": []bool{false}, "call.awaited": 1, "call.may_grow": true}).Do)
}

func TestQuorumNeed(t *testing.T) {
	for _, c := range []struct {
		need           string
		branches, want int
	}{
		{"majority", 4, 3}, {"majority", 5, 3}, {"majority", 0, 1},
		{"60%", 5, 3}, {"61%", 5, 4}, {"7%", 100, 7}, {"100%", 3, 3},
		{"66.6%", 3, 2}, {"66.7%", 3, 3}, {"0%", 3, 1}, {"50%", 0, 1},
	} {
		p := configure(t, abi.KindJoin, "quorum", fmt.Sprintf(`{"need": %q, "condition": true}`, c.need))
		assert.Regexp(t, fmt.Sprintf("^%d needed", c.want), p.Call(values{"call.branches": c.branches}).Why, c)
	}
	for _, need := range []string{`0`, `1.5`, `"2"`, `"101%"`, `"-1%"`, `"%"`, `"most"`, `null`} {
		refuses(t, abi.KindJoin, "quorum", map[string]string{`{"condition": true, "need": ` + need + `}`: "need: " + need + " is not"})
	}
}
