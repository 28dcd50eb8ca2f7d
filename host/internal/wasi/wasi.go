// Package wasi is WASI preview 1 for a guest that may touch nothing. It has no
// files, sockets, arguments or environment. Its clock and its random numbers
// are made up, and are the same in every instance. Sleep returns at once.
package wasi

import (
	"fmt"
	"math/rand/v2"

	"github.com/tetratelabs/wazero/api"
)

// ModuleName is the module that guests import WASI from.
const ModuleName = "wasi_snapshot_preview1"

// The price of a call, in fuel.
const (
	costCall = 2000
	costByte = 16 // for each byte that it reads or writes
)

// System is what one instance sees of the world.
type System struct {
	// Charge takes fuel for work that is about to be done. It does not return
	// if the guest must stop.
	Charge func(fuel int64)
	// Output receives standard output and standard error.
	Output Output

	elapsed uint64 // nanoseconds
	random  *rand.ChaCha8
}

// Exit is the panic by which proc_exit leaves the guest. It holds the exit code.
type Exit uint32

func (e Exit) Error() string { return fmt.Sprintf("exited with code %d", uint32(e)) }

// Call runs a function for a guest. The result replaces the first argument.
func (s *System) Call(f Function, memory api.Memory, stack []uint64) {
	s.Charge(costCall)
	stack[0] = uint64(f.run(s, memory, stack))
}

// view is a range of the guest's memory, paid for by its length.
func (s *System) view(memory api.Memory, address, size uint64) ([]byte, bool) {
	if size > uint64(memory.Size()) {
		return nil, false
	}
	s.Charge(int64(size) * costByte)
	return memory.Read(uint32(address), uint32(size))
}

// u32 is an i32 argument, whose upper half is undefined.
func u32(argument uint64) uint64 { return uint64(uint32(argument)) }

type errno uint32

const (
	success     errno = 0
	errBadFile  errno = 8
	errFault    errno = 21
	errInvalid  errno = 28
	errNoSystem errno = 52
)

func faultUnless(ok bool) errno {
	if ok {
		return success
	}
	return errFault
}
