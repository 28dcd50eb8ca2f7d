package builtin_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/plugins/builtin"
	"github.com/braid-engine/braid/sdk/plugintest"
)

func TestExpression(t *testing.T) {
	p := configure(t, abi.KindCondition, "expression", `{"expression": "amount >= 99.5"}`)
	assert.True(t, p.Live(values{"amount": 99.5}))
	assert.False(t, p.Live(values{"amount": 99}))
	assert.Equal(t, "amount is not set, in `amount >= 99.5`", p.Call(nil).Error)
	assert.Contains(t, p.Call(values{"amount": "100"}).Error, `cannot compare the string "100"`)

	p = configure(t, abi.KindCondition, "expression", `{"expression": "paid"}`)
	assert.True(t, p.Live(values{"paid": true}))
	assert.Equal(t, "a condition needs a boolean, not the number 1, in `paid`", p.Call(values{"paid": 1}).Error)
}

func TestComparison(t *testing.T) {
	// An empty variable is not set, and an empty value is left out.
	for _, c := range []struct{ variable, operator, value, want string }{
		{"1.0", "==", "1", "true"},
		{`"1"`, "==", "1", "false"},
		{"null", "==", "null", "true"},
		{`{"a":[1]}`, "==", `{"a":[1.0]}`, "true"},
		{"3544790567247868102", "!=", "3544790567247868103", "true"},
		{"3544790567247868102", "<", "3544790567247868103", "true"},
		{"1e400", ">", "1e399", "true"},
		{"2", "<=", "2", "true"},
		{"2", ">", "2", "false"},
		{`"b"`, ">=", `"a"`, "true"},
		{`"5"`, ">", "1", `x > 1: cannot compare the string "5" with the number 1`},
		{"null", "<", "1", "x < 1: cannot compare null with the number 1"},
		{"2", "in", "[1, 2.0]", "true"},
		{"3", "in", "[1, 2]", "false"},
		{"[1,2]", "contains", "2", "true"},
		{`"abc"`, "contains", `"bc"`, "true"},
		{`{"a":1}`, "contains", `"b"`, "false"},
		{`"a1"`, "contains", "1", `x contains 1: cannot look for the number 1 in the string "a1"`},
		{"null", "set", "", "true"},
		{"0", "not_set", "", "false"},
		{"0", "empty", "", "false"},
		{"false", "not_empty", "", "true"},
		{"null", "empty", "", "true"},
		{`""`, "empty", "", "true"},
		{`" "`, "empty", "", "false"},
		{"[]", "empty", "", "true"},
		{"{}", "empty", "", "true"},
		{"[0]", "empty", "", "false"},
		{"", "not_set", "", "true"},
		{"", "empty", "", "true"},
		{"", "set", "", "false"},
		{"", "not_empty", "", "false"},
		{"", "==", "null", "false"},
		{"", "!=", "1", "false"},
		{"", "<", "1", "false"},
		{"", "in", "[null]", "false"},
		{"", "contains", "1", "false"},
	} {
		config, variables := fmt.Sprintf(`{"variable": "x", "operator": %q`, c.operator), values{}
		if c.value != "" {
			config += `, "value": ` + c.value
		}
		if c.variable != "" {
			variables["x"] = raw(c.variable)
		}
		answer := configure(t, abi.KindCondition, "comparison", config+"}").Call(variables)
		assert.Equal(t, c.want, cmp.Or(answer.Error, fmt.Sprint(answer.Live != nil && *answer.Live)), c)
	}
	refuses(t, abi.KindCondition, "comparison", map[string]string{
		`{"variable": "x", "operator": "=="}`:               "== needs a value",
		`{"variable": "x", "operator": "set", "value": 1}`:  "set takes no value",
		`{"variable": "x", "operator": "in", "value": "a"}`: "in needs a list",
		`{"variable": "x", "operator": "<", "value": true}`: "< needs a number or a string",
		`{"variable": "x", "operator": "=", "value": 1}`:    "not one of ==",
		`{"operator": "set"}`:                               "variable is required",
	})
}

func TestCount(t *testing.T) {
	p := configure(t, abi.KindCondition, "count", `{"variable": "votes", "value": 1, "count": 2}`)
	assert.True(t, p.Live(values{"votes": raw(`[1, 1.0, 1, 0]`)}))
	assert.False(t, p.Live(values{"votes": raw(`[1, "1"]`)}))
	assert.Equal(t, "votes is 1, not a list", p.Call(values{"votes": 1}).Error)
	assert.Equal(t, "votes is not set", p.Call(nil).Error)

	p = configure(t, abi.KindCondition, "count", `{"variable": "votes", "value": "nay", "operator": "==", "count": 0}`)
	assert.True(t, p.Live(values{"votes": raw(`[]`)}))
	assert.False(t, p.Live(values{"votes": raw(`["nay"]`)}))
}

func TestAllAnyAndNot(t *testing.T) {
	results := func(r ...bool) values { return values{"call.conditions": r} }
	for name, decisive := range map[string]bool{"all": false, "any": true} {
		p := configure(t, abi.KindCondition, name, `{"conditions": ["a", true, {"type": "m.p"}]}`)
		assert.Equal(t, []json.RawMessage{[]byte(`"a"`), []byte("true"), []byte(`{"type":"m.p"}`)}, p.Setup.Conditions)
		assert.Equal(t, &decisive, p.Setup.StopOn)
		assert.Equal(t, decisive, p.Live(results(!decisive, decisive)))
		assert.Equal(t, !decisive, p.Live(results(!decisive, !decisive, !decisive)))
		assert.Contains(t, p.Call(nil).Error, "lacks the result")
		refuses(t, abi.KindCondition, name, map[string]string{
			`{"conditions": []}`:     "length 1 or more",
			`{"conditions": [null]}`: "conditions[0]: null is not a condition",
		})
	}
	p := configure(t, abi.KindCondition, "not", `{"condition": "a"}`)
	assert.True(t, p.Live(results(false)))
	assert.False(t, p.Live(results(true)))
}

func TestPlainComparisonsAgreeWithTheGeneralCase(t *testing.T) {
	const test = `(a|b|text|missing|1|a / 0|b - 0\.5) (<|<=|>|>=|==|!=) (a|b|1)`
	variables := values{"a": 1, "b": 1.5, "text": "1"}
	call := func(source string) (*bool, string) {
		config := fmt.Sprintf(`{"expression": %q}`, source)
		answer := plugintest.Configure(t, builtin.Module, abi.KindCondition, "expression", config).Call(variables)
		cause, _, _ := strings.Cut(answer.Error, ", in `")
		return answer.Live, cause
	}
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.StringMatching(test+`( (&&|\|\||and|or) `+test+`){0,2}`).Draw(t, "source")
		live, cause := call(source)
		wantLive, wantCause := call("let x = " + source + "; x")
		assert.Equal(t, wantLive, live)
		assert.Equal(t, wantCause, cause)
	})
}
