package kernel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

func TestAnAnswerThatBreaksTheABIIsNonsense(t *testing.T) {
	for _, c := range []struct {
		kind        abi.Kind
		setup       abi.Setup
		answer, why string
	}{
		{kind: abi.KindCondition, answer: ``, why: "is nonsense"},
		{kind: abi.KindCondition, answer: `{"live":true} {}`, why: "is nonsense"},
		{kind: abi.KindCondition, answer: `{"live":true,"live":false}`, why: "is nonsense"},
		{kind: abi.KindCondition, answer: `true`, why: "expected an object"},
		{kind: abi.KindCondition, answer: `{"live":null}`, why: `neither "live" nor "error"`},
		{kind: abi.KindCondition, answer: `{"error":""}`, why: `neither "live" nor "error"`},
		{kind: abi.KindCondition, answer: `{"live":1}`, why: `"live" must be of type boolean`},
		{kind: abi.KindCondition, answer: `{"live":true,"take":[]}`, why: `a condition cannot answer "take"`},
		{kind: abi.KindCondition, answer: `{"live":true,"lvie":true}`, why: `cannot answer "lvie"`},
		{kind: abi.KindSplit, answer: `{"take":[-1]}`, why: "not a position"},
		{kind: abi.KindSplit, answer: `{"take":[0.5]}`, why: "not a position"},
		{kind: abi.KindSplit, answer: `{"take":["0"]}`, why: "not a position"},
		{kind: abi.KindSplit, answer: `{"take":[4294967296]}`, why: "not a position"},
		{abi.KindSplit, abi.Setup{Sends: abi.SendsOne}, `{"take":[0,1]}`, `promised "sends": "one"`},
		{abi.KindSplit, abi.Setup{Sends: abi.SendsEach}, `{"take":[0,1,0]}`, `promised "sends": "each"`},
		{kind: abi.KindJoin, answer: `{"do":"advance"}`, why: "must be wait, fire or stuck"},
		{kind: abi.KindJoin, answer: `{"do":"fire","remaining":"keep"}`, why: "must be cancel or ignore"},
		{kind: abi.KindJoin, answer: `{"do":"fire","set":{}}`, why: `a join cannot answer "set"`},
		{kind: abi.KindJoin, answer: `{"do":"wait","state":"` + strings.Repeat("x", abi.MaxStateBytes) + `"}`, why: "limit of 64 KiB"},
		{abi.KindJoin, abi.Setup{Outcomes: []string{"a"}}, `{"do":"fire","outcome":"b"}`, "not among those that it declared"},
		{kind: abi.KindTask, answer: `{"do":"fire"}`, why: "must be advance, end or park"},
		{kind: abi.KindTask, answer: `{"do":"advance","terminate":true}`, why: `go with "do": "end"`},
		{kind: abi.KindTask, answer: `{"do":"advance","scope":"global"}`, why: "must be instance or token"},
		{kind: abi.KindTask, answer: `{"do":"advance","unset":[1]}`, why: "not a name"},
		{kind: abi.KindTask, answer: `{"do":"end","outcome":"` + strings.Repeat("x", 1000) + `"}`, why: "the outcome cannot be used"},
	} {
		_, err := kernel.ParseAnswer(c.kind, &c.setup, c.answer)
		var nonsense *kernel.Nonsense
		require.ErrorAs(t, err, &nonsense, value.Shorten(c.answer, 80))
		assert.ErrorContains(t, err, c.why)
		assert.Less(t, len(err.Error()), 400, "a message does not repeat a long answer")
	}
}

func TestASoundAnswerIsTakenApart(t *testing.T) {
	for _, c := range []struct {
		kind abi.Kind
		want kernel.Answer
	}{
		{abi.KindCondition, kernel.Answer{JSON: `{"live":true,"why":"so","do":null}`, Live: true, Why: "so"}},
		{abi.KindCondition, kernel.Answer{JSON: `{"error":"no"}`, Failure: &kernel.Failure{Code: kernel.CodeError, Message: "no"}}},
		{abi.KindTask, kernel.Answer{JSON: `{"code":"own","error":"no"}`, Failure: &kernel.Failure{Code: "own", Message: "no"}}},
		{abi.KindSplit, kernel.Answer{JSON: `{"take":[2,0,2]}`, Take: []int{0, 2, 2}}},
		{abi.KindJoin, kernel.Answer{JSON: `{"do":"wait","state":null}`, Do: abi.DoWait, State: value.Null}},
		{abi.KindTask, kernel.Answer{
			JSON: `{"do":"advance","set":{"a":0.10},"unset":["a"]}`, Do: abi.DoAdvance,
			Writes: []value.Member{{Name: "a"}, {Name: "a", Value: "0.10"}},
		}},
	} {
		got, err := kernel.ParseAnswer(c.kind, &abi.Setup{}, string(c.want.JSON))
		require.NoError(t, err)
		assert.Equal(t, &c.want, got)
	}
}
