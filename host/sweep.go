package host

import (
	"maps"
	"time"
	"weak"
)

// Idleness is counted in sweeps, so that a call need not read the clock.
const (
	sweepInterval  = 15 * time.Second
	instanceSweeps = 4  // an instance is closed after a minute without a call
	moduleSweeps   = 16 // a module is unloaded after four more without an instance
)

func (h *Host) sweepUntilClosed() {
	ticker := time.NewTicker(sweepInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			h.sweep()
		case <-h.ctx.Done():
			return
		}
	}
}

// sweep ages what is idle, and frees what has been idle for long enough.
func (h *Host) sweep() {
	for _, p := range h.pools() {
		p.closeIdle(func(in *instance) bool {
			in.idleSweeps++
			return in.idleSweeps > instanceSweeps
		})
	}
	for _, m := range h.loadedModules() {
		m.sweep()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.modules, func(_ moduleKey, m weak.Pointer[Module]) bool { return m.Value() == nil })
}

func (m *Module) sweep() {
	if !m.loading.TryLock() {
		return
	}
	defer m.loading.Unlock()
	if m.instances.Load() > 0 {
		return
	}
	if m.idleSweeps++; m.idleSweeps > moduleSweeps {
		_ = m.unload() // nobody waits for the outcome, and the module is dropped either way
	}
}

// evict closes one idle instance to make room in the budget: the one that has
// been idle longest, and of those the largest. It reports false if none is idle.
func (h *Host) evict() bool {
	var (
		victim *pool
		oldest = -1
		size   int64
	)
	for _, p := range h.pools() {
		if age, bytes, ok := p.coldest(); ok && (age > oldest || age == oldest && bytes > size) {
			victim, oldest, size = p, age, bytes
		}
	}
	if victim == nil {
		return false
	}
	if in := victim.takeColdest(); in != nil {
		in.close()
	}
	return true
}
