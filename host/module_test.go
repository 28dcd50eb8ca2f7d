package host

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

func TestModulesAreSharedByDigestAndLimits(t *testing.T) {
	h, module := newHost(t, Options{}), onCall()
	m := h.Module(sourceOf(module, abi.Limits{}))
	assert.Same(t, m, h.Module(sourceOf(module, abi.DefaultLimits)))
	assert.NotSame(t, m, h.Module(sourceOf(module, abi.Limits{Fuel: 1})))
	assert.Empty(t, h.loadedModules())
}

func TestNegativeBudgetIsRefused(t *testing.T) {
	_, err := New(Options{MemoryBudget: -1})
	assert.ErrorContains(t, err, "negative")
}

func TestSourceErrorsAreTriedAgainAndRefusalsAreNot(t *testing.T) {
	away, module := errors.New("the database is away"), []byte("not Wasm")
	reads := 0
	m := newHost(t, Options{}).Module(Source{Name: "fraud", Digest: Digest(module), Bytes: func() ([]byte, error) {
		switch reads++; reads {
		case 1:
			return nil, away
		case 2:
			return onCall(), nil
		}
		return module, nil
	}})
	_, err := m.Describe()
	assert.ErrorIs(t, err, away)
	_, err = m.Describe()
	assert.ErrorContains(t, err, "its bytes have the digest")
	for range 2 {
		_, err = m.Describe()
		assert.ErrorContains(t, err, "module fraud: not a WebAssembly module")
	}
	assert.Equal(t, 3, reads)
}

func TestModulesAreRefusedAtLoad(t *testing.T) {
	named := func(m *wasm.Module, name string) *wasm.Func {
		return &m.Funcs[slices.IndexFunc(m.Funcs, func(f wasm.Func) bool { return f.Name == name })]
	}
	for want, change := range map[string]func(*wasm.Module){
		"does not export braid_call, of type (i32, i32) -> i64": func(m *wasm.Module) { named(m, abi.ExportCall).Name = "" },
		"does not export memory":                                func(m *wasm.Module) { m.Pages = 0 },
		"exports braid_buffer as () -> i32, which must be":      func(m *wasm.Module) { named(m, abi.ExportBuffer).Params = nil },
		"it is a command":                                       func(m *wasm.Module) { named(m, abi.ExportInitialize).Name = "_start" },
		`imports "fd_write" from "env"`:                         func(m *wasm.Module) { m.Imports[0].Module = "env" },
		`imports "system" from "wasi_snapshot_preview1"`:        func(m *wasm.Module) { m.Imports[0].Name = "system" },
		"imports fd_write as () -> i32, which must be":          func(m *wasm.Module) { m.Imports[0].Params = nil },
		"GOOS=wasip1":                      func(m *wasm.Module) { m.Imports[0].Module = "gojs" },
		"starts with 256 MiB of memory":    func(m *wasm.Module) { m.Pages = 4096 },
		"passes the module limit of 8 KiB": func(m *wasm.Module) { m.Data = make([]byte, 8<<10) },
		"too many locals":                  func(m *wasm.Module) { m.Funcs[0].Locals = 40_000_000 },
		"not valid WebAssembly":            func(m *wasm.Module) { m.Funcs[0].Body = wasm.Add },
	} {
		t.Run(want, func(t *testing.T) {
			module := testguest.Condition("m").Module()
			change(&module)
			h := newHost(t, Options{CacheDir: t.TempDir()})
			_, err := h.Module(sourceOf(module.Bytes(), abi.Limits{ModuleBytes: 8 << 10})).Describe()
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestDescriptions(t *testing.T) {
	const head, check = `{"abi":1,"name":"m","version":"1.0.0-rc.1",`, `{"kind":"condition","name":"check"}`
	describe := func(answer string) (*abi.Description, error) {
		return newHost(t, Options{}).Module(sourceOf(testguest.Fixed(answer, "", ""), abi.Limits{})).Describe()
	}
	d, err := describe(head + `"provides":[` + check + `,{"kind":"split","name":"check"}],"gateways":[{"name":"check"}]}`)
	require.NoError(t, err)
	assert.Equal(t, &abi.Description{
		ABI: 1, Name: "m", Version: "1.0.0-rc.1",
		Provides: []abi.Plugin{{Kind: abi.KindCondition, Name: "check"}, {Kind: abi.KindSplit, Name: "check"}},
		Gateways: []abi.Gateway{{Name: "check"}},
	}, d)

	for _, c := range [][2]string{
		{``, "not a JSON object"},
		{`{"abi":2,"novelty":true}`, `"abi": 2, and this engine runs version 1`},
		{head + `"provide":[]}`, `unknown field "provide"`},
		{head + `"provides":[]}`, "provides no plugin"},
		{`{"abi":1,"name":"a.b"}`, `module name "a.b" is not valid`},
		{`{"abi":1,"name":"m"}`, `the version is ""`},
		{head + `"provides":[{"kind":"rule","name":"x"}]}`, `unknown kind "rule"`},
		{head + `"provides":[{"kind":"task","name":"x@1"}]}`, `task name "x@1" is not valid`},
		{head + `"provides":[` + check + `,` + check + `]}`, `the condition "check" twice`},
		{head + `"gateways":[{"name":"g"},{"name":"g"}]}`, `the gateway "g" twice`},
	} {
		_, err := describe(c[0])
		assert.ErrorContains(t, err, c[1])
	}
}

func TestConfigure(t *testing.T) {
	try := func(answer string, use abi.Use) (*Plugin, error) {
		guest := testguest.Fixed(testguest.Condition("m").Describe, answer, live)
		return newHost(t, Options{}).Module(sourceOf(guest, abi.Limits{})).Configure("acme", use)
	}
	p, err := try(`{"reads":["order.total"],"pure":true}`, abi.Use{Kind: abi.KindCondition, Name: "check", Config: json.RawMessage(`{"a": "<"}`)})
	require.NoError(t, err)
	assert.Equal(t, abi.Setup{Reads: []abi.Path{{"order", "total"}}, Pure: true}, p.Setup)
	assert.Equal(t, `{"kind":"condition","name":"check","config":{"a":"<"}}`, string(p.use))

	_, err = try(`{"error":"limit must be positive"}`, checkUse)
	assert.Equal(t, &ConfigError{Message: "limit must be positive"}, err)

	_, err = try(`{}`, abi.Use{Kind: abi.KindTask, Name: "check"})
	assert.EqualError(t, err, `module guest provides no task named "check"`)

	for _, nonsense := range []string{``, `null`, `{"puer":true}`, `{"reads":1}`, `{} {}`, "{\n"} {
		_, err = try(nonsense, checkUse)
		requireFault(t, err, "answered nonsense")
	}
}

func TestAnotherInstanceMustAgreeOnTheSetup(t *testing.T) {
	for second, cause := range map[string]string{
		`{"reads":["b"]}`: "named other reads",
		`{"error":"no"}`:  "refused a config that it had accepted",
	} {
		// Only the first handle of an instance gets the second answer, and a call traps.
		guest := testguest.Condition("m")
		guest.Configure, guest.Call, guest.OnCall = `{"reads":["a"]}`, second, wasm.Unreachable
		guest.OnConfigure = wasm.Do(wasm.Get(0), wasm.Eqz, wasm.If(testguest.Answer(uint32(testguest.CallAddress), uint32(len(second)))))
		m := newHost(t, Options{}).Module(sourceOf(guest.Bytes(), abi.Limits{}))
		_, _ = m.Configure("acme", checkUse)
		p := configure(t, m, "acme")
		requireFault(t, calling(p)(), "trapped")
		requireFault(t, calling(p)(), cause)
	}
}
