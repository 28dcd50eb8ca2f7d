// Package task holds the built-in tasks.
package task

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// The tasks that do nothing.
var (
	Start       = sdk.Task("start", "Where an instance begins.", passthrough)
	Passthrough = sdk.Task("passthrough", "Does nothing, and goes on.", passthrough)
)

func passthrough(_ sdk.NoConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	result := &sdk.Result{Do: abi.DoAdvance}
	return func() (*sdk.Result, error) { return result, nil }, nil
}
