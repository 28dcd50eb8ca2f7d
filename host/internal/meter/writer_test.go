package meter

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/braid-engine/braid/internal/testguest/wasm"
)

func fuelOf(t *testing.T, module []byte) int64 {
	t.Helper()
	r := newRunner(t, wazero.NewRuntimeConfig(), 1000, math.MaxInt64)
	_, err := r.call(t, r.start(t, module), "f")
	require.NoError(t, err)
	return r.spent
}

func nops(n int) wasm.Code { return bytes.Repeat([]byte{opNop}, n) }

// repeat counts in local 0.
func repeat(n int32, code ...wasm.Code) wasm.Code {
	return wasm.Do(wasm.Const(n), wasm.Set(0),
		wasm.Loop(wasm.Do(code...), wasm.Get(0), wasm.Const(1), wasm.Sub, wasm.Set(0), wasm.Get(0), wasm.BrIf(0)))
}

func TestFuelFollowsWhatRuns(t *testing.T) {
	withTable := func(code ...wasm.Code) []byte {
		return wasm.Module{Tables: []uint32{1000}, Funcs: []wasm.Func{{Name: "f", Body: wasm.Do(code...)}}}.Bytes()
	}
	for name, c := range map[string]struct {
		module []byte
		fuel   int64
	}{
		"a long body":            {function(0, nops(50_000)), 50_000},
		"a long loop body":       {function(1, repeat(100, nops(5000))), 500_000},
		"code that is passed by": {function(1, repeat(100, nops(1000), wasm.Const(0), wasm.If(nops(50_000)))), 100_000},
		"a constant length":      {function(1, repeat(100, wasm.Const(0, 0, 500), wasm.MemoryFill)), 100 * 500 << shiftPerByte},
		"memory.fill":            {function(0, wasm.Const(0, 0, 60_000), wasm.MemoryFill), 60_000 << shiftPerByte},
		"memory.copy":            {function(0, wasm.Const(0, 0, 1, 59_999), wasm.Add, wasm.MemoryCopy), 60_000 << shiftPerByte},
		"table.fill":             {withTable(wasm.Const(0), wasm.NullFunc, wasm.Const(1000), wasm.TableFill), 1000 << shiftPerEntry},
		"table.grow":             {withTable(wasm.NullFunc, wasm.Const(9000), wasm.TableGrow, wasm.Drop), 9000 << shiftPerEntry},
	} {
		t.Run(name, func(t *testing.T) {
			fuel := fuelOf(t, c.module)
			assert.GreaterOrEqual(t, fuel, c.fuel)
			assert.Less(t, fuel, c.fuel*12/10)
		})
	}
}

func TestEveryWayToRepeatIsStopped(t *testing.T) {
	for name, c := range map[string]struct {
		code wasm.Code
		want error
	}{
		"br":        {wasm.Forever(), errOutOfFuel},
		"br_if":     {wasm.Loop(wasm.Const(1), wasm.BrIf(0)), errOutOfFuel},
		"br_table":  {wasm.Loop(wasm.Const(7), wasm.BrTable(1, 0)), errOutOfFuel},
		"dispatch":  {wasm.Loop(wasm.Block(wasm.Get(0), wasm.BrTable(0)), wasm.Const(0), wasm.Set(0), wasm.Br(0)), errOutOfFuel},
		"to itself": {wasm.Loop(wasm.Block(wasm.Get(0), wasm.BrTable(0, 1)), wasm.Const(1), wasm.Set(0), wasm.Br(0)), errOutOfFuel},
		"call":      {wasm.Call(0), errStackFull},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t, wazero.NewRuntimeConfig(), 1000, 5_000_000)
			_, err := r.call(t, r.start(t, function(1, c.code)), "f")
			assert.ErrorIs(t, err, c.want)
		})
	}
}

func TestTablesShareOneLimit(t *testing.T) {
	r := newRunner(t, wazero.NewRuntimeConfig(), 1000, math.MaxInt64)
	grow := wasm.Func{
		Name: "f", Type: wasm.Type{Params: []byte{wasm.I32}, Results: []byte{wasm.I32}},
		Body: wasm.Do(wasm.NullFunc, wasm.Get(0), wasm.TableGrow),
	}
	guest := r.start(t, wasm.Module{Tables: []uint32{0, 0}, Funcs: []wasm.Func{grow}}.Bytes())
	for full, entries := range []uint64{MaxTableEntries / 2, 1} {
		_, err := r.call(t, guest, "f", entries)
		require.NoError(t, err)
		assert.Equal(t, full, r.tablesFull)
	}
}

// randomDispatch is a function in the manner of Go's compiler, whose blocks
// jump to one another at random. It returns a hash of the blocks that it ran,
// and a count of the instructions that they held at least.
func randomDispatch(random *rand.Rand) []byte {
	const pc, steps, hash, count = 0, 1, 2, 3
	add := func(local uint32, n int32) wasm.Code {
		return wasm.Do(wasm.Get(local), wasm.Const(n), wasm.Add, wasm.Set(local))
	}
	blocks := 1 + random.Uint32N(12)
	table := make([]uint32, 1+random.IntN(20))
	for i := range table {
		table[i] = random.Uint32N(blocks)
	}
	code := wasm.Do(wasm.Get(pc), wasm.BrTable(table...))
	for i := range blocks {
		loop, size := blocks-1-i, random.Int32N(300)
		code = wasm.Do(
			wasm.Block(code),
			add(steps, 1), wasm.Get(steps), wasm.Const(200), wasm.Ne, wasm.Eqz, wasm.BrIf(loop+1),
			nops(int(size)), add(count, size+20),
			wasm.Get(hash), wasm.Get(hash), wasm.Get(hash), wasm.Add, wasm.Add, wasm.Set(hash), add(hash, random.Int32()),
			wasm.Get(hash), wasm.Const(1<<random.IntN(32)), wasm.Code{0x71}, // i32.and
			wasm.If(wasm.Const(random.Int32N(24)-2), wasm.Set(pc), wasm.Br(loop+1)),
		)
	}
	return wasm.Module{Funcs: []wasm.Func{{
		Name: "f", Type: wasm.Type{Results: []byte{wasm.I32, wasm.I32}}, Locals: 4,
		Body: wasm.Do(wasm.Block(wasm.Loop(code)), wasm.Get(hash), wasm.Get(count)),
	}}}.Bytes()
}

func TestDispatchLoopsRunAsBeforeAndPayTheirWay(t *testing.T) {
	r := newRunner(t, wazero.NewRuntimeConfig(), 1000, math.MaxInt64)
	for seed := range uint64(300) {
		module := randomDispatch(rand.New(rand.NewPCG(seed, 0)))
		plain, err := r.Instantiate(context.Background(), module)
		require.NoError(t, err)
		want, err := plain.ExportedFunction("f").Call(context.Background())
		require.NoError(t, err)

		got, err := r.call(t, r.start(t, module), "f")
		require.NoError(t, err)
		require.Equal(t, want, got, "seed %d", seed)
		ran := int64(uint32(got[1]))
		require.GreaterOrEqual(t, r.spent, ran, "seed %d", seed)
		require.Less(t, r.spent, 8*ran+2*creditLimit, "seed %d", seed)
	}
}
