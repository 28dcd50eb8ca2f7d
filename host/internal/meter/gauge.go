package meter

// Gauge is the value of a module's [ExportGauge]: the fuel that it has in hand,
// and the stack that it has in use. They share one word so that a function
// updates and tests both at the price of one.
//
// The low bits count slots of stack upwards, into stackFull. The rest count
// fuel downwards, into the sign.
type Gauge uint64

const (
	slotBytes = 16
	stackFull = 1 << 20
	fuelShift = 21

	// maxFrame keeps one frame from carrying the count past stackFull and into the fuel.
	maxFrame = stackFull / 2
)

// MaxStackBytes bounds a guest's call stack, as estimated from its code.
const MaxStackBytes = stackFull * slotBytes

// Fuel is the fuel in hand. It is negative when the guest has overdrawn it.
func (g Gauge) Fuel() int64 { return int64(g) >> fuelShift }

// WithFuel returns the gauge with that much fuel in hand, which must be below 2^42.
func (g Gauge) WithFuel(fuel int64) Gauge { return Gauge(fuel<<fuelShift) | g&(1<<fuelShift-1) }

// StackFull reports whether the guest has passed MaxStackBytes.
func (g Gauge) StackFull() bool { return g&stackFull != 0 }
