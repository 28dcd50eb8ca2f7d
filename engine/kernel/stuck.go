package kernel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// reportStuck gives each join that is stuck one incident, and closes those of
// joins that no longer are. It looks only at the joins whose counts have changed,
// and at those that were deadlocked.
func (r *Run) reportStuck() {
	in := r.in
	if len(in.stirred) == 0 {
		return
	}
	knots := map[*tally][]*tally{}
	for _, tl := range in.stirred {
		if tl.id != 0 && knots[tl] == nil {
			knot := in.knot(tl)
			for _, member := range knot {
				knots[member] = knot
			}
		}
	}
	for tl := range maps.Keys(knots) {
		in.stir(tl)
	}
	suspects := slices.SortedFunc(slices.Values(in.stirred), func(a, b *tally) int { return cmp.Compare(a.id, b.id) })
	for _, tl := range suspects {
		if tl.id == 0 || tl.incident != nil && tl.incident.Kind != JoinStuck {
			continue
		}
		if stuck := tl.stuck || knots[tl] != nil || tl.awaited(nil).all == 0; stuck && tl.incident == nil {
			r.mark(tl, JoinStuck, tl.whyStuck(knots[tl]))
		} else if !stuck && tl.incident != nil {
			r.close(tl.incident, "")
		}
	}
	in.stirred = slices.DeleteFunc(in.stirred, func(tl *tally) bool {
		tl.stirred = knots[tl] != nil
		return !tl.stirred
	})
}

// knot returns the joins that await only tokens waiting at one another, if start is one of them.
func (in *Instance) knot(start *tally) []*tally {
	members, awaitedBy := []*tally{start}, map[*tally][]*tally{start: nil}
	for i := 0; i < len(members); i++ {
		tl := members[i]
		if !tl.awaitsOnlyJoins() {
			return nil
		}
		for t := range tl.pass.members {
			if !in.count(tl, t, 0) {
				continue
			}
			if _, known := awaitedBy[t.tally]; !known && !t.tally.awaitsOnlyJoins() {
				return nil
			} else if !known {
				members = append(members, t.tally)
			}
			awaitedBy[t.tally] = append(awaitedBy[t.tally], tl)
		}
	}
	// A join that merely awaits a knot is not part of it.
	leadBack := map[*tally]bool{}
	for stack := []*tally{start}; len(stack) > 0; {
		tl := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !leadBack[tl] {
			leadBack[tl], stack = true, append(stack, awaitedBy[tl]...)
		}
	}
	if len(leadBack) < len(members) {
		return nil
	}
	return members
}

func (tl *tally) awaitsOnlyJoins() bool {
	awaited := tl.awaited(nil)
	return awaited.all > 0 && awaited.all == awaited.joining
}

func (tl *tally) whyStuck(knot []*tally) string {
	why := cmp.Or(tl.why, "no token that it needs can still arrive")
	if knot != nil && !tl.stuck {
		var others []string
		for _, member := range knot {
			if member != tl {
				others = append(others, member.node.ID)
			}
		}
		why = fmt.Sprintf("it and %s wait for each other", listNames(others))
	}
	var sources []string
	for _, flow := range tl.node.Incoming {
		if !tl.delivered.Has(flow.Slot) {
			sources = append(sources, flow.From.ID)
		}
	}
	if len(sources) == 0 {
		return "the join is stuck: " + why
	}
	return fmt.Sprintf("the join is stuck: %s; nothing has come from %s", why, listNames(sources))
}

// listNames lists names for a message, each once, and not too many.
func listNames(names []string) string {
	const most = 30
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
