package sim

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/braid-engine/braid/engine/kernel"
)

// view is what the model and the kernel must agree on.
type view struct {
	State, Outcome string
	Resting        bool
	Tokens         map[uint64]string // node and what it waits for
	Lineages       map[uint64]string
	Incidents      []string
	Visits         map[string]int
	Variables      map[string]string
}

func (t *token) activity() string {
	switch {
	case t.incident != nil:
		return "halted"
	case t.stage == parked:
		return "parked"
	case t.stage == joining:
		return "joining"
	}
	return "ready"
}

func (m *model) view() view {
	v := view{m.state, m.outcome, len(m.queue) == 0, map[uint64]string{}, map[uint64]string{}, nil, m.visits, m.variables}
	for _, t := range m.tokens {
		v.Tokens[t.id], v.Lineages[t.id] = t.node.id, t.lineage.String()
		if t.stage == parked || t.stage == joining {
			v.Tokens[t.id] += " " + t.activity()
		}
	}
	for _, i := range m.incidents {
		v.Incidents = append(v.Incidents, fmt.Sprint(i.id, " ", i.kind, " at ", i.node.id))
	}
	return v
}

func viewOf(in *kernel.Instance, visits map[string]int) view {
	v := view{string(in.State), in.Outcome(), in.Resting(), map[uint64]string{}, map[uint64]string{}, nil, maps.Clone(visits), map[string]string{}}
	for _, t := range in.Tokens() {
		v.Tokens[t.ID], v.Lineages[t.ID] = t.Node.ID, ""
		for _, e := range t.Lineage() {
			v.Lineages[t.ID] += describeEntry(e.Split, e.Pass, e.Branch)
		}
	}
	for t := range in.Parked {
		v.Tokens[t.ID] += " parked"
	}
	for t := range in.Joining {
		v.Tokens[t.ID] += " joining"
	}
	for i := range in.Incidents {
		v.Incidents = append(v.Incidents, fmt.Sprint(i.ID, " ", i.Kind, " at ", i.Node))
	}
	for name, value := range in.Variables() {
		v.Variables[name] = cmp.Or(string(value), "unset")
	}
	return v
}

// hangs reports whether an instance is running with nothing to do and nothing to wait for.
func hangs(in *kernel.Instance) bool {
	for range in.Parked {
		return false
	}
	for range in.Incidents {
		return false
	}
	return in.State == kernel.Running && in.Resting()
}
