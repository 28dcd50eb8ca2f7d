package host

import (
	"sync/atomic"

	"github.com/tetratelabs/wazero/experimental"
)

// A budget is the memory that all instances share.
type budget struct {
	limit int64
	used  atomic.Int64
	// reclaim frees some of it, or reports that it cannot.
	reclaim func() bool
}

func (b *budget) take(bytes int64) bool {
	for bytes <= b.limit {
		used := b.used.Load()
		if used+bytes <= b.limit {
			if b.used.CompareAndSwap(used, used+bytes) {
				return true
			}
		} else if !b.reclaim() && b.used.Load() >= used {
			break
		}
	}
	return false
}

// memory is an instance's linear memory, held to its limit and to the budget.
type memory struct {
	budget  *budget
	limit   int
	region  region
	bytes   []byte // what the guest sees
	charged int64  // to the budget: bytes, and the rest of the instance
	// denial is why it last could not grow. The guest is left to run on and
	// say so itself, but its operation will fail.
	denial *Fault
}

// Allocate implements [experimental.MemoryAllocator], for one instance.
func (m *memory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate grows the memory to that size, or returns nil.
func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(m.limit) {
		m.denial = faultf("passed the memory limit of %s", formatBytes(m.limit))
		return nil
	}
	if !m.charge(int64(size) - int64(len(m.bytes))) {
		return nil
	}
	bytes, err := m.region.grow(int(size), m.limit)
	if err != nil {
		m.denial = retryablef("was refused memory by the system: %v", err)
		return nil
	}
	m.bytes = bytes
	return bytes
}

func (m *memory) charge(bytes int64) bool {
	if !m.budget.take(bytes) {
		m.denial = retryablef("passed the memory budget of %s that all plugins share", formatBytes(m.budget.limit))
		return false
	}
	m.charged += bytes
	return true
}

// Free gives everything back. It may be called more than once.
func (m *memory) Free() {
	m.region.free()
	m.budget.used.Add(-m.charged)
	m.bytes, m.charged = nil, 0
}
