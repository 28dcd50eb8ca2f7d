package meter

import (
	"fmt"
	"math"
	"strings"
)

// The kinds of import and export.
const (
	kindFunction = iota
	kindTable
	kindMemory
	kindGlobal
)

var kindNames = [...]string{kindTable: "table", kindMemory: "memory", kindGlobal: "global"}

type table struct {
	element  byte
	min, max uint32
	capped   bool // max is the sandbox's, and not the module's own
}

func (r *rewriter) unreservedName() string {
	name := r.name()
	if strings.HasPrefix(name, Reserved) {
		r.stop(fmt.Errorf("the name %q is reserved, as are all that start with %q", name, Reserved))
	}
	return name
}

func (r *rewriter) readImport() {
	entry := Import{Module: r.unreservedName(), Name: r.name()}
	kind := r.byte()
	switch kind {
	case kindFunction:
		r.readFunction()
		entry.Type = r.signatureOf(r.imported).String()
		r.imported++
	case kindTable:
		r.tables = append(r.tables, r.table())
	case kindMemory:
		r.readMemory()
	case kindGlobal:
		r.readGlobalType()
	default:
		r.unsupported("import kind", uint32(kind))
		return
	}
	entry.Type += kindNames[kind]
	r.module.Imports = append(r.module.Imports, entry)
}

func (r *rewriter) readFunction() { r.functions = append(r.functions, r.typeIndex()) }

func (r *reader) limits() (minimum, maximum uint32) {
	flags := r.byte()
	if flags > 1 {
		r.unsupported("kind of limits", uint32(flags))
	}
	minimum, maximum = r.u32(), math.MaxUint32
	if flags == 1 {
		maximum = r.u32()
	}
	return minimum, maximum
}

func (r *reader) table() table {
	t := table{element: r.referenceType()}
	t.min, t.max = r.limits()
	return t
}

// readTables gives each table a maximum: an equal share of the room that their
// initial sizes leave under MaxTableEntries.
func (r *rewriter) readTables() {
	first, n := len(r.tables), r.count("tables", maxTables)
	var entries uint64
	for range n {
		t := r.table()
		r.tables = append(r.tables, t)
		entries += uint64(t.min)
	}
	if !r.within("table entries", entries, MaxTableEntries) {
		return
	}
	r.module.TableEntries = uint32(entries)
	for i := range r.tables[first:] {
		t := &r.tables[first+i]
		if room := t.min + (MaxTableEntries-uint32(entries))/n; t.max > room {
			t.max, t.capped = room, true
		}
		r.sections[sectionTable].add(appendU32(appendU32([]byte{t.element, 1}, t.min), t.max)...)
	}
}

func (r *rewriter) readMemory() {
	r.module.MemoryPages, _ = r.limits()
	r.memories++
}

func (r *rewriter) readGlobalType() {
	r.valueType()
	mutable := r.byte()
	if mutable > 1 {
		r.unsupported("mutability", uint32(mutable))
	}
	r.mutable += uint32(mutable)
	r.globals++
}

func (r *rewriter) rewriteGlobal(out []byte) []byte {
	start := r.pos
	r.readGlobalType()
	return r.rewriteConstant(append(out, r.since(start)...))
}

func (r *rewriter) rewriteExport(out []byte) []byte {
	name, kind := r.unreservedName(), r.byte()
	var index uint32
	switch kind {
	case kindFunction:
		function := r.declare()
		r.module.Exports[name] = r.signatureOf(function).String()
		index = r.moved(function)
	case kindTable:
		index = r.tableIndex()
	case kindMemory:
		index = r.index("memory", r.memories)
	case kindGlobal:
		index = r.globalIndex()
	default:
		r.unsupported("export kind", uint32(kind))
		return out
	}
	if kind != kindFunction {
		r.module.Exports[name] = kindNames[kind]
	}
	return appendU32(append(appendSized(out, name), kind), index)
}

// declare reads a function's index outside the code, which lets ref.func name it.
func (r *rewriter) declare() uint32 {
	function := r.functionIndex()
	r.declared[function] = true
	return function
}

func (r *rewriter) tableIndex() uint32  { return r.index("table", uint32(len(r.tables))) }
func (r *rewriter) globalIndex() uint32 { return r.index("global", r.globals) }
