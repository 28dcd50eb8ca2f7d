package host

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A pool holds the instances of one module for one tenant.
//
// Calls only compute, so more of them at once than there are processors would
// gain nothing, and cost memory and cold caches. A caller therefore takes one
// of that many seats, or waits. A call that runs long gives up its seat but
// keeps its instance, and only then does the pool grow.
type pool struct {
	module  *Module
	plugins atomic.Uint64 // how many have been configured

	mu       sync.Mutex
	vacancy  sync.Cond // a seat is free
	returns  sync.Cond // an instance is no longer lent, or no longer starting
	seats    int       // that are free
	lent     int       // instances that callers hold
	starting bool
	idle     []*instance // the most recently used last
}

func newPool(m *Module) *pool {
	p := &pool{module: m, seats: runtime.GOMAXPROCS(0)}
	p.vacancy.L, p.returns.L = &p.mu, &p.mu
	return p
}

// get lends an instance, which the caller must put back.
func (p *pool) get() (*instance, error) {
	p.mu.Lock()
	for p.seats == 0 {
		p.vacancy.Wait()
	}
	p.seats--
	in := p.lend()
	p.mu.Unlock()
	if in == nil {
		return p.grow()
	}
	return in, nil
}

// lend takes the warmest idle instance, if there is one. The caller holds p.mu and a seat.
func (p *pool) lend() *instance {
	last := len(p.idle) - 1
	if last < 0 {
		return nil
	}
	in := p.idle[last]
	p.idle[last], p.idle = nil, p.idle[:last]
	p.lent++
	in.seat = p
	return in
}

// grow finds an instance for a caller that holds a seat. One caller at a time
// starts a new one, while the others take whichever comes free first.
func (p *pool) grow() (*instance, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	for {
		if in := p.lend(); in != nil {
			return in, nil
		}
		switch {
		case p.starting, retryable(err) && p.lent > 0: // with no room for another, a lent one will do
			p.returns.Wait()
			err = nil
		case err != nil:
			p.seats++
			p.vacancy.Signal()
			return nil, err
		default:
			err = p.start()
		}
	}
}

// start adds an idle instance. The caller holds p.mu, which is released meanwhile.
func (p *pool) start() (err error) {
	p.starting = true
	p.mu.Unlock()
	in := p.module.unassigned.takeColdest()
	if in == nil {
		in, err = newInstance(p.module)
	}
	p.mu.Lock()
	p.starting = false
	p.returns.Broadcast()
	if err == nil {
		p.idle = append(p.idle, in)
	}
	return err
}

// vacate gives up the seat of a call that goes on running.
func (p *pool) vacate() {
	p.mu.Lock()
	p.seats++
	p.mu.Unlock()
	p.vacancy.Signal()
}

func (p *pool) put(in *instance) {
	seated := in.seat != nil
	in.seat, in.idleSweeps = nil, 0
	keep := in.reusable()
	if !keep {
		in.close() // first, so that whoever is woken finds its memory free
	}
	p.mu.Lock()
	if seated {
		p.seats++
	}
	p.lent--
	// Read under the lock, so that either Close finds the instance or this finds Close.
	closed := p.module.host.closed.Load()
	if keep && !closed {
		p.idle = append(p.idle, in)
	}
	p.mu.Unlock()
	p.vacancy.Signal()
	p.returns.Broadcast()
	if keep && closed {
		in.close()
	}
}

// closeIdle closes the idle instances that stale picks. It runs under the pool's lock.
func (p *pool) closeIdle(stale func(*instance) bool) {
	var closing []*instance
	p.mu.Lock()
	p.idle = slices.DeleteFunc(p.idle, func(in *instance) bool {
		if !stale(in) {
			return false
		}
		closing = append(closing, in)
		return true
	})
	p.mu.Unlock()
	for _, in := range closing {
		in.close()
	}
}

// coldest reports on the instance that has been idle longest.
func (p *pool) coldest() (idleSweeps int, bytes int64, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return 0, 0, false
	}
	return p.idle[0].idleSweeps, p.idle[0].memory.charged, true
}

// takeColdest removes the instance that has been idle longest, if there is one.
func (p *pool) takeColdest() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	in := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	return in
}
