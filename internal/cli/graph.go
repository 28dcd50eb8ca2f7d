package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/braid-engine/braid/api"
)

// graph is the nodes of a workflow's version, with those of the workflows that it embeds.
type graph struct {
	nodes    map[string]api.Node
	embedded map[string]*graph
	// launches says that its instances may have children.
	launches bool
}

type graphKey struct {
	workflow string
	version  int
}

func (a *app) graphOf(ctx context.Context, service api.Service, workflow string, version int) (*graph, error) {
	key := graphKey{workflow, version}
	if g := a.graphs[key]; g != nil {
		return g, nil
	}
	definition, err := service.Definition(ctx, workflow, version)
	if err != nil {
		return nil, err
	}
	g := &graph{nodes: map[string]api.Node{}, embedded: map[string]*graph{}}
	for _, node := range definition.Nodes {
		if g.nodes[node.ID] = node; node.Embeds == 0 {
			g.launches = g.launches || node.Child != ""
			continue
		}
		inner, err := a.graphOf(ctx, service, node.Child, node.Embeds)
		if err != nil {
			return nil, err
		}
		g.embedded[node.ID], g.launches = inner, g.launches || inner.launches
	}
	a.graphs[key] = g
	return g, nil
}

// node returns the node at a path such as checks/review, or the zero Node.
func (g *graph) node(path string) api.Node {
	if outer, rest, _ := strings.Cut(path, "/"); rest != "" && g.embedded[outer] != nil {
		return g.embedded[outer].node(rest)
	}
	return g.nodes[path]
}

// outcomesAt returns the outcomes that a node's flows name, and whether it can go on with none.
func (g *graph) outcomesAt(path string) (outcomes []string, takesNone bool) {
	flows := g.node(path).Flows
	for _, flow := range flows {
		takesNone = takesNone || len(flow.Outcomes) == 0
		for _, outcome := range flow.Outcomes {
			if !slices.Contains(outcomes, outcome) {
				outcomes = append(outcomes, outcome)
			}
		}
	}
	return outcomes, takesNone || len(flows) == 0
}

// answersAt is outcomesAt without the outcomes that the engine gives by itself.
func (g *graph) answersAt(path string) (outcomes []string, takesNone bool) {
	outcomes, takesNone = g.outcomesAt(path)
	return slices.DeleteFunc(outcomes, func(outcome string) bool { return outcome == "timeout" || outcome == "failed" }), takesNone
}
