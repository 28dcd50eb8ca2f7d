package host

import (
	"bytes"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/host/internal/wasi"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

// endless leaves nothing but Close to stop a guest.
var endless = abi.Limits{Fuel: 1 << 62, Timeout: time.Hour}

func faultInTime(t *testing.T, cause string, operation func() error) Fault {
	t.Helper()
	start := time.Now()
	err := operation()
	assert.Less(t, time.Since(start), 2*time.Second)
	return requireFault(t, err, cause)
}

func calling(p *Plugin) func() error {
	return func() error {
		_, err := p.Call([]byte("request"))
		return err
	}
}

func onCall(code ...wasm.Code) []byte {
	guest := testguest.Condition("m")
	guest.OnCall = wasm.Do(code...)
	return guest.Bytes()
}

func TestHostileCallsEachCostOneFault(t *testing.T) {
	for _, hostile := range testguest.Hostile {
		t.Run(hostile.Name, func(t *testing.T) {
			p := configured(t, hostile.Module("hostile"), abi.Limits{})
			if hostile.Cause == "" {
				assert.Equal(t, testguest.LastWords, call(t, p, ""))
				return
			}
			assert.Equal(t, testguest.LastWords, faultInTime(t, hostile.Cause, calling(p)).Output)
			assert.Zero(t, p.pool.module.instances.Load(), "the instance is thrown away")
		})
	}
}

func TestEveryOperationIsBounded(t *testing.T) {
	places := map[string]func(*testguest.Guest) *wasm.Code{
		"start":      func(g *testguest.Guest) *wasm.Code { return &g.OnStart },
		"initialize": func(g *testguest.Guest) *wasm.Code { return &g.OnInitialize },
		"buffer":     func(g *testguest.Guest) *wasm.Code { return &g.OnBuffer },
		"describe":   func(g *testguest.Guest) *wasm.Code { return &g.OnDescribe },
		"configure":  func(g *testguest.Guest) *wasm.Code { return &g.OnConfigure },
	}
	for place, code := range places {
		for _, hostile := range testguest.Hostile {
			answers := hostile.Name == "wild_pointer" || hostile.Name == "nonsense"
			if answers && place != "describe" && place != "configure" {
				continue
			}
			t.Run(place+"/"+hostile.Name, func(t *testing.T) {
				guest := testguest.Condition("m")
				*code(&guest) = hostile.Code
				m := newHost(t, Options{}).Module(sourceOf(guest.Bytes(), abi.Limits{Fuel: 50_000_000}))
				faultInTime(t, hostile.Cause, func() error {
					_, err := m.Configure("acme", checkUse)
					return err
				})
				assert.Zero(t, m.instances.Load())
			})
		}
	}
}

func TestLoopsOfExpensiveWorkAreStopped(t *testing.T) {
	const big = 64 << 20
	store := func(address, value int32) wasm.Code { return wasm.Do(wasm.Const(address, value), wasm.Store) }
	host := func(function uint32, args ...int32) wasm.Code {
		return wasm.Do(wasm.Call(function, args...), wasm.Drop)
	}
	for name, body := range map[string]wasm.Code{
		"memory.fill": wasm.Do(wasm.Const(0, 0, big), wasm.MemoryFill),
		"memory.copy": wasm.Do(wasm.Const(0, big/2, big/2), wasm.MemoryCopy),
		"memory.grow": wasm.Do(wasm.Const(0), wasm.MemoryGrow, wasm.Drop),
		"ref.func":    wasm.Do(wasm.RefFunc(testguest.FuncRecurse), wasm.Drop),
		"long body":   bytes.Repeat(wasm.Do(wasm.GetGlobal(0), wasm.Const(1), wasm.Add, wasm.Const(3), wasm.Div, wasm.SetGlobal(0)), 2000),
		"random_get":  host(testguest.FuncRandom, 0, big),
		"poll_oneoff": wasm.Do(store(28, 1<<30), host(testguest.FuncPoll, 0, 64, 1, 128)),
		"long poll":   host(testguest.FuncPoll, 0, big/2, big/2/48, 0),
		"flood":       wasm.Do(store(4, big), host(testguest.FuncWrite, 1, 0, 1, 8)),
		"empty flood": host(testguest.FuncWrite, 1, big/2, big/2/8, 8),
	} {
		t.Run(name, func(t *testing.T) {
			p := configured(t, onCall(wasm.Const(big/pageBytes), wasm.MemoryGrow, wasm.Drop, wasm.Forever(body)), abi.Limits{})
			var fault Fault
			allocated := allocatedBy(func() { fault = faultInTime(t, "limit of", calling(p)) })
			assert.LessOrEqual(t, len(fault.Output), wasi.MaxOutput)
			assert.Less(t, allocated, uint64(8<<20))
		})
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestRecursionTakesLittleHostMemory(t *testing.T) {
	p := configured(t, onCall(wasm.Call(testguest.FuncRecurse)), abi.Limits{})
	assert.Less(t, allocatedBy(func() { faultInTime(t, "stack limit", calling(p)) }), uint64(32<<20))
}

func TestLimitsAreNamed(t *testing.T) {
	wildBuffer := testguest.Condition("m")
	wildBuffer.OnBuffer = wasm.Do(wasm.Const(-4), wasm.Return)
	for cause, c := range map[string]struct {
		wasm      []byte
		limits    abi.Limits
		request   int
		retryable bool
	}{
		"passed the fuel limit of 1000": {wasm: onCall(wasm.Forever()), limits: abi.Limits{Fuel: 1000}},
		"passed the time limit of 10ms": {
			wasm: onCall(wasm.Forever()), limits: abi.Limits{Fuel: endless.Fuel, Timeout: 10 * time.Millisecond}, retryable: true,
		},
		"passed the memory limit of 2 MiB": {wasm: onCall(wasm.Const(32), wasm.MemoryGrow, wasm.Drop), limits: abi.Limits{MemoryBytes: 2 << 20}},
		"an answer of 1025 bytes, which passes the message limit of 1 KiB": {
			wasm: onCall(testguest.Answer(0, 1025)), limits: abi.Limits{MessageBytes: 1024},
		},
		"a request of 1025 bytes, which passes the message limit of 1 KiB": {
			wasm: onCall(), limits: abi.Limits{MessageBytes: 1024}, request: 1025,
		},
		"trapped: integer divide by zero":      {wasm: onCall(wasm.Const(1, 0), wasm.Div, wasm.Drop)},
		"trapped: out of bounds memory access": {wasm: onCall(wasm.Const(-1), wasm.Load, wasm.Drop)},
		"wild pointer: a buffer of":            {wasm: wildBuffer.Bytes()},
	} {
		t.Run(cause, func(t *testing.T) {
			p, err := newHost(t, Options{}).Module(sourceOf(c.wasm, c.limits)).Configure("acme", checkUse)
			if err == nil {
				_, err = p.Call(make([]byte, c.request))
			}
			assert.Equal(t, c.retryable, requireFault(t, err, cause).Retryable)
		})
	}
}

func TestShortCallsNeverTimeOut(t *testing.T) {
	p := configured(t, onCall(wasm.Call(testguest.FuncFanOut, 16)), abi.Limits{Timeout: time.Nanosecond})
	assert.Equal(t, live, call(t, p, ""))
	require.Greater(t, p.pool.idle[0].tank.spent, int64(fuelSlice), "the call came back for fuel")
}

func TestOutputIsThatOfTheFailedOperation(t *testing.T) {
	guest := testguest.Condition("m")
	guest.OnConfigure, guest.OnCall = wasm.Call(testguest.FuncPrint), wasm.Unreachable
	assert.EqualError(t, calling(configured(t, guest.Bytes(), abi.Limits{}))(), "trapped: unreachable")
}
