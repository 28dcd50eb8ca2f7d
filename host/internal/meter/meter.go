// Package meter checks a Wasm module and rewrites it so that it accounts for
// its own fuel and call stack.
//
// The rewritten module exports one more global, its [Gauge], and imports two
// more functions, through which the host has its say. The original code can
// reach none of the three: every index is checked against the original module.
//
// The package reads WebAssembly 2.0 and refuses every later proposal. It does
// not check types, which it leaves to the runtime.
package meter

import (
	"bytes"
	"errors"
	"slices"
)

// Version changes whenever the same input would give another result, which
// retires the modules that caches hold.
const Version = 1

// The names that the rewrite adds. A module may use none that starts with Reserved.
const (
	Reserved = "braid:"
	// ExportGauge is a mutable i64 that holds a Gauge, and starts empty.
	ExportGauge = Reserved + "gauge"
	// ImportModule holds the two hooks, whose type is () -> ().
	ImportModule = Reserved + "meter"
	// ImportRefuel is called when the gauge shows no fuel or a full stack. It
	// must refill the gauge or stop the guest.
	ImportRefuel = "refuel"
	// ImportTableFull is called when table.grow has failed for MaxTableEntries.
	ImportTableFull = "table_full"
)

// hooks are imported after the module's own imports, so the index of each
// function that it defines moves up by their number.
var hooks = [...]string{ImportRefuel, ImportTableFull}

// Module is a rewritten module, and what the original declares.
type Module struct {
	Wasm    []byte `json:"-"`
	Imports []Import
	// Exports maps each name to its type: "memory", "table", "global", or a
	// signature such as "(i32, i32) -> i64".
	Exports map[string]string
	// MemoryPages is the initial size of its memory.
	MemoryPages uint32
	// TableEntries is the most that its tables can come to hold.
	TableEntries uint32
}

// Import is one import. Type is written as in [Module.Exports].
type Import struct {
	Module, Name, Type string
}

// The ids of the sections.
const (
	sectionCustom = iota
	sectionType
	sectionImport
	sectionFunction
	sectionTable
	sectionMemory
	sectionGlobal
	sectionExport
	sectionStart
	sectionElement
	sectionCode
	sectionData
	sectionDataCount
)

var sectionOrder = []byte{
	sectionType, sectionImport, sectionFunction, sectionTable, sectionMemory, sectionGlobal,
	sectionExport, sectionStart, sectionElement, sectionDataCount, sectionCode, sectionData,
}

var preamble = []byte("\x00asm\x01\x00\x00\x00")

// A section of the output is a vector, unless it is the start or the data count.
type section struct {
	count   uint32
	entries []byte
}

func (s *section) add(entry ...byte) {
	s.count++
	s.entries = append(s.entries, entry...)
}

// A rewriter reads one module, once, from front to back.
type rewriter struct {
	reader
	size     uint64 // of the input
	module   Module
	sections [sectionDataCount + 1]section

	types     []signature
	functions []uint32 // the type of each, imports first
	imported  uint32   // how many of them are imports
	tables    []table
	memories  uint32
	globals   uint32
	mutable   uint32 // how many of the globals are

	declared   map[uint32]bool   // the functions that ref.func may name
	references map[uint32]uint32 // the added global that holds each that it does name
	addedTypes map[string]uint32
	elements   uint64
	complexity uint64
}

// Rewrite checks a module and returns its metered form, without custom
// sections. Its time and memory are linear in the size of the input.
func Rewrite(wasm []byte) (*Module, error) {
	if !bytes.HasPrefix(wasm, preamble[:4]) {
		return nil, errors.New(`not a WebAssembly module: it does not start with "\0asm"`)
	}
	if !bytes.HasPrefix(wasm, preamble) {
		return nil, errors.New("not a core WebAssembly module of version 1 (components are not supported)")
	}
	r := &rewriter{
		reader:     reader{data: wasm, pos: len(preamble)},
		size:       uint64(len(wasm)),
		module:     Module{Exports: map[string]string{}},
		declared:   map[uint32]bool{},
		references: map[uint32]uint32{},
		addedTypes: map[string]uint32{},
	}
	for ahead := sectionOrder; r.more(); {
		id := r.byte()
		if id != sectionCustom {
			at := slices.Index(ahead, id)
			if at < 0 {
				r.fail("section %d is unknown, repeated or out of order", id)
			}
			ahead = ahead[at+1:]
		}
		r.sized(func() { r.readSection(id) })
	}
	if bodies := r.sections[sectionCode].count; r.imported+bodies != uint32(len(r.functions)) {
		r.fail("some functions have no body")
	}
	if r.err != nil {
		return nil, r.err
	}
	r.addMeter()
	module := r.module
	module.Wasm = r.assemble()
	return &module, nil
}

func (r *rewriter) readSection(id byte) {
	out := &r.sections[id]
	switch id {
	case sectionCustom:
		r.name()
		r.pos = len(r.data)
	case sectionType:
		r.copyVector(out, "types", maxTypes, r.readType)
	case sectionImport:
		r.copyVector(out, "imports", maxImports, r.readImport)
	case sectionFunction:
		r.copyVector(out, "functions", maxFunctions, r.readFunction)
	case sectionTable:
		r.readTables()
	case sectionMemory:
		r.copyVector(out, "memories", 1, r.readMemory)
	case sectionGlobal:
		r.rewriteVector(out, "globals", maxGlobals, r.rewriteGlobal)
	case sectionExport:
		r.rewriteVector(out, "exports", maxExports, r.rewriteExport)
	case sectionStart:
		out.entries = appendU32(nil, r.moved(r.functionIndex()))
	case sectionElement:
		r.rewriteVector(out, "element segments", maxSegments, r.rewriteElement)
	case sectionDataCount:
		out.entries = appendU32(nil, r.u32())
	case sectionCode:
		r.readCode()
	case sectionData:
		r.copyVector(out, "data segments", maxSegments, r.readData)
	}
}

// copyVector checks each entry of a section, and keeps them as they are.
func (r *rewriter) copyVector(out *section, what string, limit uint32, read func()) {
	out.count = r.count(what, limit)
	start := r.pos
	for i := uint32(0); i < out.count && r.err == nil; i++ {
		read()
	}
	out.entries = r.since(start)
}

// rewriteVector has each entry of a section append its new form.
func (r *rewriter) rewriteVector(out *section, what string, limit uint32, rewrite func([]byte) []byte) {
	out.count = r.count(what, limit)
	for i := uint32(0); i < out.count && r.err == nil; i++ {
		out.entries = rewrite(out.entries)
	}
}
