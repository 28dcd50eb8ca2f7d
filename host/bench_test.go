package host

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/host/internal/meter"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/plugins"
)

// BenchmarkCall is the host's own share of a call: the guest does nothing.
func BenchmarkCall(b *testing.B) {
	p := configured(b, testguest.Condition("idle").Bytes(), abi.Limits{})
	request := abi.AppendValue(nil, "12345")
	b.Run("one caller", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := p.Call(request); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("32 callers a core", func(b *testing.B) {
		b.ReportAllocs()
		b.SetParallelism(32)
		b.RunParallel(func(pb *testing.PB) {
			for pb.Next() {
				if _, err := p.Call(request); err != nil {
					b.Error(err)
				}
			}
		})
	})
}

// BenchmarkMetering runs built-in plugins through the host, and then the same
// module on the bare runtime, as it was built.
func BenchmarkMetering(b *testing.B) {
	module := newHost(b, Options{}).Module(sourceOf(plugins.Wasm, abi.Limits{}))
	bare := newBareGuest(b, plugins.Wasm)
	for handle, c := range []struct{ name, plugin, config, value string }{
		{"comparison", "comparison", `{"variable":"x","operator":">","value":100}`, "250"},
		{"expression", "expression", `{"expression":"x + 1 > 100"}`, "250"},
		{"1000 items", "expression", `{"expression":"all(x, # * 2 > 100)"}`, "[" + strings.Repeat("250,", 999) + "250]"},
	} {
		use := abi.Use{Kind: abi.KindCondition, Name: c.plugin, Config: json.RawMessage(c.config)}
		request := abi.AppendValue(nil, c.value)
		p, err := module.Configure("acme", use)
		require.NoError(b, err)
		bare(abi.ExportConfigure, handle)(p.use)

		b.Run(c.name+"/metered", func(b *testing.B) {
			for b.Loop() {
				if answer, err := p.Call(request); answer != live {
					b.Fatal(answer, err)
				}
			}
			in := p.pool.idle[len(p.pool.idle)-1]
			b.ReportMetric(float64(in.tank.spent+in.tank.handed-meter.Gauge(in.exports.gauge.Get()).Fuel()), "fuel/op")
		})
		b.Run(c.name+"/bare", func(b *testing.B) {
			call := bare(abi.ExportCall, handle)
			for b.Loop() {
				if answer := call(request); string(answer) != live {
					b.Fatal(strconv.Quote(string(answer)))
				}
			}
		})
	}
}

// newBareGuest starts a module with no meter, and returns a way to call its exports.
func newBareGuest(b *testing.B, wasm []byte) func(export string, handle int) func(request []byte) []byte {
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	b.Cleanup(func() { require.NoError(b, runtime.Close(ctx)) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	guest, err := runtime.InstantiateWithConfig(ctx, wasm, wazero.NewModuleConfig().WithStartFunctions(abi.ExportInitialize))
	require.NoError(b, err)
	buffer, err := guest.ExportedFunction(abi.ExportBuffer).Call(ctx, 64<<10)
	require.NoError(b, err)

	return func(export string, handle int) func([]byte) []byte {
		function, stack := guest.ExportedFunction(export), make([]uint64, 2)
		return func(request []byte) []byte {
			guest.Memory().Write(uint32(buffer[0]), request)
			stack[0], stack[1] = uint64(handle), uint64(len(request))
			if err := function.CallWithStack(ctx, stack); err != nil {
				b.Fatal(err)
			}
			answer, _ := guest.Memory().Read(uint32(stack[0]>>32), uint32(stack[0]))
			return answer
		}
	}
}

// BenchmarkLoad takes the built-in module from its bytes to its description.
func BenchmarkLoad(b *testing.B) {
	source := sourceOf(plugins.Wasm, abi.Limits{})
	load := func(dir string) {
		h, err := New(Options{CacheDir: dir})
		require.NoError(b, err)
		_, err = h.Module(source).Describe()
		require.NoError(b, err)
		require.NoError(b, h.Close())
	}
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			load(b.TempDir())
		}
	})
	b.Run("warm", func(b *testing.B) {
		dir := b.TempDir()
		load(dir)
		for b.Loop() {
			load(dir)
		}
	})
}
