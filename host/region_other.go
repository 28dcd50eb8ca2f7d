//go:build !unix

package host

// A region is a slice of Go's heap, where there is no mmap.
type region struct {
	bytes []byte
}

// grow returns the first size bytes, which may have moved.
func (r *region) grow(size, limit int) ([]byte, error) {
	if r.bytes == nil || size > cap(r.bytes) {
		r.bytes = append(make([]byte, 0, size+min(size/4, limit-size)), r.bytes...)
	}
	r.bytes = r.bytes[:size]
	return r.bytes[:size:size], nil
}

func (r *region) free() { r.bytes = nil }
