package expression_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/expr-lang/expr/builtin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/plugins/expression"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

// configure returns a task that writes the value of source to the variable result.
func configure(t *testing.T, source string) (*plugintest.Plugin, error) {
	t.Helper()
	task := sdk.Task("p", "", func(_ sdk.NoConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
		e, err := expression.Compile(source, s)
		return func() (*sdk.Result, error) {
			v, err := e.Value()
			return &sdk.Result{Set: []sdk.Write{{Name: "result", Value: v}}}, err
		}, err
	})
	return plugintest.TryConfigure(t, sdk.Module{Plugins: []sdk.Plugin{task}}, abi.KindTask, "p", "")
}

// evaluate returns the JSON of the result, or the error after "fails: " or "refused: ".
func evaluate(t *testing.T, source string, values plugintest.Values) string {
	t.Helper()
	p, err := configure(t, source)
	if err != nil {
		return "refused: " + err.Error()
	}
	answer := p.Call(values)
	if answer.Error != "" {
		return "fails: " + answer.Error
	}
	return string(answer.Set["result"])
}

func variables(t *testing.T) plugintest.Values {
	var members map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(testdata(t, "variables.json"), &members))
	values := plugintest.Values{}
	for name, member := range members {
		values[name] = member
	}
	return values
}

// Each line of a file is an expression, then "=>", then its result as JSON, or
// "fails:" or "refused:" and the start of the message.
func TestExamples(t *testing.T) {
	values := variables(t)
	for _, file := range []string{"reads", "numbers", "operators", "functions", "times", "syntax"} {
		for line := range strings.Lines(string(testdata(t, file+".txt"))) {
			source, want, isExample := strings.Cut(strings.TrimSpace(line), " => ")
			if !isExample {
				require.Regexp(t, `^(//.*)?$`, source)
				continue
			}
			got := evaluate(t, source, values)
			if strings.HasPrefix(want, "fails: ") || strings.HasPrefix(want, "refused: ") {
				got = got[:min(len(got), len(want))]
			}
			assert.Equal(t, want, got, "%s: %s", file, source)
		}
	}
}

func TestAFailureIsOneLineWithTheExpression(t *testing.T) {
	assert.Equal(t, "fails: cannot compare the string \"5\" with the number 1, in `n > 1 && true`",
		evaluate(t, "n > 1\n  && true", plugintest.Values{"n": "5"}))
}

func TestOnlyWhatIsNeededIsRead(t *testing.T) {
	for source, want := range map[string][]abi.Path{
		`customer.city + customer["a.b"]`:   {{"customer", "city"}, {"customer", "a.b"}},
		`order.lines[0].price`:              {{"order", "lines"}},
		`token.a.b ?? instance.c?.d`:        {{"token", "a"}, {"instance", "c"}},
		`let a = b; a.c + b`:                {{"b"}},
		`count(list, # > count)`:            {{"list"}, {"count"}},
		`[now(), global.rate, system.seed]`: {{"system", "now"}, {"global", "rate"}, {"system", "seed"}},
		`[$env["a b"], keys($env)]`:         {{"a b"}, {"*"}},
		`1 + 1`:                             nil,
	} {
		p, err := configure(t, source)
		require.NoError(t, err)
		assert.Equal(t, want, p.Setup.Reads, source)
		assert.Equal(t, want, p.Setup.Optional, source)
	}
}

func TestNothingIsKeptBetweenCalls(t *testing.T) {
	p, err := configure(t, `map([1], x)`)
	require.NoError(t, err)
	assert.Equal(t, `["a"]`, string(p.Call(plugintest.Values{"x": "a"}).Set["result"]))
	assert.Equal(t, `["b"]`, string(p.Call(plugintest.Values{"x": "b"}).Set["result"]))
	assert.Contains(t, p.Call(nil).Error, "x is not set")
}

func TestEveryFunctionOfExprLangTakesAnyValueOrSaysWhyNot(t *testing.T) {
	arguments := []string{"nil", "-1", "0.5", `"a"`, "[]", "[1, nil]", "{a: 1}", "now()", "huge"}
	values := variables(t)
	for _, name := range builtin.Names {
		for _, a := range arguments {
			calls := []string{a}
			for _, b := range arguments {
				calls = append(calls, a+", "+b)
			}
			for _, call := range append(calls, a+", "+a+", "+a) {
				source := name + "(" + call + ")"
				assert.NotRegexp(t, "panic|unknown function|is not a value", evaluate(t, source, values), source)
			}
		}
	}
}

func TestPlainArithmeticAgreesWithTheGeneralCase(t *testing.T) {
	values := variables(t)
	const operand = `(count|price|account|largest|huge|name|nothing|missing|customer\.age|0|7|0\.5)`
	sources := rapid.StringMatching(operand + `( ([-+*/%]|\*\*) ` + operand + `){1,3}`)
	rapid.Check(t, func(rt *rapid.T) {
		source := sources.Draw(rt, "source")
		plain, _, _ := strings.Cut(evaluate(t, source, values), ", in `")
		general, _, _ := strings.Cut(evaluate(t, "let x = "+source+"; x", values), ", in `")
		require.Equal(rt, general, plain)
	})
}

func testdata(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}
