// Package host runs plugins: it checks Wasm modules, meters and compiles them,
// and calls them through pools of instances under one memory budget.
//
// A guest that misbehaves costs its caller one [Fault], and nobody else
// anything. docs/sandbox.md lists the promises and the limits.
package host

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/braid-engine/braid/abi"
)

// DefaultMemoryBudget is the budget of a host that was given none.
const DefaultMemoryBudget = 1 << 30

// ErrClosed is the error of any work that a closed host is asked to do.
var ErrClosed = errors.New("the plugin host is closed")

// Options configure a Host.
type Options struct {
	// CacheDir keeps compiled code between processes. If it is empty or cannot
	// be written, a module is compiled each time that it is loaded.
	CacheDir string
	// MemoryBudget bounds all instances of all modules together, in bytes.
	MemoryBudget int64
	// OnCompile is called with a module's name before it is compiled, and not
	// when its code is found in the cache. It must not use that module.
	OnCompile func(name string)
}

// Host runs modules. It is safe for concurrent use.
type Host struct {
	options Options
	budget  budget

	ctx    context.Context // ends with Close
	cancel context.CancelFunc
	closed atomic.Bool    // set under mu
	busy   sync.WaitGroup // the sweeper, and each instance from before it is made

	mu       sync.Mutex
	modules  map[moduleKey]weak.Pointer[Module]
	loaded   map[*Module]struct{}
	sweeping bool
}

type moduleKey struct {
	digest string
	limits abi.Limits
}

// New returns a host. It does no I/O until a module is used.
func New(options Options) (*Host, error) {
	if options.MemoryBudget < 0 {
		return nil, fmt.Errorf("the memory budget for plugins is negative: %d", options.MemoryBudget)
	}
	if options.MemoryBudget == 0 {
		options.MemoryBudget = DefaultMemoryBudget
	}
	h := &Host{
		options: options,
		modules: map[moduleKey]weak.Pointer[Module]{},
		loaded:  map[*Module]struct{}{},
	}
	h.budget.limit, h.budget.reclaim = options.MemoryBudget, h.evict
	h.ctx, h.cancel = context.WithCancel(context.Background())
	return h, nil
}

// Close stops the guests that are running, waits for them, and frees everything.
func (h *Host) Close() error {
	h.mu.Lock()
	h.closed.Store(true)
	h.mu.Unlock()
	h.cancel()

	for _, p := range h.pools() {
		p.closeIdle(func(*instance) bool { return true })
	}
	h.busy.Wait()
	var errs []error
	for _, m := range h.loadedModules() {
		m.loading.Lock()
		errs = append(errs, m.unload())
		m.loading.Unlock()
	}
	return errors.Join(errs...)
}

// Digest identifies a module: the SHA-256 of its bytes, in hex.
func Digest(wasm []byte) string {
	sum := sha256.Sum256(wasm)
	return hex.EncodeToString(sum[:])
}

// Module returns the module of that source without loading it. Sources with
// the same digest and limits share one Module, which has the name of the first,
// and is read from whichever of them can be.
func (h *Host) Module(source Source) *Module {
	source.Limits = withDefaults(source.Limits)
	key := moduleKey{source.Digest, source.Limits}
	h.mu.Lock()
	defer h.mu.Unlock()
	m := h.modules[key].Value()
	if m == nil {
		m = newModule(h, source)
		h.modules[key] = weak.Make(m)
	}
	m.sources.add(source)
	return m
}

// enter makes Close wait for a matching h.busy.Done.
func (h *Host) enter() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Load() {
		return ErrClosed
	}
	if !h.sweeping {
		h.sweeping = true
		h.busy.Go(h.sweepUntilClosed)
	}
	h.busy.Add(1)
	return nil
}

func (h *Host) loadedModules() []*Module {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.loaded))
}

// pools are all the pools that may hold an instance.
func (h *Host) pools() []*pool {
	var pools []*pool
	for _, m := range h.loadedModules() {
		pools = m.appendPools(pools)
	}
	return pools
}
