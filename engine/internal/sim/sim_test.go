package sim

import (
	"cmp"
	"flag"
	"maps"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed to run")
	seedCount = flag.Uint64("seeds", 0, "how many seeds to run; the default takes about ten seconds")
)

// seedsPerGraph is how many seeds in a row share a workflow, each with commands of its own.
const seedsPerGraph = 4

func defaultSeeds() uint64 {
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 2000
	}
	return 10_000
}

func TestKernelAgreesWithTheModel(t *testing.T) {
	catalog, cover := openCatalog(t), coverage{}
	count := cmp.Or(*seedCount, defaultSeeds())
	var p *program
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		if p == nil || seed%seedsPerGraph == 0 {
			p = compile(t, catalog, generate(newDice(seed/seedsPerGraph, 0)))
		}
		runTrial(t, seed, p, cover)
	}
	for _, name := range slices.Sorted(maps.Keys(cover)) {
		t.Logf("%9d %s", cover[name], name)
	}
	if *firstSeed == 0 && count >= defaultSeeds() {
		for _, name := range requiredCases() {
			assert.Positive(t, cover[name], "no seed reached the case: %s", name)
		}
	}
}
