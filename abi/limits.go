package abi

import "time"

// Limits bound one module. They cover its start functions, describe and
// configure as well as each call. A zero field means its default.
type Limits struct {
	ModuleBytes  int   // the module as given
	MemoryBytes  int   // one instance's linear memory
	Fuel         int64 // one call; a unit is about one instruction
	MessageBytes int   // one request, and one answer
	// Timeout backs the fuel up on a machine that is slow or overloaded.
	// Passing it is a retryable failure.
	Timeout time.Duration
}

// DefaultLimits are the limits of a module that was given none.
var DefaultLimits = Limits{
	ModuleBytes:  64 << 20,
	MemoryBytes:  128 << 20,
	Fuel:         10_000_000_000,
	MessageBytes: 32 << 20,
	Timeout:      1500 * time.Millisecond,
}

// Bounds that hold for every module.
const (
	MaxStateBytes     = 64 << 10 // a join's or a parked task's state
	MaxConditionDepth = 16       // conditions within conditions
)
