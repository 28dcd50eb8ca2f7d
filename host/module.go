package host

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/braid-engine/braid/abi"
)

// Module is a Wasm module that is loaded while it is in use. It is safe for
// concurrent use.
type Module struct {
	host *Host
	// source is the first of sources, but that it reads from them all.
	source  Source
	sources sources

	describing  sync.Mutex
	description *abi.Description
	refusal     error // why it will never have a description

	loading    sync.Mutex
	program    *program     // nil while it is unloaded
	instances  atomic.Int64 // rises only under loading
	idleSweeps int

	// unassigned holds the instance that answered describe. It has seen no
	// tenant's data, so the first tenant to need an instance takes it over.
	unassigned *pool

	mu      sync.Mutex
	tenants map[string]*pool
}

func newModule(h *Host, source Source) *Module {
	m := &Module{host: h, source: source, tenants: map[string]*pool{}}
	m.source.Bytes, m.source.Gone = m.sources.read, nil
	m.unassigned = newPool(m)
	return m
}

// Describe loads the module if need be, and returns what it provides. Callers
// share the result, and must not change it.
//
// A module that is refused stays refused. A failure that is not the module's
// own, such as an error from [Source.Bytes], is tried again by the next call.
func (m *Module) Describe() (*abi.Description, error) {
	m.describing.Lock()
	defer m.describing.Unlock()
	if m.description != nil || m.refusal != nil {
		return m.description, m.refusal
	}
	description, err := m.describe()
	if err != nil {
		err = fmt.Errorf("module %s: %w", m.source.Name, err)
		if _, unread := errors.AsType[sourceError](err); !unread && !retryable(err) {
			m.refusal = err
		}
		return nil, err
	}
	m.description = description
	return description, nil
}

func (m *Module) describe() (*abi.Description, error) {
	in, err := m.unassigned.get()
	if err != nil {
		return nil, err
	}
	defer m.unassigned.put(in)
	answer, err := in.describe()
	if err != nil {
		return nil, fmt.Errorf("describe: %w", err)
	}
	description, err := parseDescription(answer)
	if err != nil {
		in.spoiled = true
		return nil, fmt.Errorf("describe: %w", err)
	}
	return description, nil
}

// sourceError is a failure to get a module's bytes, which says nothing of the module.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// retain loads the module if need be, and keeps it loaded until a matching release.
func (m *Module) retain() (*program, error) {
	if err := m.host.enter(); err != nil {
		return nil, err
	}
	m.loading.Lock()
	defer m.loading.Unlock()
	if m.program == nil {
		program, err := m.host.load(m.source)
		if err != nil {
			m.host.busy.Done()
			return nil, err
		}
		m.program = program
		m.host.mu.Lock()
		m.host.loaded[m] = struct{}{}
		m.host.mu.Unlock()
	}
	m.instances.Add(1)
	m.idleSweeps = 0
	return m.program, nil
}

func (m *Module) release() {
	m.instances.Add(-1)
	m.host.busy.Done()
}

// unload frees the compiled code. The caller holds m.loading, and there are no instances.
func (m *Module) unload() error {
	program := m.program
	if program == nil {
		return nil
	}
	m.program = nil
	m.host.mu.Lock()
	delete(m.host.loaded, m)
	m.host.mu.Unlock()
	return program.close()
}

func (m *Module) pool(tenant string) *pool {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.tenants[tenant]
	if p == nil {
		p = newPool(m)
		m.tenants[tenant] = p
	}
	return p
}

func (m *Module) appendPools(pools []*pool) []*pool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.tenants {
		pools = append(pools, p)
	}
	return append(pools, m.unassigned)
}
