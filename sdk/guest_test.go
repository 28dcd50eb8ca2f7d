package sdk_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

func moduleOf(plugins ...sdk.Plugin) sdk.Module {
	return sdk.Module{Name: "m", Version: "1", Plugins: plugins}
}

// conditionOf is a module whose one condition, p, takes no config.
func conditionOf(configure func(*sdk.Setup) sdk.ConditionFunc) sdk.Module {
	return moduleOf(sdk.Condition("p", "", func(_ sdk.NoConfig, s *sdk.Setup) (sdk.ConditionFunc, error) {
		return configure(s), nil
	}))
}

func holds() (bool, error) { return true, nil }

func TestFailuresOfACall(t *testing.T) {
	for name, c := range map[string]struct {
		decide sdk.ConditionFunc
		want   abi.Answer
	}{
		"error":       {func() (bool, error) { return true, errors.New("a \"b\"\nc") }, abi.Answer{Error: "a \"b\"\nc"}},
		"empty error": {func() (bool, error) { return true, errors.New("") }, abi.Answer{Error: "failed with no message"}},
		"panic":       {func() (bool, error) { panic("boom") }, abi.Answer{Error: "panic: boom", Code: "panic"}},
		"coded": {
			func() (bool, error) {
				return false, fmt.Errorf("rates: %w", &sdk.Error{Message: "stale", Code: "stale", Retryable: true})
			},
			abi.Answer{Error: "rates: stale", Code: "stale", Retryable: true},
		},
	} {
		m := conditionOf(func(*sdk.Setup) sdk.ConditionFunc { return c.decide })
		assert.Equal(t, c.want, plugintest.Configure(t, m, abi.KindCondition, "p", "").Call(nil), name)
	}
}

func TestFailuresOfConfigure(t *testing.T) {
	for want, configure := range map[string]func(*sdk.Setup){
		"panic: boom":                           func(*sdk.Setup) { panic("boom") },
		"cannot read system.nwo: system has id": func(s *sdk.Setup) { s.Time("system.nwo") },
		"cannot read call.live: call has node":  func(s *sdk.Setup) { s.Live() },
		`cannot read "a..b": a name is empty`:   func(s *sdk.Setup) { s.Text("a..b") },
		"Evaluate is called twice":              func(s *sdk.Setup) { s.Evaluate(sdk.When("true")); s.Evaluate() },
	} {
		m := conditionOf(func(s *sdk.Setup) sdk.ConditionFunc { configure(s); return holds })
		_, err := plugintest.TryConfigure(t, m, abi.KindCondition, "p", "")
		assert.ErrorContains(t, err, want)
	}
	_, err := plugintest.TryConfigure(t, conditionOf(nil), abi.KindJoin, "p", "")
	assert.EqualError(t, err, `module m has no join named "p"`)
}

func TestHandlesAndRequests(t *testing.T) {
	g := sdk.NewGuest(conditionOf(func(s *sdk.Setup) sdk.ConditionFunc {
		n := s.Number("n")
		return func() (bool, error) { return n.Cmp(sdk.Int(100)) > 0, nil }
	}))
	require.Equal(t, `{"reads":["n"]}`, string(g.Configure(2, []byte(`{"kind":"condition","name":"p","config":{},"new":1}`))))
	request := abi.AppendValue(nil, "1000")

	assert.Equal(t, `{"live":true}`, string(g.Call(2, request)))
	assert.Zero(t, testing.AllocsPerRun(10, func() { g.Call(2, request) }))
	assert.Contains(t, string(g.Call(2, abi.AppendValue(nil, ""))), "n is not set")
	assert.Contains(t, string(g.Call(1, request)), "handle 1 is not configured")
	assert.Contains(t, string(g.Call(2, request[:5])), "malformed request")
	assert.Contains(t, string(g.Call(2, abi.AppendValue(request, "1"))), "malformed request")
	assert.Contains(t, string(g.Configure(3, []byte("{"))), "malformed request")
}

func TestEveryFieldOfAnAnswerIsWritten(t *testing.T) {
	result := sdk.Result{
		Do: abi.DoAdvance, Outcome: "o", Strict: true, Unset: []string{"x", "y"}, Scope: abi.ScopeToken,
		Terminate: true, Fail: true, State: sdk.Bool(true),
		Set: []sdk.Write{{Name: `a"`, Value: sdk.Text("é")}, {Name: "b", Value: sdk.Int(1).Value()}},
	}
	m := moduleOf(sdk.Task("p", "", func(_ sdk.NoConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
		why := s.Why()
		return func() (*sdk.Result, error) {
			*why += "because"
			return &result, nil
		}, nil
	}))
	p := plugintest.Configure(t, m, abi.KindTask, "p", "")
	for range 2 {
		assert.Equal(t, abi.Answer{
			Do: abi.DoAdvance, Outcome: "o", Strict: true, Unset: []string{"x", "y"}, Scope: abi.ScopeToken,
			Terminate: true, Fail: true, State: json.RawMessage("true"), Why: "because",
			Set: map[string]json.RawMessage{`a"`: json.RawMessage(`"é"`), "b": json.RawMessage("1")},
		}, p.Call(nil))
	}

	result.Set[1].Value = sdk.Value{}
	assert.Equal(t, abi.Answer{Error: "cannot write b: the value is not set"}, p.Call(nil))
}
