package meter

import "slices"

// gauge is the index of the first added global.
func (r *rewriter) gauge() uint32 { return r.globals }

// hook is the index of one of the added imports.
func (r *rewriter) hook(name string) uint32 {
	return r.imported + uint32(slices.Index(hooks[:], name))
}

// moved is the index of a function in the rewritten module.
func (r *rewriter) moved(function uint32) uint32 {
	if function < r.imported {
		return function
	}
	return function + uint32(len(hooks))
}

// reference is the index of an added global that holds a reference to a
// function. It stands in for ref.func, each execution of which allocates host
// memory that the runtime keeps for the life of the instance.
func (r *rewriter) reference(function uint32) uint32 {
	global, ok := r.references[function]
	if !ok {
		global = r.gauge() + 1 + uint32(len(r.references))
		r.references[function] = global
		r.within("globals and functions named by ref.func", uint64(global), maxGlobals)
	}
	return global
}

// resultType is the index of an added type that has results and no parameters.
func (r *rewriter) resultType(results []byte) uint32 {
	index, ok := r.addedTypes[string(results)]
	if !ok {
		types := &r.sections[sectionType]
		index = types.count
		r.addedTypes[string(results)] = index
		types.add(appendSized([]byte{typeFunction, 0}, results)...)
	}
	return index
}

// addMeter declares what the rewritten bodies use.
func (r *rewriter) addMeter() {
	for _, name := range hooks {
		entry := appendSized(appendSized(nil, ImportModule), name)
		r.sections[sectionImport].add(appendU32(append(entry, kindFunction), r.resultType(nil))...)
	}
	r.sections[sectionExport].add(appendU32(append(appendSized(nil, ExportGauge), kindGlobal), r.gauge())...)

	globals := &r.sections[sectionGlobal]
	globals.add(typeI64, 1, opI64Const, 0, opEnd)
	functions := make([]uint32, len(r.references))
	for function, global := range r.references {
		functions[global-r.gauge()-1] = function
	}
	for _, function := range functions {
		globals.add(append(appendU32([]byte{typeFuncref, 0, opRefFunc}, r.moved(function)), opEnd)...)
	}
}

func (r *rewriter) assemble() []byte {
	const sectionHeader = 11
	size := len(preamble)
	for _, s := range r.sections {
		size += sectionHeader + len(s.entries)
	}
	out := append(make([]byte, 0, size), preamble...)
	for _, id := range sectionOrder {
		s := r.sections[id]
		if len(s.entries) == 0 {
			continue
		}
		var count []byte
		if id != sectionStart && id != sectionDataCount {
			count = appendU32(nil, s.count)
		}
		out = appendU32(append(out, id), uint32(len(count)+len(s.entries)))
		out = append(append(out, count...), s.entries...)
	}
	return out
}
