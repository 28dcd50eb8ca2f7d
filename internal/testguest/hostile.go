package testguest

import "github.com/braid-engine/braid/internal/testguest/wasm"

// Misbehavior is one way for a guest to fail.
type Misbehavior struct {
	Name string
	// Cause is part of the host's fault under the default limits. It is empty
	// for "nonsense", since the host passes an answer on without reading it.
	Cause string
	// Code does the deed.
	Code wasm.Code
}

// Hostile lists the ways for a call to fail. Those that pass the fuel limit
// may pass the time limit first on a machine that is busy.
var Hostile = []Misbehavior{
	{"spin", "limit of", wasm.Forever()},
	{"recurse", "limit of", wasm.Call(FuncFanOut, 60)},
	{"stack", "stack limit", wasm.Call(FuncRecurse)},
	{"memory", "memory limit", untilRefused(wasm.Const(16), wasm.MemoryGrow)},
	{"table", "table limit", untilRefused(wasm.NullFunc, wasm.Const(1<<16), wasm.TableGrow)},
	{"trap", "trapped: unreachable", wasm.Unreachable},
	{"exit", "exited with code 0", wasm.Call(FuncExit, 0)},
	{"wild_pointer", "wild pointer", Answer(0xfffffff0, 64)},
	{"nonsense", "", Answer(wordsAddress, uint32(len(LastWords)))},
}

// Module builds [Condition] under that name, with a call that prints
// [LastWords] and then misbehaves.
func (m Misbehavior) Module(name string) []byte {
	guest := Condition(name)
	guest.OnCall = wasm.Do(wasm.Call(FuncPrint), m.Code)
	return guest.Bytes()
}

// untilRefused repeats a growth until it gives -1, and then traps.
func untilRefused(grow ...wasm.Code) wasm.Code {
	return wasm.Do(wasm.Loop(wasm.Do(grow...), wasm.Const(-1), wasm.Ne, wasm.BrIf(0)), wasm.Unreachable)
}
