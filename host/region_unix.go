//go:build unix

package host

import "syscall"

// A region is address space outside Go's heap. It grows without copying, costs
// only the pages that are touched, and returns to the system when it is freed.
type region struct {
	mapping []byte
}

// grow returns the first size bytes. Every call gives the same limit.
func (r *region) grow(size, limit int) ([]byte, error) {
	if r.mapping == nil {
		mapping, err := syscall.Mmap(-1, 0, limit, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err != nil {
			return nil, err
		}
		r.mapping = mapping
	}
	return r.mapping[:size:size], nil
}

func (r *region) free() {
	if r.mapping != nil {
		_ = syscall.Munmap(r.mapping) // it fails only for what was not mapped
		r.mapping = nil
	}
}
