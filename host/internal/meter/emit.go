package meter

import "math"

func (w *writer) payAbove(credit int64) {
	if w.owed > credit {
		w.adjust(w.owed, 0)
		w.owed = 0
	}
}

// adjust takes fuel from the gauge, and adds slots of stack to it.
func (w *writer) adjust(fuel, slots int64) {
	w.emitIndex(opGlobalGet, w.gauge())
	w.constant(slots - fuel<<fuelShift)
	w.emit(opI64Add)
	w.emitIndex(opGlobalSet, w.gauge())
}

func (w *writer) checkFuel() {
	w.emitIndex(opGlobalGet, w.gauge())
	w.emit(opI64Const, 0, opI64LtS)
	w.callIf(ImportRefuel)
}

func (w *writer) checkEntry() {
	w.emitIndex(opGlobalGet, w.gauge())
	w.constant(math.MinInt64 | stackFull)
	w.emit(opI64And, opI64Const, 0, opI64Ne)
	w.callIf(ImportRefuel)
}

func (w *writer) callIf(hook string) {
	w.emit(opIf, typeEmpty)
	w.emitIndex(opCall, w.hook(hook))
	w.emit(opEnd)
}

// copy writes an instruction as it was, but for the code after a prefix, which
// takes its shortest form: the runtime would read a padded one as other
// instructions than the ones that were priced.
func (w *writer) copy(in instruction) {
	w.out = append(w.out, in.op)
	if in.op == opMisc || in.op == opVector {
		w.out = appendU32(w.out, uint32(in.code))
	}
	w.out = append(w.out, w.data[in.from:in.to]...)
}

func (w *writer) relative(id uint32) uint32 { return w.depth - w.body.labels[id].depth }

func (w *writer) emit(code ...byte)               { w.out = append(w.out, code...) }
func (w *writer) emitIndex(op byte, index uint32) { w.out = appendU32(append(w.out, op), index) }
func (w *writer) constant(value int64)            { w.out = appendSigned(append(w.out, opI64Const), value) }
