package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
)

func live(targets ...string) values {
	return values{"call.live": append([]string{}, targets...), "system.seed": 7}
}

func TestAllAndFirst(t *testing.T) {
	all := configure(t, abi.KindSplit, "all", `{}`)
	assert.Equal(t, abi.SendsEach, all.Setup.Sends)
	assert.Equal(t, []int{0, 1, 2}, all.Call(live("a", "a", "b")).Take)
	assert.Equal(t, []int{0}, all.Call(live("a")).Take)
	assert.Equal(t, []int{}, all.Call(live()).Take)

	first := configure(t, abi.KindSplit, "first", `{}`)
	assert.Equal(t, abi.SendsOne, first.Setup.Sends)
	assert.Equal(t, 1, first.Setup.Limit)
	assert.Equal(t, []int{0}, first.Call(live("a", "b")).Take)
	assert.Equal(t, []int{}, first.Call(live()).Take)
}

func TestWeighted(t *testing.T) {
	p := configure(t, abi.KindSplit, "weighted", `{"weights": {"never": 0, "often": 2.5, "seldom": 0.5}}`)
	assert.Equal(t, abi.SendsOne, p.Setup.Sends)
	assert.Equal(t, []string{"never", "often", "seldom"}, p.Setup.Targets)

	var taken [5]int
	for seed := range 4000 {
		flows := live("never", "often", "unlisted", "seldom", "never")
		flows["system.seed"] = seed
		take := p.Call(flows).Take
		require.Len(t, take, 1)
		taken[take[0]]++
	}
	assert.Zero(t, taken[0]+taken[4])
	assert.InDeltaSlice(t, []int{2500, 1000, 500}, taken[1:4], 100)
	assert.Equal(t, []int{}, p.Call(live("never")).Take)

	refuses(t, abi.KindSplit, "weighted", map[string]string{
		`{"weights": {"a": -1}}`:  "weights.a is -1",
		`{"weights": {"a": "1"}}`: `weights.a is "1", not a valid number`,
	})
}
