package sdk_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

// rendering is a module whose one task, p, ends with its template as its outcome.
func rendering(bind func(*sdk.Setup) (*sdk.Template, error)) sdk.Module {
	return moduleOf(sdk.Task("p", "", func(_ sdk.NoConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
		template, err := bind(s)
		return func() (*sdk.Result, error) {
			text, err := template.Text()
			return &sdk.Result{Outcome: text}, err
		}, err
	}))
}

func textTemplate(source string) sdk.Module {
	return rendering(func(s *sdk.Setup) (*sdk.Template, error) { return s.Template(source) })
}

func TestTemplate(t *testing.T) {
	values := plugintest.Values{"a": "{{ n }}", "n": plugintest.JSON("0.10"), "list": []any{true, "x"}, "none": nil}
	for source, want := range map[string]abi.Answer{
		"": {}, "}} {": {Outcome: "}} {"}, "{{a}}{{  n }}": {Outcome: "{{ n }}0.10"}, "{{{ n }}}": {Outcome: "{0.10}"},
		"{{ list }} {{ list.1 }}{{ none }}": {Outcome: `[true,"x"] x`}, "{{ list.2 }}": {Error: "list.2 is not set"},
	} {
		p := plugintest.Configure(t, textTemplate(source), abi.KindTask, "p", "")
		assert.Equal(t, want, p.Call(values), source)
		assert.Equal(t, p.Setup.Reads, p.Setup.Optional)
	}
}

func TestTemplateRefuses(t *testing.T) {
	for source, want := range map[string]string{
		"a {{ b": `"{{ b" has no closing }}`, "{{ }}": "not a name", "{{ a + 1 }}": "work it out in a variable", "{{ * }}": "not a name",
		"{{ secret }}": "write {{ secret.NAME }}", "{{ secret.K }}": "secret.K cannot be used here", "{{ system.nwo }}": "cannot read system.nwo",
	} {
		_, err := plugintest.TryConfigure(t, textTemplate(source), abi.KindTask, "p", "")
		assert.ErrorContains(t, err, want, source)
	}
}

func TestASecretIsRenderedOnlyAsAPart(t *testing.T) {
	pieces, err := sdk.ParseTemplate("a{{ secret.K }}b")
	require.NoError(t, err)
	template := new(sdk.Setup).Bind(sdk.InJSONString.In(pieces))
	parts, err := template.Parts()
	require.NoError(t, err)
	assert.Equal(t, abi.Text{{Text: "a"}, {Secret: "K", Escape: abi.EscapeJSON}, {Text: "b"}}, parts)
	_, err = template.Text()
	assert.ErrorContains(t, err, "secret.K cannot be used here")
}

func TestAJSONTemplateKeepsItsShape(t *testing.T) {
	p := plugintest.Configure(t, rendering(func(s *sdk.Setup) (*sdk.Template, error) {
		return s.JSONTemplate(sdk.Raw([]byte(`{"{{ k }}": ["{{ list }}", "\"{{ v }}", "{{ list }}.", {}, [], "", null]}`)))
	}), abi.KindTask, "p", "")
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.String().Draw(t, "v")
		list, err := json.Marshal([]string{v})
		require.NoError(t, err)
		want, err := json.Marshal(map[string]any{"{{ k }}": []any{[]string{v}, `"` + v, string(list) + ".", struct{}{}, []any{}, "", nil}})
		require.NoError(t, err)
		assert.JSONEq(t, string(want), p.Call(plugintest.Values{"v": v, "list": []string{v}}).Outcome)
	})
}
