package host

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/braid-engine/braid/abi"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const live = `{"live":true}`

var checkUse = abi.Use{Kind: abi.KindCondition, Name: "check"}

// newHost returns a host that must have given back all its memory once it is closed.
func newHost(t testing.TB, options Options) *Host {
	t.Helper()
	h, err := New(options)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, h.Close())
		assert.Zero(t, h.budget.used.Load())
		assert.Empty(t, h.loadedModules())
	})
	return h
}

func sourceOf(wasm []byte, limits abi.Limits) Source {
	return Source{Name: "guest", Digest: Digest(wasm), Bytes: func() ([]byte, error) { return wasm, nil }, Limits: limits}
}

// configured returns a guest's condition "check", on a host of its own.
func configured(t testing.TB, wasm []byte, limits abi.Limits) *Plugin {
	t.Helper()
	return configure(t, newHost(t, Options{}).Module(sourceOf(wasm, limits)), "acme")
}

func configure(t testing.TB, m *Module, tenant string) *Plugin {
	t.Helper()
	p, err := m.Configure(tenant, checkUse)
	require.NoError(t, err)
	return p
}

func call(t testing.TB, p *Plugin, request string) string {
	t.Helper()
	answer, err := p.Call([]byte(request))
	require.NoError(t, err)
	return answer
}

func requireFault(t testing.TB, err error, cause string) Fault {
	t.Helper()
	var fault *Fault
	require.ErrorAs(t, err, &fault)
	require.Contains(t, fault.Cause, cause)
	require.NotContains(t, fault.Cause, "\n")
	return *fault
}
