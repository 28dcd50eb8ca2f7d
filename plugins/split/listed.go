// Package split holds the built-in splits.
package split

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// The splits that take live flows in the order in which they are listed.
var (
	All   = sdk.Split("all", "Takes every live flow.", all)
	First = sdk.Split("first", "Takes the first live flow. Later flows are not evaluated.", first)
)

func all(_ sdk.NoConfig, s *sdk.Setup) (sdk.SplitFunc, error) {
	s.Pure, s.Sends = true, abi.SendsEach
	live := s.Live()
	var positions []int
	return func() ([]int, error) {
		for len(positions) < len(*live) {
			positions = append(positions, len(positions))
		}
		return positions[:len(*live)], nil
	}, nil
}

func first(_ sdk.NoConfig, s *sdk.Setup) (sdk.SplitFunc, error) {
	s.Pure, s.Sends, s.Limit = true, abi.SendsOne, 1
	live, positions := s.Live(), []int{0}
	return func() ([]int, error) { return positions[:min(len(*live), 1)], nil }, nil
}
