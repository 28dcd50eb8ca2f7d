package wasi

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/tetratelabs/wazero/api"
)

const (
	clockRealtime = 0
	clocks        = 4

	epoch = 1_640_995_200e9 // 2022-01-01T00:00:00Z
	// tick is how far each reading moves the clock, so that a guest that waits
	// for time to pass sees it pass.
	tick = 1000
)

func (s *System) now(clock uint32) uint64 {
	if clock == clockRealtime {
		return epoch + s.elapsed
	}
	return s.elapsed
}

func (*System) clockResolution(memory api.Memory, args []uint64) errno {
	if uint32(args[0]) >= clocks {
		return errInvalid
	}
	return faultUnless(memory.WriteUint64Le(uint32(args[1]), tick))
}

func (s *System) clockTime(memory api.Memory, args []uint64) errno {
	if uint32(args[0]) >= clocks {
		return errInvalid
	}
	s.elapsed += tick
	return faultUnless(memory.WriteUint64Le(uint32(args[2]), s.now(uint32(args[0]))))
}

// poll reports every subscription as ready, and moves the clock on to the last
// of their deadlines.
func (s *System) poll(memory api.Memory, args []uint64) errno {
	const (
		subscriptionBytes, eventBytes = 48, 32
		eventClock, absolute          = 0, 1
	)
	n := u32(args[2])
	if n == 0 {
		return errInvalid
	}
	subscriptions, readable := s.view(memory, args[0], n*subscriptionBytes)
	events, writable := s.view(memory, args[1], n*eventBytes)
	if !readable || !writable {
		return errFault
	}
	var sleep uint64
	for i := range n {
		in, out := subscriptions[i*subscriptionBytes:], events[i*eventBytes:][:eventBytes]
		userData, kind := binary.LittleEndian.Uint64(in), in[8]
		if kind == eventClock {
			timeout := binary.LittleEndian.Uint64(in[24:])
			if in[40]&absolute != 0 {
				timeout -= min(timeout, s.now(binary.LittleEndian.Uint32(in[16:])))
			}
			sleep = max(sleep, timeout)
		}
		clear(out)
		binary.LittleEndian.PutUint64(out, userData)
		out[10] = kind
	}
	s.elapsed += sleep
	return faultUnless(memory.WriteUint32Le(uint32(args[3]), uint32(n)))
}

func (s *System) randomBytes(memory api.Memory, args []uint64) errno {
	buffer, ok := s.view(memory, args[0], u32(args[1]))
	if !ok {
		return errFault
	}
	if s.random == nil {
		s.random = rand.NewChaCha8([32]byte{})
	}
	_, _ = s.random.Read(buffer) // it cannot fail
	return success
}
