package host

import (
	"time"

	"github.com/tetratelabs/wazero/api"

	"github.com/braid-engine/braid/host/internal/meter"
)

const (
	// fuelSlice is how much fuel a guest is handed at a time. Go cannot preempt
	// Wasm, so coming back for more is what lets the scheduler and the garbage
	// collector stop it.
	fuelSlice = 1 << 19
	// shortCall is the fuel of a millisecond or two. An operation that has spent
	// no more cannot time out, however long the machine keeps it waiting.
	shortCall = 1 << 25
	// seatTime is how long an operation runs before it gives up its seat in the pool.
	seatTime = 5 * time.Millisecond
)

// A tank is the account of one operation.
type tank struct {
	spent  int64     // not counting what has gone from the gauge since it was filled
	handed int64     // what the gauge was last filled with
	since  time.Time // when it first had anything to account for
}

// begin opens the account of an operation.
func (in *instance) begin() {
	in.tank = tank{handed: min(fuelSlice, in.limits.Fuel)}
	in.exports.gauge.Set(uint64(meter.Gauge(0).WithFuel(in.tank.handed)))
	in.system.Output.Reset()
}

// refuel answers [meter.ImportRefuel].
func (in *instance) refuel(global api.MutableGlobal) {
	gauge := meter.Gauge(global.Get())
	if gauge.StackFull() {
		panic(faultf("passed the stack limit of %s", formatBytes(meter.MaxStackBytes)))
	}
	in.spend(in.tank.handed - gauge.Fuel())
	in.tank.handed = min(fuelSlice, in.limits.Fuel-in.tank.spent)
	global.Set(uint64(gauge.WithFuel(in.tank.handed)))
}

// spend runs on the guest's stack, and stops the guest by a panic that the runtime catches.
func (in *instance) spend(fuel int64) {
	t := &in.tank
	if t.since.IsZero() {
		t.since = time.Now()
	}
	if t.spent += fuel; t.spent > in.limits.Fuel {
		panic(faultf("passed the fuel limit of %d", in.limits.Fuel))
	}
	if in.module.host.closed.Load() {
		panic(ErrClosed)
	}
	elapsed := time.Since(t.since)
	if elapsed > seatTime && in.seat != nil {
		in.seat.vacate()
		in.seat = nil
	}
	if elapsed > in.limits.Timeout && t.spent > shortCall {
		panic(retryablef("passed the time limit of %s", in.limits.Timeout))
	}
}
