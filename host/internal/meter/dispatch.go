package meter

// A dispatch is the table of a loop that begins by branching on a local:
//
//	loop  block ... block  local.get pc  br_table ...
//
// Go's compiler writes nearly every function so, and every jump in it as
//
//	i32.const target  local.set pc  br loop
//
// Most of those jumps go forwards. Left as they are, each would be the back
// edge of a loop, and would have to test the gauge.
type dispatch struct {
	local   uint32
	targets []uint32
}

// noteDispatch is told of a br_table before it joins the code.
func (b *body) noteDispatch(targets []uint32) {
	last := len(b.code) - 1
	if last < 0 || b.code[last].op != opLocalGet {
		return
	}
	at := last - 1
	for at >= 0 && b.code[at].op == opBlock && b.labels[b.code[at].arg].plain {
		at--
	}
	if at >= 0 && b.code[at].op == opLoop && b.labels[b.code[at].arg].plain {
		b.labels[b.code[at].arg].dispatch = dispatch{local: b.code[last].arg, targets: targets}
	}
}

// thread is told of a br before it joins the code. It returns the label that
// the br comes to by way of a dispatch, if that is in scope, or else its own.
func (b *body) thread(id uint32) uint32 {
	d := b.labels[id].dispatch
	if d.targets == nil {
		return id
	}
	constant, set := b.code[len(b.code)-2], b.code[len(b.code)-1]
	if constant.op != opI32Const || set.op != opLocalSet || set.arg != d.local {
		return id
	}
	target := d.targets[min(constant.arg, uint32(len(d.targets)-1))]
	switch {
	case target <= id: // not one of the dispatch's own blocks
		return id
	case b.labels[target].closed:
		b.labels[target].reentered = true
		return id
	}
	return target
}
