package meter

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// A reader decodes the binary format. Its first error sticks: from then on it
// is at its end, and every read gives zero.
type reader struct {
	data []byte // from the start of the module to the end of what is being read
	pos  int
	err  error
}

func (r *reader) more() bool { return r.err == nil && r.pos < len(r.data) }

func (r *reader) stop(err error) {
	if r.err == nil {
		r.err = err
	}
	r.pos = len(r.data)
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.stop(fmt.Errorf("malformed at byte %d: %s", r.pos, fmt.Sprintf(format, args...)))
	}
}

// within refuses the module if it has more of something than limit.
func (r *reader) within(what string, n, limit uint64) bool {
	if n > limit && r.err == nil {
		r.stop(fmt.Errorf("too many %s: %d, and the limit is %d", what, n, limit))
	}
	return r.err == nil
}

func (r *reader) byte() byte {
	if r.pos >= len(r.data) {
		r.fail("unexpected end")
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)-r.pos) {
		r.fail("unexpected end")
		return nil
	}
	r.pos += int(n)
	return r.since(r.pos - int(n))
}

// since is what was read from start on. Appending to it leaves the input alone.
func (r *reader) since(start int) []byte { return r.data[start:r.pos:r.pos] }

func (r *reader) u32() uint32 {
	var value uint32
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if shift == 28 && b > 0x0f {
			r.fail("integer too large")
			return 0
		}
		value |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

// signed reads an integer of at most that many bits.
func (r *reader) signed(bits int) int64 {
	var value int64
	for shift := 0; shift < bits; shift += 7 {
		b := r.byte()
		value |= int64(b&0x7f) << shift
		if b >= 0x80 {
			continue
		}
		last := int8(b<<1) >> 1
		if left := bits - shift; left < 7 && last>>(left-1) != last>>7 {
			break
		}
		if last < 0 {
			value |= -1 << (shift + 7)
		}
		return value
	}
	r.fail("integer too large")
	return 0
}

// count reads the length of a vector.
func (r *reader) count(what string, limit uint32) uint32 {
	n := r.u32()
	if !r.within(what, uint64(n), uint64(limit)) {
		return 0
	}
	if int(n) > len(r.data)-r.pos {
		r.fail("unexpected end")
		return 0
	}
	return n
}

// index reads an index into something of that size. It is valid only if there is no error.
func (r *reader) index(what string, size uint32) uint32 {
	i := r.u32()
	if i >= size {
		r.fail("%s %d is out of range", what, i)
		return 0
	}
	return i
}

func (r *reader) name() string {
	name := r.bytes(r.count("bytes in a name", maxNameBytes))
	if !utf8.Valid(name) {
		r.fail("a name is not UTF-8")
	}
	return string(name)
}

// sized reads a size, and has read consume exactly that many bytes.
func (r *reader) sized(read func()) {
	size := len(r.bytes(r.u32()))
	if r.err != nil {
		return
	}
	outer := r.data
	r.data, r.pos = outer[:r.pos], r.pos-size
	read()
	if r.more() {
		r.fail("bytes are left over")
	}
	r.data = outer
	if r.err != nil {
		r.pos = len(outer)
	}
}

func appendU32(out []byte, value uint32) []byte { return binary.AppendUvarint(out, uint64(value)) }

func appendSigned(out []byte, value int64) []byte {
	for value < -64 || value >= 64 {
		out = append(out, byte(value)|0x80)
		value >>= 7
	}
	return append(out, byte(value)&0x7f)
}

func appendSized[T string | []byte](out []byte, content T) []byte {
	return append(appendU32(out, uint32(len(content))), content...)
}
