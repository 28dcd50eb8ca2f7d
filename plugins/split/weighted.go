package split

import (
	"fmt"
	"maps"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// Weighted takes one flow by chance.
var Weighted = sdk.Split("weighted", "Takes one live flow by chance, in proportion to its weight.", weighted)

type weightedConfig struct {
	Weights weights `json:"weights" doc:"Weights, by target node. A target that is not listed weighs 1. If every live flow weighs 0, none is taken."`
}

type weights map[string]float64

func (weights) JSONSchema() string {
	return `{"type":"object","additionalProperties":{"type":"number","minimum":0}}`
}

// maxWeight keeps the sum of any number of weights finite.
const maxWeight = 1e300

func weighted(c weightedConfig, s *sdk.Setup) (sdk.SplitFunc, error) {
	s.Pure, s.Sends, s.Targets = true, abi.SendsOne, slices.Sorted(maps.Keys(c.Weights))
	for _, target := range s.Targets {
		if w := c.Weights[target]; w < 0 || w > maxWeight {
			return nil, fmt.Errorf("weights.%s is %v, not between 0 and %v", target, w, maxWeight)
		}
	}
	live, seed := s.Live(), s.Int("system.seed")
	return func() ([]int, error) { return c.Weights.pick(*live, fraction(*seed)), nil }, nil
}

func (w weights) of(target string) float64 {
	if weight, listed := w[target]; listed {
		return weight
	}
	return 1
}

// pick lays the flows' weights end to end, and takes the one at that fraction of the way.
func (w weights) pick(live []string, at float64) []int {
	var total, reached float64
	for _, target := range live {
		total += w.of(target)
	}
	var take []int
	for i, target := range live {
		if weight := w.of(target); weight > 0 && reached <= at*total {
			take = append(take[:0], i)
			reached += weight
		}
	}
	return take
}

// fraction maps a seed into [0, 1). SplitMix64 spreads seeds that lie close together.
func fraction(seed int64) float64 {
	z := uint64(seed) + 0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64((z^z>>31)>>11) / (1 << 53)
}
