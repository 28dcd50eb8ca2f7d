package host

import (
	"github.com/tetratelabs/wazero/api"

	"github.com/braid-engine/braid/abi"
)

// exports are an instance's side of the direct calling convention. They are
// looked up once, because each lookup allocates a native stack.
type exports struct {
	gauge                   api.MutableGlobal
	buffer, configure, call api.Function
}

// A buffer is where the guest has said that requests may be written.
type buffer struct {
	address, size int
}

func (in *instance) describe() ([]byte, error) {
	in.begin()
	if err := in.run(in.guest.ExportedFunction(abi.ExportDescribe)); err != nil {
		return nil, err
	}
	return in.answer()
}

// configure gives the guest a use under a new handle.
func (in *instance) configure(use []byte) (handle uint32, setup abi.Setup, err error) {
	handle = in.nextHandle
	answer, err := in.send(in.exports.configure, handle, use)
	if err != nil {
		return 0, setup, err
	}
	in.nextHandle++
	if fault := decodeStrictly(answer, &setup); fault != nil {
		return 0, setup, in.fail(fault)
	}
	return handle, setup, nil
}

// send runs configure or call. The answer is a view of the guest's memory,
// which is valid until the instance is used again or put back.
func (in *instance) send(export api.Function, handle uint32, request []byte) ([]byte, error) {
	in.begin()
	if len(request) > in.buffer.size {
		if err := in.growBuffer(len(request)); err != nil {
			return nil, err
		}
	}
	copy(in.memory.bytes[in.buffer.address:], request)
	in.stack = [2]uint64{uint64(handle), uint64(len(request))}
	if err := in.run(export); err != nil {
		return nil, err
	}
	return in.answer()
}

// growBuffer at least doubles the buffer, so that requests that creep up in
// size do not each leave one behind in the guest.
func (in *instance) growBuffer(need int) error {
	limit := in.limits.MessageBytes
	if need > limit {
		return faultf("cannot be sent a request of %s, which passes the message limit of %s", formatBytes(need), formatBytes(limit))
	}
	size := max(need, in.buffer.size+min(in.buffer.size, limit-in.buffer.size))
	in.stack[0] = uint64(size)
	if err := in.run(in.exports.buffer); err != nil {
		return err
	}
	address := uint64(uint32(in.stack[0]))
	if address+uint64(size) > uint64(len(in.memory.bytes)) {
		return in.wildPointer("a buffer", address, uint64(size))
	}
	in.buffer = buffer{address: int(address), size: size}
	return nil
}

func (in *instance) answer() ([]byte, error) {
	address, size := in.stack[0]>>32, uint64(uint32(in.stack[0]))
	if address+size > uint64(len(in.memory.bytes)) {
		return nil, in.wildPointer("an answer", address, size)
	}
	if limit := in.limits.MessageBytes; size > uint64(limit) {
		return nil, in.fail(faultf("gave an answer of %s, which passes the message limit of %s", formatBytes(int(size)), formatBytes(limit)))
	}
	return in.memory.bytes[address : address+size], nil
}

func (in *instance) wildPointer(what string, address, size uint64) error {
	return in.fail(faultf("returned a wild pointer: %s of %d bytes at %#x, outside its memory of %s",
		what, size, address, formatBytes(len(in.memory.bytes))))
}
