package meter

import "strings"

// The encodings of types.
const (
	typeEmpty     = 0x40
	typeFunction  = 0x60
	typeExternref = 0x6f
	typeFuncref   = 0x70
	typeV128      = 0x7b
	typeF64       = 0x7c
	typeF32       = 0x7d
	typeI64       = 0x7e
	typeI32       = 0x7f
)

var typeNames = [256]string{
	typeI32: "i32", typeI64: "i64", typeF32: "f32", typeF64: "f64",
	typeV128: "v128", typeFuncref: "funcref", typeExternref: "externref",
}

type signature struct {
	params, results []byte
}

func (s signature) values() uint32 { return uint32(len(s.params) + len(s.results)) }

func (s signature) String() string {
	if len(s.results) == 1 {
		return typeList(s.params) + " -> " + typeNames[s.results[0]]
	}
	return typeList(s.params) + " -> " + typeList(s.results)
}

func typeList(types []byte) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = typeNames[t]
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (r *rewriter) readType() {
	if form := r.byte(); form != typeFunction {
		r.unsupported("type", uint32(form))
	}
	r.types = append(r.types, signature{r.valueTypes("parameters"), r.valueTypes("results")})
}

func (r *reader) valueTypes(what string) []byte {
	n := r.count(what, maxValues)
	start := r.pos
	for range n {
		r.valueType()
	}
	return r.since(start)
}

func (r *reader) valueType() {
	if t := r.byte(); typeNames[t] == "" {
		r.unsupported("value type", uint32(t))
	}
}

func (r *reader) referenceType() byte {
	t := r.byte()
	if t != typeFuncref && t != typeExternref {
		r.unsupported("reference type", uint32(t))
	}
	return t
}

func (r *reader) unsupported(what string, code uint32) {
	r.fail("%s %#x is not in WebAssembly 2.0: build without threads, exceptions, tail calls, GC and 64-bit memory", what, code)
}

func (r *rewriter) typeIndex() uint32 { return r.index("type", uint32(len(r.types))) }

// signature is the type at an index that was read, or the empty type after an error.
func (r *rewriter) signature(index uint32) signature {
	if r.err != nil {
		return signature{}
	}
	return r.types[index]
}

func (r *rewriter) functionIndex() uint32 { return r.index("function", uint32(len(r.functions))) }

func (r *rewriter) signatureOf(function uint32) signature {
	if r.err != nil {
		return signature{}
	}
	return r.types[r.functions[function]]
}
