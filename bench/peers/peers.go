// Package peers runs the workloads on the engines that Braid is compared with.
//
// Each is used through its public API, with every step durable and with the
// tuning that makes it fastest. Each reads its durability settings back, and
// refuses to open if they are weaker than Braid's. None talks to anything but
// its own database.
package peers

import (
	"context"
	"runtime/debug"
)

// The shapes of the workloads, as Braid's definitions have them.
const (
	sequenceSteps = 10
	fanBranches   = 8
	waits         = 3
)

const signalName = "proceed"

// increment is the work of every step.
func increment(_ context.Context, n int64) (int64, error) { return n + 1, nil }

// moduleVersion returns the version of a module that is linked in.
func moduleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == path {
				return module.Version
			}
		}
	}
	return "(version unknown)"
}
