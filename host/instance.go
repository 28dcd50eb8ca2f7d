package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/host/internal/meter"
	"github.com/braid-engine/braid/host/internal/wasi"
)

const (
	// maxHandles is how many configs an instance is given before it is
	// replaced. The ABI has no way to take one back.
	maxHandles = 10_000
	// instanceBytes is charged to the budget for what the runtime keeps of an
	// instance, beside its memory and tables.
	instanceBytes   = 64 << 10
	tableEntryBytes = 8
)

// An instance is one running copy of a module. It belongs to one goroutine at a time.
type instance struct {
	module  *Module
	limits  abi.Limits
	ctx     context.Context // leads the imports back to the instance
	guest   api.Module
	exports exports
	stack   [2]uint64

	memory memory
	system wasi.System
	tank   tank
	buffer buffer

	handles    map[uint64]uint32 // by Plugin.id
	nextHandle uint32

	seat       *pool // where its caller holds a seat, if it does
	idleSweeps int
	bornBytes  int  // its memory once it had started
	spoiled    bool // it failed, and its state cannot be trusted
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

// newInstance loads the module if need be, and starts an instance of it.
func newInstance(m *Module) (*instance, error) {
	program, err := m.retain()
	if err != nil {
		return nil, err
	}
	in := &instance{
		module:  m,
		limits:  m.source.Limits,
		memory:  memory{budget: &m.host.budget, limit: m.source.Limits.MemoryBytes},
		handles: map[uint64]uint32{},
	}
	in.ctx = context.WithValue(context.Background(), instanceKey{}, in)
	in.system.Charge = in.spend
	if err := in.start(program); err != nil {
		in.close()
		return nil, fmt.Errorf("starting: %w", err)
	}
	return in, nil
}

// start runs the start function and _initialize, as one operation.
func (in *instance) start(p *program) error {
	// The runtime cannot be refused the initial memory, so that is taken beforehand.
	if !in.memory.charge(instanceBytes+int64(p.TableEntries)*tableEntryBytes) ||
		in.memory.Reallocate(uint64(p.MemoryPages)*pageBytes) == nil {
		return in.fail(nil)
	}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions()
	guest, err := p.runtime.InstantiateModule(experimental.WithMemoryAllocator(in.ctx, &in.memory), p.compiled, config)
	if err != nil {
		return in.fail(err)
	}
	in.guest = guest
	in.exports = exports{
		gauge:     gaugeOf(guest),
		buffer:    guest.ExportedFunction(abi.ExportBuffer),
		configure: guest.ExportedFunction(abi.ExportConfigure),
		call:      guest.ExportedFunction(abi.ExportCall),
	}
	if initialize := guest.ExportedFunction(abi.ExportInitialize); initialize != nil {
		err = initialize.CallWithStack(in.ctx, nil)
	}
	if err != nil || in.memory.denial != nil {
		return in.fail(err)
	}
	in.bornBytes = len(in.memory.bytes)
	return nil
}

func gaugeOf(guest api.Module) api.MutableGlobal {
	return guest.ExportedGlobal(meter.ExportGauge).(api.MutableGlobal)
}

// run calls an export with the arguments in in.stack, and leaves its result there.
func (in *instance) run(export api.Function) error {
	if err := export.CallWithStack(in.ctx, in.stack[:]); err != nil || in.memory.denial != nil {
		return in.fail(err)
	}
	return nil
}

// fail spoils the instance and explains why. Memory that was denied explains
// whatever the guest did next.
func (in *instance) fail(err error) error {
	in.spoiled = true
	if errors.Is(err, ErrClosed) {
		return ErrClosed
	}
	fault := in.memory.denial
	if fault == nil {
		fault = faultOf(err)
	}
	fault.Output = in.system.Output.String()
	return fault
}

// reusable reports whether the instance may serve another call. Memory never
// shrinks, so one that has used half of its room to grow is replaced before a
// call fails for what earlier calls left behind.
func (in *instance) reusable() bool {
	return !in.spoiled && in.nextHandle < maxHandles &&
		len(in.memory.bytes)-in.bornBytes <= (in.limits.MemoryBytes-in.bornBytes)/2
}

func (in *instance) close() {
	if in.guest != nil {
		_ = in.guest.Close(in.ctx) // only files can fail to close, and it has none
	}
	in.memory.Free()
	in.module.release()
}
