package meter

// A body is one function, decoded. Its slices are reused for the next.
type body struct {
	results      []byte
	locals       uint32 // parameters too
	groups       uint32 // how many declarations there are
	declarations []byte

	code    []instruction
	labels  []label  // the function's own, then one for each block, loop and if
	open    []uint32 // while decoding: the labels in scope, outermost first
	targets []uint32 // the labels of every br_table

	cost    uint64 // of all its instructions
	edges   uint64 // of its control flow, calls included
	calls   bool
	scratch bool // it needs an added i32 local
}

type instruction struct {
	op   byte
	code byte // what follows opMisc or opVector
	cost uint16
	// arg is a label, an index, an i32 constant, or where a br_table's targets start.
	arg uint32
	// from and to bound its immediates in the input, or count a br_table's targets.
	from, to uint32
}

type label struct {
	op     byte
	depth  uint32
	loops  uint32 // around it, and itself if it is one
	plain  bool   // it takes no values and gives none
	closed bool

	dispatch dispatch // a loop's
	// reentered is set on a block if a dispatch loop jumps back to its end.
	reentered bool

	// The most fuel that any path owes as it reaches the end, and as it skips an if.
	owed, skipping int64
}

func (r *rewriter) readCode() {
	out := &r.sections[sectionCode]
	out.count = r.count("functions", maxFunctions)
	if r.imported+out.count != uint32(len(r.functions)) {
		r.fail("the functions and their bodies differ in number")
		return
	}
	var b body
	w := writer{rewriter: r, body: &b}
	for i := uint32(0); i < out.count && r.err == nil; i++ {
		r.sized(func() { r.readBody(&b, r.signatureOf(r.imported+i)) })
		if r.err != nil {
			return
		}
		if out.entries == nil {
			out.entries = make([]byte, 0, len(r.data)+len(r.data)/4)
		}
		out.entries = appendSized(out.entries, w.write())
	}
}

func (r *rewriter) readBody(b *body, typ signature) {
	*b = body{results: typ.results, code: b.code[:0], labels: b.labels[:0], open: b.open[:0], targets: b.targets[:0]}
	r.within("bytes in one function", uint64(len(r.data)-r.pos), maxBodyBytes)

	locals := uint64(len(typ.params))
	b.groups = r.count("locals in one function", maxLocals)
	start := r.pos
	for range b.groups {
		locals += uint64(r.u32())
		r.valueType()
	}
	b.locals, b.declarations = uint32(locals), r.since(start)
	r.within("locals in one function", locals, maxLocals)

	b.push(opBlock, false)
	for len(b.open) > 0 && r.err == nil {
		in := r.readInstruction(b)
		b.code = append(b.code, in)
		b.cost += uint64(in.cost)
	}

	// Every function also declares every global to the compiler.
	own := complexity(locals+uint64(r.mutable)+1, b.edges) + uint64(r.globals) + uint64(len(r.references))
	r.complexity += own
	r.within("variables times branches in one function", own, maxComplexity)
	r.within("variables times branches for its size", r.complexity, 2*maxComplexity+complexityPerByte*r.size)
}

// push opens a label.
func (b *body) push(op byte, plain bool) uint32 {
	id := uint32(len(b.labels))
	l := label{op: op, depth: uint32(len(b.open)), plain: plain}
	if l.depth > 0 {
		l.loops = b.labels[b.open[l.depth-1]].loops
	}
	if op == opLoop {
		l.loops++
	}
	b.labels = append(b.labels, l)
	b.open = append(b.open, id)
	b.edges++
	return id
}

// tableTargets are the labels of a br_table, with the default last.
func (b *body) tableTargets(in instruction) []uint32 { return b.targets[in.arg:][:in.to] }
