package meter

// A writer writes a body again, with its charges.
//
// Code pays in arrears. The writer knows the most that any path to the current
// instruction owes, and has it paid when it passes creditLimit, at each back
// edge, and on leaving the function. So a guest is never charged less than it
// ran, and no payment is more than about creditLimit too high.
//
// Only what can repeat also tests the gauge: a back edge, the entry to a
// function, and an instruction that takes a length.
type writer struct {
	*rewriter
	body  *body
	out   []byte
	depth uint32 // of the innermost label
	owed  int64
}

const (
	creditLimit = 128
	// loopCredit is the most that may be owed on entering a loop, since each
	// iteration pays it again.
	loopCredit = 16
	// shortBulk is the most that a constant length may cost with no test of the gauge.
	shortBulk = 1024
)

// write returns the new body, which is valid until the next call.
func (w *writer) write() []byte {
	b := w.body
	w.out, w.depth, w.owed = w.out[:0], 0, 0
	if b.scratch {
		w.out = append(append(appendU32(w.out, b.groups+1), b.declarations...), 1, typeI32)
	} else {
		w.out = append(appendU32(w.out, b.groups), b.declarations...)
	}

	// A short function that calls nothing cannot recurse, and leaves the test to its caller.
	var frame int64
	if b.calls || b.cost > creditLimit {
		frame = frameSlots(b.locals, b.cost)
		w.adjust(costCheck, frame)
		w.checkEntry()
	}

	// This block takes the place of the function's label, so that every way
	// out passes the code that follows it.
	w.emit(opBlock)
	switch len(b.results) {
	case 0:
		w.emit(typeEmpty)
	case 1:
		w.emit(b.results[0])
	default:
		w.out = appendSigned(w.out, int64(w.resultType(b.results)))
	}
	for i := range b.code {
		w.instruction(i)
	}
	w.adjust(w.owed, -frame)
	return append(w.out, opEnd)
}

func (w *writer) instruction(i int) {
	in := w.body.code[i]
	w.payAbove(creditLimit)
	w.owed += int64(in.cost)
	switch in.op {
	case opBlock, opLoop, opIf, opElse, opEnd:
		w.structure(in)
	case opBr, opBrIf:
		w.branch(in.arg)
		w.emitIndex(in.op, w.relative(in.arg))
		if in.op == opBr {
			w.owed = 0
		}
	case opBrTable:
		targets := w.body.tableTargets(in)
		w.branch(targets...)
		w.emitIndex(opBrTable, in.to-1)
		for _, id := range targets {
			w.out = appendU32(w.out, w.relative(id))
		}
		w.owed = 0
	case opUnreachable:
		w.emit(opUnreachable)
		w.owed = 0
	case opCall:
		w.emitIndex(opCall, w.moved(in.arg))
	case opRefFunc:
		w.emitIndex(opGlobalGet, in.arg)
	case opMisc:
		w.misc(i)
	default:
		w.copy(in)
	}
}

func (w *writer) structure(in instruction) {
	l := &w.body.labels[in.arg]
	switch in.op {
	case opBlock:
		w.depth++
	case opLoop:
		w.payAbove(loopCredit)
		w.depth++
	case opIf:
		l.skipping = w.owed
		w.depth++
	case opElse:
		l.owed, w.owed, l.skipping = max(l.owed, w.owed), l.skipping, 0
	case opEnd:
		if l.reentered {
			w.payAbove(loopCredit)
		}
		w.owed = max(w.owed, l.owed, l.skipping)
		w.depth--
	}
	w.copy(in)
}

// branch settles what must be settled before a branch to any of those labels,
// and carries the rest of the debt to them.
func (w *writer) branch(targets ...uint32) {
	var back, reentered bool
	for _, id := range targets {
		back = back || w.body.labels[id].op == opLoop
		reentered = reentered || w.body.labels[id].reentered
	}
	if back {
		w.owed += costCheck
		w.payAbove(0)
		w.checkFuel()
	} else if reentered {
		w.payAbove(loopCredit)
	}
	for _, id := range targets {
		l := &w.body.labels[id]
		l.owed = max(l.owed, w.owed)
	}
}

func (w *writer) misc(i int) {
	in := w.body.code[i]
	switch in.code {
	case miscMemoryInit, miscMemoryCopy, miscMemoryFill:
		w.chargeLength(i, shiftPerByte)
	case miscTableInit, miscTableCopy, miscTableFill, miscTableGrow:
		w.chargeLength(i, shiftPerEntry)
	}
	w.copy(in)
	if in.code == miscTableGrow && w.tables[in.arg].capped {
		w.emitIndex(opLocalTee, w.body.locals)
		w.emitIndex(opLocalGet, w.body.locals)
		w.out = append(appendSigned(append(w.out, opI32Const), -1), opI32Eq)
		w.callIf(ImportTableFull)
	}
}

// chargeLength charges in advance for the length on top of the stack.
func (w *writer) chargeLength(i int, shift int64) {
	if before := w.body.code[max(i-1, 0)]; before.op == opI32Const {
		if fuel := int64(before.arg) << shift; fuel <= shortBulk {
			w.owed += fuel
			return
		}
	}
	w.emitIndex(opLocalTee, w.body.locals)
	w.emitIndex(opGlobalGet, w.gauge())
	w.emitIndex(opLocalGet, w.body.locals)
	w.emit(opI64ExtendU)
	w.constant(fuelShift + shift)
	w.emit(opI64Shl, opI64Sub)
	w.emitIndex(opGlobalSet, w.gauge())
	w.checkFuel()
}
