package meter

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

var (
	errStackFull = errors.New("the stack is full")
	errOutOfFuel = errors.New("out of fuel")
)

// A runner is the least host that a metered module needs.
type runner struct {
	wazero.Runtime
	slice, limit int64 // fuel to hand out at a time, and in all
	spent        int64
	tablesFull   int
}

func newRunner(t testing.TB, config wazero.RuntimeConfig, slice, limit int64) *runner {
	r := &runner{Runtime: wazero.NewRuntimeWithConfig(context.Background(), config), slice: slice, limit: limit}
	t.Cleanup(func() { require.NoError(t, r.Close(context.Background())) })
	_, err := r.NewHostModuleBuilder(ImportModule).
		NewFunctionBuilder().WithFunc(r.refuel).Export(ImportRefuel).
		NewFunctionBuilder().WithFunc(func() { r.tablesFull++ }).Export(ImportTableFull).
		Instantiate(context.Background())
	require.NoError(t, err)
	return r
}

func (r *runner) refuel(_ context.Context, guest api.Module) {
	global := guest.ExportedGlobal(ExportGauge).(api.MutableGlobal)
	gauge := Gauge(global.Get())
	if gauge.StackFull() {
		panic(errStackFull)
	}
	if r.spent += r.slice - gauge.Fuel(); r.spent > r.limit {
		panic(errOutOfFuel)
	}
	global.Set(uint64(gauge.WithFuel(r.slice)))
}

// start rewrites and instantiates a module.
func (r *runner) start(t testing.TB, wasm []byte) api.Module {
	t.Helper()
	module, err := Rewrite(wasm)
	require.NoError(t, err)
	guest, err := r.Instantiate(context.Background(), module.Wasm)
	require.NoError(t, err)
	return guest
}

// call runs an export, and leaves the fuel that it took in r.spent. A call that
// returns must have given back all its stack.
func (r *runner) call(t testing.TB, guest api.Module, export string, args ...uint64) ([]uint64, error) {
	t.Helper()
	global := guest.ExportedGlobal(ExportGauge).(api.MutableGlobal)
	global.Set(uint64(Gauge(0).WithFuel(r.slice)))
	r.spent = 0
	results, err := guest.ExportedFunction(export).Call(context.Background(), args...)
	if err == nil {
		gauge := Gauge(global.Get())
		require.Zero(t, gauge.WithFuel(0), "stack in use")
		r.spent += r.slice - gauge.Fuel()
	}
	return results, err
}
