package kernel

import (
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// sightings are the values that some collects, and a join if there is one, read
// of an arriving token, by path. They are kept, since the variables may have
// changed by the time that the join fires or decides again.
func (r *Run) sightings(collects []workflow.Collect, join *Plugin, q *question) variables {
	var seen variables
	note := func(read *read) {
		if seen.index(read.key) < 0 {
			seen = append(seen, value.Member{Name: read.key, Value: r.read(read, q)})
		}
	}
	for _, collect := range collects {
		note(new(compileRead(collect.From)))
	}
	if join != nil {
		for i := range join.reads {
			if read := &join.reads[i]; read.source != fromCall && read.key != seedKey {
				note(read)
			}
		}
		if q.conditions != value.Unset {
			seen = append(seen, value.Member{Name: conditionsKey, Value: q.conditions})
		}
	}
	return seen
}

// checkCollect returns an error if an arrival would take a collected list, of a size so far, past a limit.
func (r *Run) checkCollect(collects []workflow.Collect, sizes []int, seen variables) error {
	for i, size := range addSizes(slices.Clone(sizes), collects, seen, +1) {
		from := collects[i].From.String()
		if size >= r.limits.VariableBytes || seen.get(from).Depth() >= r.limits.Depth {
			return &Failure{Code: CodeLimit, Message: "collecting " + from + " would make " + collects[i].Into +
				" larger than the limit of " + value.Size(r.limits.VariableBytes) + ", or nest it too deep"}
		}
	}
	return nil
}

// addSizes adds an arrival's items, with their commas, to the sizes of some collects.
func addSizes(sizes []int, collects []workflow.Collect, seen variables, times int) []int {
	for i, collect := range collects {
		if sizes == nil {
			sizes = make([]int, len(collects))
		}
		if item := seen.get(collect.From.String()); item != value.Unset {
			sizes[i] += times * (len(item) + 1)
		}
	}
	return sizes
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

// collect writes the lists that some collects gather from their arrivals. An
// arrival that lacks the value gives the gap, which may be Unset.
func (r *Run) collect(t *Token, collects []workflow.Collect, arrivals []variables, gap value.JSON) {
	for _, collect := range collects {
		r.write(t, value.Member{Name: collect.Into, Value: gather(collect, arrivals, gap)}, collect.Scope)
	}
}

func gather(collect workflow.Collect, arrivals []variables, gap value.JSON) value.JSON {
	var items []value.JSON
	key, had := collect.From.String(), map[value.JSON]bool{}
	for _, seen := range arrivals {
		item := seen.get(key)
		if item == value.Unset || item == value.Null && collect.From[0] == abi.TierSystem {
			item = gap
		}
		if item != value.Unset && collect.Distinct {
			normal := item.Normal()
			if had[normal] {
				continue
			}
			had[normal] = true
		}
		if item != value.Unset {
			items = append(items, item)
		}
	}
	return value.List(items)
}
