package plugins_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/plugins"
	"github.com/braid-engine/braid/plugins/builtin"
	"github.com/braid-engine/braid/sdk/plugintest"
)

// module is shared, so that it is compiled once.
var module *host.Module

func TestMain(m *testing.M) {
	h, err := host.New(host.Options{})
	if err != nil {
		panic(err)
	}
	module = h.Module(host.Source{
		Name: "braid", Digest: host.Digest(plugins.Wasm),
		Bytes: func() ([]byte, error) { return plugins.Wasm, nil },
	})
	code := m.Run()
	if err := h.Close(); err != nil {
		panic(err)
	}
	os.Exit(code)
}

func configure(t testing.TB, kind abi.Kind, name, config string) *host.Plugin {
	t.Helper()
	p, err := module.Configure("", abi.Use{Kind: kind, Name: name, Config: json.RawMessage(config)})
	require.NoError(t, err)
	return p
}

func TestTheModuleIsBuiltFromThisSource(t *testing.T) {
	d, err := module.Describe()
	require.NoError(t, err)
	assert.Equal(t, plugintest.Describe(t, builtin.Module), *d, "run go generate ./plugins")
}

func TestTheGuestAnswersAsTheSourceDoes(t *testing.T) {
	values := plugintest.Values{"n": 3544790567247868102, "price": 19.99, "system.now": "2027-07-04T09:00:00Z"}
	for _, source := range []string{
		`n + 1`, `n * 4`, `missing`, `missing?.a ?? (1 / 3)`, `int(price * 100)`, `2 ** 0.5`, `1 / 0`,
		`now().In(timezone("Europe/Berlin"))`, `toPairs({b: 1, a: "é"})`, `"abc" matches "^a"`, `sum(1..1000)`,
	} {
		config := fmt.Sprintf(`{"set": {"x": %q}}`, source)
		native := plugintest.Configure(t, builtin.Module, abi.KindTask, "variables", config)
		request, err := native.Request(values)
		require.NoError(t, err)

		guest := configure(t, abi.KindTask, "variables", config)
		assert.Equal(t, native.Setup, guest.Setup, source)
		written, err := guest.Call(request)
		require.NoError(t, err, source)
		var answer abi.Answer
		require.NoError(t, json.Unmarshal([]byte(written), &answer))
		assert.Equal(t, native.Call(values), answer, source)
	}
}

func TestTheGuestKnowsTimeZones(t *testing.T) {
	values := plugintest.Values{"call.parked_at": "2027-03-27T12:00:00Z", "system.timezone": "Europe/Berlin"}
	for _, c := range []struct{ name, config, want string }{
		{"cron", `{"cron": "30 2 * * *"}`, "2027-03-28T01:30:00Z"},
		{"business", `{"duration": "P2500D"}`, "2036-10-24T15:00:00Z"},
	} {
		answer, err := configure(t, abi.KindDeadline, c.name, c.config).Call(requestOf(t, abi.KindDeadline, c.name, c.config, values))
		require.NoError(t, err)
		assert.Equal(t, `{"at":"`+c.want+`"}`, answer)
	}
}

func requestOf(t testing.TB, kind abi.Kind, name, config string, values plugintest.Values) []byte {
	t.Helper()
	request, err := plugintest.Configure(t, builtin.Module, kind, name, config).Request(values)
	require.NoError(t, err)
	return request
}

// The calls together allocate several times the guest's memory.
func TestGarbageIsCollected(t *testing.T) {
	p := configure(t, abi.KindCondition, "expression", `{"expression": "len(text + text) > 0"}`)
	request := abi.AppendValue(nil, `"`+strings.Repeat("x", 256<<10)+`"`)
	for range 400 {
		answer, err := p.Call(request)
		require.NoError(t, err)
		require.Equal(t, `{"live":true}`, answer)
	}
}

func BenchmarkCall(b *testing.B) {
	for _, c := range []struct {
		title        string
		kind         abi.Kind
		name, config string
	}{
		{"increment", abi.KindTask, "variables", `{"set": {"n": "n + 1"}}`},
		{"compare", abi.KindCondition, "expression", `{"expression": "n < 100"}`},
		{"logic", abi.KindCondition, "expression", `{"expression": "n > 100 && n % 2 == 0"}`},
		{"fraction", abi.KindTask, "variables", `{"set": {"n": "n * 1.077"}}`},
		{"comparison", abi.KindCondition, "comparison", `{"variable": "n", "operator": "<", "value": 100}`},
		{"matching", abi.KindJoin, "matching", `{}`},
	} {
		b.Run(c.title, func(b *testing.B) {
			p := configure(b, c.kind, c.name, c.config)
			var number, request []byte
			for n := int64(0); b.Loop(); n++ {
				number = strconv.AppendInt(number[:0], n, 10)
				request = abi.AppendValue(request[:0], number)
				if answer, err := p.Call(request); err != nil || strings.HasPrefix(answer, `{"error"`) {
					b.Fatal(answer, err)
				}
			}
		})
	}
}

func BenchmarkJob(b *testing.B) {
	const config = `{"topic": "work"}`
	for _, values := range []plugintest.Values{{"call.event": "enter"}, {"call.event": "wake", "call.payload": map[string]int{"n": 1}}} {
		b.Run(values["call.event"].(string), func(b *testing.B) {
			p, request := configure(b, abi.KindTask, "job", config), requestOf(b, abi.KindTask, "job", config, values)
			for b.Loop() {
				if answer, err := p.Call(request); err != nil || strings.HasPrefix(answer, `{"error"`) {
					b.Fatal(answer, err)
				}
			}
		})
	}
}
