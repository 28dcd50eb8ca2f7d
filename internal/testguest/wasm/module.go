// Package wasm assembles small WebAssembly modules for tests. It checks
// nothing, so it can write invalid ones too.
package wasm

import (
	"encoding/binary"
	"slices"
)

// The value types.
const (
	I32     = 0x7f
	I64     = 0x7e
	Funcref = 0x70
)

// Type is the type of a function.
type Type struct {
	Params, Results []byte
}

// Import is an imported function.
type Import struct {
	Module, Name string
	Type
}

// Func is a function. It is exported if it has a name.
type Func struct {
	Name string
	Type
	Locals uint32 // of type i32, after the parameters
	Body   Code   // without the final end
}

// Module is a module. Functions are indexed from 0, imports first.
type Module struct {
	Imports []Import
	Funcs   []Func
	Tables  []uint32 // the initial size of each table of functions
	Pages   uint32   // of the memory that is exported as "memory"; 0 for no memory
	Globals uint32   // mutable, of type i32, and 0 at first
	Start   *uint32
	Data    []byte // at address 0
}

// Bytes encodes the module.
func (m Module) Bytes() []byte {
	var types, imports, funcs, tables, memories, globals, exports, bodies, data [][]byte
	declare := func(t Type) []byte {
		types = append(types, slices.Concat([]byte{0x60}, sized(t.Params), sized(t.Results)))
		return U32(uint32(len(types) - 1))
	}
	for _, i := range m.Imports {
		imports = append(imports, slices.Concat(sized(i.Module), sized(i.Name), []byte{0}, declare(i.Type)))
	}
	for i, f := range m.Funcs {
		funcs = append(funcs, declare(f.Type))
		bodies = append(bodies, sized(slices.Concat([]byte{1}, U32(f.Locals), []byte{I32}, f.Body, end)))
		if f.Name != "" {
			exports = append(exports, slices.Concat(sized(f.Name), []byte{0}, U32(uint32(len(imports)+i))))
		}
	}
	for _, size := range m.Tables {
		tables = append(tables, append([]byte{Funcref, 0}, U32(size)...))
	}
	if m.Pages > 0 {
		memories = append(memories, append([]byte{0}, U32(m.Pages)...))
		exports = append(exports, append(sized("memory"), 2, 0))
	}
	for range m.Globals {
		globals = append(globals, slices.Concat([]byte{I32, 1}, Const(0), end))
	}
	if len(m.Data) > 0 {
		data = append(data, slices.Concat([]byte{0}, Const(0), end, sized(m.Data)))
	}
	var start []byte
	if m.Start != nil {
		start = append([]byte{8}, sized(U32(*m.Start))...)
	}
	return slices.Concat([]byte(Preamble),
		Section(1, types...), Section(2, imports...), Section(3, funcs...), Section(4, tables...),
		Section(5, memories...), Section(6, globals...), Section(7, exports...), start,
		Section(10, bodies...), Section(11, data...))
}

// Preamble begins every module.
const Preamble = "\x00asm\x01\x00\x00\x00"

// Section encodes a section that is a vector, or nothing if it has no entries.
func Section(id byte, entries ...[]byte) []byte {
	if len(entries) == 0 {
		return nil
	}
	return append([]byte{id}, sized(append(U32(uint32(len(entries))), slices.Concat(entries...)...))...)
}

// U32 encodes an unsigned integer.
func U32(n uint32) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func sized[T string | []byte](content T) []byte {
	return append(U32(uint32(len(content))), content...)
}
