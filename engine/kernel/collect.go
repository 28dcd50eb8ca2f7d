package kernel

import (
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// sightings are the values that a join and its collects read of an arriving
// token, by path. They are kept with the token, since the variables may have
// changed by the time that the join fires or decides again.
func (r *Run) sightings(join *Plugin, q *question) variables {
	var seen variables
	note := func(key string, v value.JSON) {
		if seen.index(key) < 0 {
			seen = append(seen, value.Member{Name: key, Value: v})
		}
	}
	for _, collect := range q.node.Collect {
		from := compileRead(collect.From)
		note(from.key, r.read(&from, q))
	}
	if join != nil {
		for i := range join.reads {
			if read := &join.reads[i]; read.source != fromCall && read.key != seedKey {
				note(read.key, r.read(read, q))
			}
		}
	}
	if q.conditions != value.Unset {
		note(conditionsKey, q.conditions)
	}
	return seen
}

// checkCollect returns an error if an arrival would take a collected list past a limit.
func (r *Run) checkCollect(tl *tally, seen variables) error {
	for i, collect := range tl.node.Collect {
		item := seen.get(collect.From.String())
		if item.Depth() >= r.limits.Depth || tl.collected(i)+len(item)+len("[]") > r.limits.VariableBytes {
			return &Failure{CodeLimit, "collecting " + collect.From.String() + " would make " + collect.Into +
				" larger than the limit of " + value.Size(r.limits.VariableBytes) + ", or nest it too deep"}
		}
	}
	return nil
}

// collected is the size so far of the items of one collect, with their commas.
func (tl *tally) collected(i int) int {
	if tl.sizes == nil {
		return 0
	}
	return tl.sizes[i]
}

func (tl *tally) addSizes(t *Token, times int) {
	for i, collect := range tl.node.Collect {
		if tl.sizes == nil {
			tl.sizes = make([]int, len(tl.node.Collect))
		}
		if item := t.seen.get(collect.From.String()); item != value.Unset {
			tl.sizes[i] += (len(item) + 1) * times
		}
	}
}

// sightingsInOrder returns those of the arrivals, in the order in which their branches were sent.
func (tl *tally) sightingsInOrder() []variables {
	if len(tl.node.Collect) == 0 {
		return nil
	}
	type sighting struct {
		order []int
		seen  variables
	}
	sightings := make([]sighting, 0, tl.arrivals.size)
	for t := range tl.arrivals.all {
		s := sighting{seen: t.seen}
		if tl.pass != nil {
			s.order = t.order(tl.pass)
		}
		sightings = append(sightings, s)
	}
	slices.SortStableFunc(sightings, func(a, b sighting) int { return slices.Compare(a.order, b.order) })
	ordered := make([]variables, len(sightings))
	for i, s := range sightings {
		ordered[i] = s.seen
	}
	return ordered
}

// collect writes the lists that the node of the token gathers from its arrivals.
func (r *Run) collect(t *Token, arrivals []variables) {
	for _, collect := range t.Node.Collect {
		r.write(t, value.Member{Name: collect.Into, Value: gather(collect, arrivals)}, collect.Scope)
	}
}

func gather(collect workflow.Collect, arrivals []variables) value.JSON {
	var items []value.JSON
	key, had := collect.From.String(), map[value.JSON]bool{}
	for _, seen := range arrivals {
		item := seen.get(key)
		if item == value.Unset || item == value.Null && collect.From[0] == abi.TierSystem {
			continue
		}
		if collect.Distinct {
			normal := item.Normal()
			if had[normal] {
				continue
			}
			had[normal] = true
		}
		items = append(items, item)
	}
	return value.List(items)
}
