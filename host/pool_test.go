package host

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/testguest"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

// counter answers each call with the number that its instance has had, up to 9.
// A call with a request runs code first.
func counter(code ...wasm.Code) []byte {
	return onCall(
		wasm.Get(1), wasm.If(code...),
		wasm.GetGlobal(0), wasm.Const(1), wasm.Add, wasm.SetGlobal(0),
		wasm.Const(testguest.Scratch, '0'), wasm.GetGlobal(0), wasm.Add, wasm.Store8,
		testguest.Answer(testguest.Scratch, 1),
	)
}

// echo answers each call with its request.
func echo() []byte {
	const extend, or = 0xad, 0x84
	address := int64(testguest.Condition("m").BufferAddress())
	return onCall(wasm.Const64(address<<32), wasm.Get(1), wasm.Code{extend, or}, wasm.Return)
}

// oneGuest is a budget with room for one instance of a test guest, and not for two.
const oneGuest = 2 << 20

func TestManyCallersShareAFewInstances(t *testing.T) {
	for name, budget := range map[string]int64{"with room": 0, "with room for one": oneGuest} {
		t.Run(name, func(t *testing.T) {
			m := newHost(t, Options{MemoryBudget: budget}).Module(sourceOf(echo(), abi.Limits{}))
			plugins := []*Plugin{configure(t, m, "acme"), configure(t, m, "acme")}
			var callers sync.WaitGroup
			for caller := range 64 {
				callers.Go(func() {
					for i := range 500 {
						request := strings.Repeat(strconv.Itoa(caller), i)
						answer, err := plugins[i%2].Call([]byte(request))
						if !assert.NoError(t, err) || !assert.Equal(t, request, answer) {
							return
						}
					}
				})
			}
			callers.Wait()
			assert.LessOrEqual(t, int(m.instances.Load()), runtime.GOMAXPROCS(0))
		})
	}
}

func TestCallAllocatesOnlyItsAnswer(t *testing.T) {
	p, request := configured(t, onCall(), abi.Limits{}), []byte("request")
	assert.Equal(t, 1, int(testing.AllocsPerRun(100, func() { _, _ = p.Call(request) })))
}

func TestSpinnersBlockNeitherCallersNorTheCollectorNorClose(t *testing.T) {
	h := newHost(t, Options{})
	p := configure(t, h.Module(sourceOf(counter(wasm.Forever()), endless)), "acme")
	spinners := 2 * runtime.GOMAXPROCS(0)
	stopped := make(chan error)
	for range spinners {
		go func() { stopped <- calling(p)() }()
	}
	require.Eventually(t, func() bool { return int(p.pool.module.instances.Load()) == spinners }, time.Minute, time.Millisecond)

	runtime.GC()
	assert.Equal(t, "1", call(t, p, ""))

	require.NoError(t, h.Close())
	for range spinners {
		assert.ErrorIs(t, <-stopped, ErrClosed)
	}
	assert.ErrorIs(t, calling(p)(), ErrClosed)
}

func TestTenantsNeverShareAnInstance(t *testing.T) {
	m := newHost(t, Options{}).Module(sourceOf(counter(), abi.Limits{}))
	a := configure(t, m, "a")
	assert.EqualValues(t, 1, m.instances.Load(), "the first tenant takes over the instance that described")
	b := configure(t, m, "b")
	assert.Equal(t, []string{"1", "2", "1", "3"}, []string{call(t, a, ""), call(t, a, ""), call(t, b, ""), call(t, a, "")})
}

func TestInstancesAreReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		code wasm.Code
		wear func(*testing.T, *Plugin)
	}{
		"after a trap": {wasm.Unreachable, func(t *testing.T, p *Plugin) { requireFault(t, calling(p)(), "trapped") }},
		"once large": {wasm.Do(wasm.Const(1100), wasm.MemoryGrow, wasm.Drop), func(t *testing.T, p *Plugin) {
			assert.Equal(t, "2", call(t, p, "grow"))
		}},
		"after many configs": {nil, func(t *testing.T, p *Plugin) {
			for range maxHandles {
				configure(t, p.pool.module, "acme")
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := configured(t, counter(c.code), abi.Limits{})
			assert.Equal(t, "1", call(t, p, ""))
			c.wear(t, p)
			assert.Equal(t, "1", call(t, p, ""))
			assert.Equal(t, "2", call(t, p, ""))
		})
	}
}

func TestBudgetEvictsIdleInstances(t *testing.T) {
	h := newHost(t, Options{MemoryBudget: oneGuest})
	a := configure(t, h.Module(sourceOf(counter(), abi.Limits{})), "a")
	b := configure(t, h.Module(sourceOf(echo(), abi.Limits{})), "b")
	for range 3 {
		assert.Equal(t, "1", call(t, a, ""))
		assert.Equal(t, "hello", call(t, b, "hello"))
		assert.LessOrEqual(t, h.budget.used.Load(), int64(oneGuest))
	}
}

func TestBudgetThatIsPassedIsRetryable(t *testing.T) {
	const cause = "passed the memory budget of"
	greedy := sourceOf(counter(wasm.Const(100), wasm.MemoryGrow, wasm.Drop), abi.Limits{})
	p := configure(t, newHost(t, Options{MemoryBudget: oneGuest}).Module(greedy), "acme")
	assert.True(t, requireFault(t, calling(p)(), cause).Retryable)
	assert.Equal(t, "1", call(t, p, ""))

	_, err := newHost(t, Options{MemoryBudget: 1}).Module(greedy).Describe()
	assert.True(t, requireFault(t, err, cause).Retryable)
}

func TestIdleModulesAreUnloadedAndComeBack(t *testing.T) {
	h, loads, module := newHost(t, Options{}), 0, counter()
	p := configure(t, h.Module(Source{Digest: Digest(module), Bytes: func() ([]byte, error) {
		loads++
		return module, nil
	}}), "acme")
	sweep := func(times int) {
		for range times {
			h.sweep()
		}
	}
	for _, want := range []string{"1", "2", "3"} {
		sweep(instanceSweeps)
		assert.Equal(t, want, call(t, p, ""), "use keeps an instance")
	}

	sweep(instanceSweeps + 1)
	assert.Zero(t, h.budget.used.Load())
	assert.Len(t, h.loadedModules(), 1)
	sweep(moduleSweeps)
	assert.Empty(t, h.loadedModules())

	assert.Equal(t, "1", call(t, p, ""))
	assert.Equal(t, 2, loads)
}

func TestModulesThatNothingHoldsAreForgotten(t *testing.T) {
	h := newHost(t, Options{})
	configure(t, h.Module(sourceOf(counter(), abi.Limits{})), "acme")
	for range instanceSweeps + moduleSweeps + 1 {
		h.sweep()
	}
	runtime.GC()
	h.sweep()
	assert.Empty(t, h.modules)
}
