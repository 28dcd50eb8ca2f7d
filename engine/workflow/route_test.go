package workflow

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/internal/value"
)

func routedNode() *Node {
	n := &Node{Flows: []*Flow{
		{Target: "plain"},
		{Target: "otherwise", Else: true},
		{Target: "yes", Outcomes: []string{"failed", "yes"}},
		{Target: "yes_otherwise", Outcomes: []string{"yes"}, Else: true},
		{Target: "also_plain"},
	}}
	for i, flow := range n.Flows {
		flow.Index = i
	}
	n.linkRoutes()
	return n
}

func TestARouteRanksTheFlowsOfAnOutcome(t *testing.T) {
	for _, c := range []struct {
		outcome string
		strict  bool
		ranks   []string
	}{
		{"", false, []string{"plain also_plain", "otherwise"}},
		{"unnamed", false, []string{"plain also_plain", "otherwise"}},
		{"yes", false, []string{"yes", "yes_otherwise", "otherwise"}},
		{"yes", true, []string{"yes", "yes_otherwise"}},
		{"failed", true, []string{"yes", ""}},
		{"unnamed", true, nil},
	} {
		var ranks []string
		for _, rank := range routedNode().Route(c.outcome, c.strict) {
			var targets []string
			for _, flow := range rank {
				targets = append(targets, flow.Target)
			}
			ranks = append(ranks, strings.Join(targets, " "))
		}
		assert.Equal(t, c.ranks, ranks, "%+v", c)
	}
}

func TestTargetsAreThoseOfTheFlowsGiven(t *testing.T) {
	n := routedNode()
	assert.Equal(t, value.JSON(`["plain","also_plain"]`), n.Targets([]int{0, 4}))
	assert.Equal(t, value.JSON(`["plain","otherwise","yes","yes_otherwise","also_plain"]`), n.Targets([]int{0, 1, 2, 3, 4}))
}
