package host

import (
	"cmp"
	"slices"
	"sync"

	"github.com/braid-engine/braid/abi"
)

// Source says where a module comes from.
type Source struct {
	// Name is for messages.
	Name string
	// Digest is the [Digest] of its bytes.
	Digest string
	// Bytes is called each time that the module is loaded, unless the disk
	// cache holds it. The host neither changes nor keeps what it returns.
	Bytes func() ([]byte, error)
	// Gone is for a source that may not last as long as the host. It reports
	// whether Bytes will never work again, and the host then forgets the source.
	Gone func() bool
	// Limits bound it. A zero field means its default.
	Limits abi.Limits
}

// sources are all that have been given for one module. Any of them will do,
// since the digest vouches for the bytes.
type sources struct {
	mu   sync.Mutex
	list []Source // oldest first
}

// add keeps a source, unless there is one that lasts.
func (s *sources) add(source Source) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.list, func(known Source) bool { return known.Gone == nil }) {
		s.list = append(slices.DeleteFunc(s.list, func(known Source) bool { return known.Gone() }), source)
	}
}

// read returns the bytes of the newest source that has them, or else the newest's error.
func (s *sources) read() ([]byte, error) {
	s.mu.Lock()
	list := slices.Clone(s.list)
	s.mu.Unlock()
	var first error
	for _, source := range slices.Backward(list) {
		wasm, err := source.Bytes()
		if err == nil {
			return wasm, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}
