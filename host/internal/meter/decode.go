package meter

// readInstruction decodes, checks and prices the next instruction of a body.
func (r *rewriter) readInstruction(b *body) instruction {
	in := instruction{op: r.byte(), cost: 1}
	in.from = uint32(r.pos)
	switch op := in.op; op {
	case opUnreachable, opNop, opDrop, opSelect, opRefIsNull:
	case opLocalGet, opLocalSet, opLocalTee:
		in.arg = r.index("local", b.locals)
	case opGlobalGet, opGlobalSet:
		r.globalIndex()
	case opI32Const:
		in.arg = uint32(r.signed(32))
	case opI64Const:
		r.signed(64)
	case opF32Const:
		r.bytes(4)
	case opF64Const:
		r.bytes(8)

	case opBlock, opLoop, opIf:
		in.arg, in.cost = r.readBlock(b, op)
	case opElse:
		in.arg = b.open[len(b.open)-1]
		if b.labels[in.arg].op != opIf {
			r.fail("an else has no if")
		}
		b.labels[in.arg].op = opElse
	case opEnd:
		in.arg, in.cost = b.open[len(b.open)-1], 0
		b.open = b.open[:len(b.open)-1]
		b.labels[in.arg].closed = true
	case opBr:
		in.arg, in.cost = b.thread(r.readLabel(b)), costBranch
	case opBrIf:
		in.arg, in.cost = r.readLabel(b), costBranch
	case opReturn:
		in.op, in.cost = opBr, costBranch // to label 0, the function's own
		b.edges++
	case opBrTable:
		return r.readBranchTable(b)

	case opCall:
		in.arg = r.functionIndex()
		in.cost = b.call(r.signatureOf(in.arg))
	case opCallIndirect:
		in.cost = costCall + b.call(r.signature(r.typeIndex()))
		r.tableIndex()

	case opSelectTyped:
		if r.byte() != 1 {
			r.fail("a select must have one type")
		}
		r.valueType()
	case opTableGet, opTableSet:
		r.tableIndex()
		in.cost = costAccess
	case opMemorySize:
		r.memoryZero()
	case opMemoryGrow:
		r.memoryZero()
		in.cost = costHost
	case opRefNull:
		r.referenceType()
	case opRefFunc:
		function := r.functionIndex()
		if !r.declared[function] {
			r.fail("ref.func names function %d, which is not declared", function)
		}
		in.arg = r.reference(function)
	case opMisc:
		r.readMisc(b, &in)
	case opVector:
		r.readVector(&in)

	default:
		switch {
		case op >= opFirstAccess && op <= opLastAccess:
			r.access()
			in.cost = costAccess
		case op >= opFirstNumeric && op <= opLastNumeric:
			in.cost = numericCost(op)
		default:
			r.unsupported("instruction", uint32(op))
		}
	}
	in.to = uint32(r.pos)
	return in
}

func (r *rewriter) readBlock(b *body, op byte) (id uint32, cost uint16) {
	start := r.pos
	form := r.byte()
	if r.err == nil && form != typeEmpty && typeNames[form] == "" {
		r.pos = start
		index := r.signed(33)
		if index < 0 || index >= int64(len(r.types)) {
			r.fail("block type %d is out of range", index)
		}
		cost = uint16(r.signature(uint32(index)).values())
		b.edges += uint64(cost)
	}
	if op == opIf {
		cost += costBranch
	}
	id = b.push(op, form == typeEmpty)
	r.within("nested blocks", uint64(b.labels[id].depth), maxNesting)
	r.within("nested loops", uint64(b.labels[id].loops), maxLoopNesting)
	return id, cost
}

func (r *rewriter) readLabel(b *body) uint32 {
	b.edges++
	return b.open[len(b.open)-1-int(r.index("label", uint32(len(b.open))))]
}

func (r *rewriter) readBranchTable(b *body) instruction {
	in := instruction{op: opBrTable, cost: costCall, arg: uint32(len(b.targets))}
	in.to = r.count("targets of one branch", maxBodyBytes) + 1
	for range in.to {
		b.targets = append(b.targets, r.readLabel(b))
	}
	b.noteDispatch(b.tableTargets(in))
	return in
}

func (b *body) call(typ signature) (cost uint16) {
	b.calls = true
	b.edges++
	return costCall + uint16(typ.values())
}

// access reads the alignment and offset of a load or a store.
func (r *reader) access() {
	const alignments = 5 // up to 16 bytes; higher bits would name another memory
	r.index("alignment", alignments)
	r.u32()
}

func (r *reader) memoryZero() {
	if r.byte() != 0 {
		r.fail("there is only one memory")
	}
}

func (r *rewriter) readMisc(b *body, in *instruction) {
	code := r.u32()
	in.code, in.from, in.cost = byte(code), uint32(r.pos), costBulk
	switch code {
	case miscMemoryInit:
		r.u32()
		r.memoryZero()
	case miscMemoryCopy:
		r.memoryZero()
		r.memoryZero()
	case miscMemoryFill:
		r.memoryZero()
	case miscTableInit:
		r.u32()
		r.tableIndex()
	case miscTableCopy:
		r.tableIndex()
		r.tableIndex()
	case miscTableFill:
		r.tableIndex()
	case miscTableGrow:
		in.arg, in.cost = r.tableIndex(), costHost
		r.module.TableEntries = MaxTableEntries
	case miscTableSize:
		r.tableIndex()
		in.cost = costAccess
		return
	case miscDataDrop, miscElemDrop:
		r.u32()
		in.cost = costAccess
		return
	default:
		if code > miscTableFill {
			r.unsupported("instruction 0xfc", code)
		}
		in.cost = costFloat
		return
	}
	b.scratch = true
	b.edges++
}

func (r *rewriter) readVector(in *instruction) {
	code := r.u32()
	in.code, in.from, in.cost = byte(code), uint32(r.pos), vectorCost(code)
	switch {
	case !vectorAssigned(code):
		r.unsupported("instruction 0xfd", code)
	case code <= vectorStore, code == vectorLoad32Zero, code == vectorLoad64Zero:
		r.access()
	case code == vectorConst, code == vectorShuffle:
		r.bytes(16)
	case code >= vectorFirstLane && code <= vectorLastLane:
		r.byte()
	case code >= vectorFirstLaneAccess && code <= vectorLastLaneAccess:
		r.access()
		r.byte()
	}
}
