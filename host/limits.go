package host

import (
	"fmt"
	"math"

	"github.com/braid-engine/braid/abi"
)

const pageBytes = 64 << 10

// withDefaults fills in the limits that are not set, and holds sizes to what
// an i32 can address.
func withDefaults(limits abi.Limits) abi.Limits {
	defaults := abi.DefaultLimits
	return abi.Limits{
		ModuleBytes:  min(positiveOr(limits.ModuleBytes, defaults.ModuleBytes), math.MaxInt32),
		MemoryBytes:  min(positiveOr(limits.MemoryBytes, defaults.MemoryBytes), math.MaxInt32),
		MessageBytes: min(positiveOr(limits.MessageBytes, defaults.MessageBytes), math.MaxInt32),
		Fuel:         positiveOr(limits.Fuel, defaults.Fuel),
		Timeout:      positiveOr(limits.Timeout, defaults.Timeout),
	}
}

func positiveOr[T ~int | ~int64](value, fallback T) T {
	if value > 0 {
		return value
	}
	return fallback
}

// formatBytes writes a size exactly, in the largest unit that divides it.
func formatBytes[T int | int64](n T) string {
	units := []string{"bytes", "KiB", "MiB", "GiB"}
	for len(units) > 1 && n > 0 && n%1024 == 0 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%d %s", n, units[0])
}
