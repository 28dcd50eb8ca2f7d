package meter

// rewriteConstant appends a constant expression.
func (r *rewriter) rewriteConstant(out []byte) []byte {
	start := r.pos
	op := r.byte()
	switch op {
	case opI32Const:
		r.signed(32)
	case opI64Const:
		r.signed(64)
	case opF32Const:
		r.bytes(4)
	case opF64Const:
		r.bytes(8)
	case opGlobalGet:
		r.globalIndex()
	case opRefNull:
		r.referenceType()
	case opRefFunc:
		out = appendU32(append(out, op), r.moved(r.declare()))
		start = r.pos
	case opVector:
		if r.byte() != vectorConst {
			r.fail("a constant is expected")
		}
		r.bytes(16)
	default:
		r.fail("a constant is expected")
	}
	if r.byte() != opEnd {
		r.fail("a constant must be one instruction")
	}
	return append(out, r.since(start)...)
}

// The flags of an element segment.
const (
	elementInactive    = 1 << iota // passive or declarative
	elementTable                   // if active: it names its table
	elementExpressions             // its items are constants, and not function indices
)

func (r *rewriter) rewriteElement(out []byte) []byte {
	flags := r.index("element segment kind", elementExpressions<<1)
	out = appendU32(out, flags)
	if flags&elementInactive == 0 {
		if flags&elementTable != 0 {
			out = appendU32(out, r.tableIndex())
		}
		out = r.rewriteConstant(out)
	}
	switch {
	case flags&(elementInactive|elementTable) == 0:
	case flags&elementExpressions != 0:
		out = append(out, r.referenceType())
	default:
		out = appendU32(out, r.index("element kind", 1))
	}

	n := r.count("elements", MaxTableEntries)
	r.elements += uint64(n)
	r.within("elements", r.elements, MaxTableEntries)
	out = appendU32(out, n)
	for i := uint32(0); i < n && r.err == nil; i++ {
		if flags&elementExpressions != 0 {
			out = r.rewriteConstant(out)
		} else {
			out = appendU32(out, r.moved(r.declare()))
		}
	}
	return out
}

// The kinds of data segment.
const (
	dataActive = iota
	dataPassive
	dataActiveInMemory
)

// readData checks a data segment. A valid one names no function, so it needs no rewrite.
func (r *rewriter) readData() {
	kind := r.index("data segment kind", dataActiveInMemory+1)
	if kind == dataActiveInMemory {
		r.index("memory", r.memories)
	}
	if kind != dataPassive {
		var discard [16]byte
		r.rewriteConstant(discard[:0])
	}
	r.bytes(r.u32())
}
