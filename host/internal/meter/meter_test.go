package meter

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/internal/testguest/wasm"
)

func function(locals uint32, code ...wasm.Code) []byte {
	return wasm.Module{Pages: 1, Funcs: []wasm.Func{{Name: "f", Locals: locals, Body: wasm.Do(code...)}}}.Bytes()
}

func raw(sections ...[]byte) []byte {
	return append([]byte(wasm.Preamble), slices.Concat(sections...)...)
}

func nested(op byte, depth int) wasm.Code {
	return wasm.Do(bytes.Repeat([]byte{op, typeEmpty}, depth), bytes.Repeat([]byte{opEnd}, depth))
}

func TestRefusals(t *testing.T) {
	emptyType := wasm.Section(sectionType, []byte{typeFunction, 0, 0})
	branches := bytes.Repeat(wasm.Do(wasm.Get(0), wasm.BrIf(0)), 1000)
	for want, module := range map[string][]byte{
		"not a WebAssembly module":                  []byte("#!/bin/sh"),
		"components are not supported":              []byte("\x00asm\x0d\x00\x01\x00"),
		"unexpected end":                            function(0)[:30],
		"repeated or out of order":                  raw(emptyType, emptyType),
		"some functions have no body":               raw(emptyType, wasm.Section(sectionFunction, []byte{0})),
		"bytes are left over":                       function(0, wasm.Code{opEnd}),
		"integer too large":                         function(0, wasm.Code{opI32Const, 0xff, 0xff, 0xff, 0xff, 0x0f}),
		"an else has no if":                         function(0, wasm.Code{opElse}),
		"instruction 0x12 is not in WebAssembly 2":  function(0, wasm.Code{0x12, 0}),
		"instruction 0xfe is not in WebAssembly 2":  function(0, wasm.Code{0xfe, 3, 0}),
		"0xfd 0x100 is not in WebAssembly 2":        function(0, wasm.Code{opVector, 0x80, 2}),
		"kind of limits 0x3 is not in WebAssembly":  raw(wasm.Section(sectionMemory, []byte{3, 1, 1})),
		"too many types: 4294967295":                raw([]byte{sectionType, 5, 0xff, 0xff, 0xff, 0xff, 0x0f}),
		"too many locals in one function: 40000000": function(40_000_000),
		"too many parameters":                       wasm.Module{Funcs: []wasm.Func{{Type: wasm.Type{Params: make([]byte, 129)}}}}.Bytes(),
		"too many bytes in one function":            function(0, bytes.Repeat([]byte{opNop}, maxBodyBytes)),
		"too many nested blocks":                    function(0, nested(opBlock, maxNesting+1)),
		"too many nested loops":                     function(0, nested(opLoop, maxLoopNesting+1)),
		"times branches in one function":            function(maxLocals, branches),
		"times branches for its size":               wasm.Module{Funcs: slices.Repeat([]wasm.Func{{Locals: 900, Body: branches}}, 3)}.Bytes(),
		"too many table entries":                    wasm.Module{Tables: []uint32{MaxTableEntries, 1}}.Bytes(),
		"too many tables":                           wasm.Module{Tables: make([]uint32, maxTables+1)}.Bytes(),
		"too many globals":                          wasm.Module{Globals: maxGlobals + 1}.Bytes(),

		// Each of these would reach what the rewrite adds.
		`"braid:gauge" is reserved`:    wasm.Module{Funcs: []wasm.Func{{Name: ExportGauge}}}.Bytes(),
		`"braid:meter" is reserved`:    wasm.Module{Imports: []wasm.Import{{Module: ImportModule, Name: ImportRefuel}}}.Bytes(),
		"global 0 is out of range":     function(0, wasm.Const64(1<<62), wasm.SetGlobal(0)),
		"global 1 is out of range":     raw(wasm.Section(sectionExport, []byte{1, 'g', kindGlobal, 1})),
		"function 1 is out of range":   function(0, wasm.Call(1)),
		"local 1 is out of range":      function(1, wasm.Get(1)),
		"label 1 is out of range":      function(0, wasm.Br(1)),
		"block type 1 is out of range": function(0, wasm.Code{opBlock, 1, opEnd}),
	} {
		t.Run(want, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Rewrite(module)
			runtime.ReadMemStats(&after)
			require.ErrorContains(t, err, want)
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(32<<20))
		})
	}
}

func TestDeclarations(t *testing.T) {
	module, err := Rewrite(wasm.Module{
		Imports: []wasm.Import{{Module: "m", Name: "i", Type: wasm.Type{Params: []byte{wasm.I32, wasm.I64}}}},
		Funcs:   []wasm.Func{{Name: "f", Type: wasm.Type{Results: []byte{wasm.I64}}, Body: wasm.Const64(1)}},
		Tables:  []uint32{3, 4},
		Pages:   5,
	}.Bytes())
	require.NoError(t, err)
	module.Wasm = nil
	assert.Equal(t, &Module{
		Imports:      []Import{{Module: "m", Name: "i", Type: "(i32, i64) -> ()"}},
		Exports:      map[string]string{"f": "() -> i64", "memory": "memory"},
		MemoryPages:  5,
		TableEntries: 7,
	}, module)
}

func TestPaddedOpcodesAndCustomSectionsAreDropped(t *testing.T) {
	const abs = 0x60 // i8x16.abs
	plain, err := Rewrite(function(0, wasm.Unreachable, wasm.Code{opVector, abs}, wasm.Drop))
	require.NoError(t, err)
	padded, err := Rewrite(append(function(0, wasm.Unreachable, wasm.Code{opVector, abs | 0x80, 0}, wasm.Drop), sectionCustom, 3, 1, 'x', 'y'))
	require.NoError(t, err)
	assert.Equal(t, plain.Wasm, padded.Wasm)
}

// Caches hold rewritten modules by Version, so it has to move with the output.
func TestVersionFollowsTheOutput(t *testing.T) {
	sum := sha256.New()
	for _, name := range []string{"br_table.0", "call_indirect.0", "conversions.0", "f64.0", "i32.0", "memory_fill.0", "ref_func.1", "simd_f32x4_arith.0", "table_grow.0"} {
		module, err := Rewrite(readFile(t, filepath.Join(specDir(t), "v2", "testdata", name+".wasm")))
		require.NoError(t, err)
		sum.Write(module.Wasm)
	}
	assert.Equal(t, "1 df78c983a9468a23", fmt.Sprintf("%d %.8x", Version, sum.Sum(nil)), "raise Version, and then record the new sum")
}
