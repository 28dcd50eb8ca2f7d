package workflow

import (
	"slices"

	"github.com/braid-engine/braid/internal/value"
)

// Route is the flows that one outcome may take, as ranks in listed order. The
// flows of a rank are evaluated only if no flow of an earlier rank is live.
type Route [][]*Flow

// Route returns the flows that a step may take when it ends with an outcome.
func (n *Node) Route(outcome string, strict bool) Route {
	named := n.routes[outcome]
	switch {
	case named == nil && strict:
		return nil
	case named == nil:
		return n.plain
	case strict:
		return (*named)[:2]
	}
	return *named
}

// RouteWithConditions is Route for a strict outcome that flows with a when, and no outcome, may take too.
func (n *Node) RouteWithConditions(outcome string) Route {
	conditional := slices.DeleteFunc(slices.Clone(n.plain[0]), func(f *Flow) bool { return f.When == nil })
	return append(slices.Clone(n.Route(outcome, true)), conditional)
}

// Targets returns the targets of some of the node's flows, as a JSON list.
func (n *Node) Targets(flows []int) value.JSON {
	if len(flows) == len(n.Flows) && n.targets != value.Unset {
		return n.targets
	}
	targets := make([]value.JSON, len(flows))
	for i, index := range flows {
		targets[i] = value.Text(n.Flows[index].Target)
	}
	return value.List(targets)
}

// linkRoutes ranks the flows. For an outcome that flows name: those flows, then
// their else flows, then the else flows that name none.
func (n *Node) linkRoutes() {
	n.plain = make(Route, 2)
	var all []int
	for _, flow := range n.Flows {
		all = append(all, flow.Index)
		rank := 0
		if flow.Else {
			rank = 1
		}
		if len(flow.Outcomes) == 0 {
			n.plain[rank] = append(n.plain[rank], flow)
		}
		for _, outcome := range flow.Outcomes {
			if n.routes == nil {
				n.routes = map[string]*Route{}
			}
			if n.routes[outcome] == nil {
				n.routes[outcome] = &Route{nil, nil, nil}
			}
			route := *n.routes[outcome]
			route[rank] = append(route[rank], flow)
		}
	}
	for _, route := range n.routes {
		(*route)[2] = n.plain[1]
	}
	n.targets = n.Targets(all)
}

// liveTogether reports whether two of the flows that pass the test can be live in one step.
func (n *Node) liveTogether(test func(*Flow) bool) bool {
	several := func(rank []*Flow) bool {
		first := slices.IndexFunc(rank, test)
		return first >= 0 && slices.ContainsFunc(rank[first+1:], test)
	}
	for _, route := range n.routes {
		if slices.ContainsFunc((*route)[:2], several) {
			return true
		}
	}
	return slices.ContainsFunc(n.plain, several)
}
