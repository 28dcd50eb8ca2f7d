package wasi

import (
	"encoding/binary"

	"github.com/tetratelabs/wazero/api"
)

// The only descriptors that there are.
const (
	stdin = iota
	stdout
	stderr
)

// stat describes each stream as a terminal, so that libc flushes at each line
// and a guest's last words are not lost in its own buffer.
func (s *System) stat(memory api.Memory, args []uint64) errno {
	const (
		statBytes, characterDevice = 24, 2
		rightRead, rightWrite      = 1 << 1, 1 << 6
	)
	if uint32(args[0]) > stderr {
		return errBadFile
	}
	stat, ok := s.view(memory, args[1], statBytes)
	if !ok {
		return errFault
	}
	clear(stat)
	stat[0], stat[8] = characterDevice, rightRead|rightWrite
	return success
}

// read finds standard input at its end.
func read(_ *System, memory api.Memory, args []uint64) errno {
	if uint32(args[0]) != stdin {
		return errBadFile
	}
	return faultUnless(memory.WriteUint32Le(uint32(args[3]), 0))
}

func (s *System) write(memory api.Memory, args []uint64) errno {
	const vectorBytes, costVector = 8, 1000
	if fd := uint32(args[0]); fd != stdout && fd != stderr {
		return errBadFile
	}
	vectors, ok := s.view(memory, args[1], u32(args[2])*vectorBytes)
	if !ok {
		return errFault
	}
	var written uint32
	for ; len(vectors) > 0; vectors = vectors[vectorBytes:] {
		s.Charge(costVector)
		address, size := binary.LittleEndian.Uint32(vectors), binary.LittleEndian.Uint32(vectors[4:])
		text, ok := s.view(memory, uint64(address), uint64(size))
		if !ok {
			return errFault
		}
		s.Output.add(text)
		written += size
	}
	return faultUnless(memory.WriteUint32Le(uint32(args[3]), written))
}
