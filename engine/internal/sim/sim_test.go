package sim

import (
	"cmp"
	"flag"
	"maps"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/engine/kernel"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed to run")
	seedCount = flag.Uint64("seeds", 0, "how many seeds to run; the default takes a few seconds")
)

// seedsPerGraph is how many seeds in a row share a workflow, each with commands of its own.
const seedsPerGraph = 4

// simulate runs seeds, of which the least reach every required case. Under the race detector that many are the default.
func simulate(t *testing.T, least uint64, required []string, prepare func(group uint64), run func(seed uint64, cover coverage)) {
	count, cover := 2*least, coverage{}
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		count = least
	}
	count = cmp.Or(*seedCount, count)
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		if seed == *firstSeed || seed%seedsPerGraph == 0 {
			prepare(seed / seedsPerGraph)
		}
		run(seed, cover)
	}
	for _, name := range slices.Sorted(maps.Keys(cover)) {
		t.Logf("%9d %s", cover[name], name)
	}
	if *firstSeed == 0 && count >= least {
		for _, name := range required {
			assert.Positive(t, cover[name], "no seed reached the case: %s", name)
		}
	}
}

func TestKernelAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t)
	var p *program
	simulate(t, 2000, requiredCases(),
		func(group uint64) { p = compile(t, catalog, generate(newDice(group, 0))) },
		func(seed uint64, cover coverage) { runTrial(t, seed, p, cover) })
}

func TestTreesKeepTheirInvariants(t *testing.T) {
	t.Parallel()
	catalog := openCatalog(t)
	var f *family
	simulate(t, 1000, requiredTreeCases(),
		func(group uint64) {
			d := newDice(group, 2)
			file, limits := generateFamily(d), kernel.Limits{Steps: 8 + d.IntN(30), Tokens: 6 + d.IntN(40), VariableBytes: 1 << 20, Depth: 100}
			f = newFamily(file, check(t, catalog, file), catalog.Plugins(tenant, nil), limits)
		},
		func(seed uint64, cover coverage) { runTreeTrial(t, seed, f, cover) })
}
