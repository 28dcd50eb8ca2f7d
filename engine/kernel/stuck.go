package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// reportStuck gives each join that is stuck one incident, and closes those of
// joins that no longer are. It looks only at the joins whose counts have changed,
// and at those that were or now are deadlocked with them.
func (r *Run) reportStuck() {
	in := r.in
	in.retieKnots()
	slices.SortFunc(in.stirred, func(a, b *tally) int { return cmp.Compare(a.id, b.id) })
	for _, tl := range in.stirred {
		if tl.id == 0 || tl.incident != nil && tl.incident.Kind != JoinStuck {
			continue
		}
		if stuck := tl.stuck || tl.knot != nil || tl.until == never && tl.awaited(nil).all == 0; stuck && tl.incident == nil {
			r.mark(tl, JoinStuck, tl.whyStuck())
		} else if !stuck && tl.incident != nil {
			r.close(tl.incident, "")
		}
	}
	in.stirred = slices.DeleteFunc(in.stirred, func(tl *tally) bool {
		tl.stirred = false
		return true
	})
}

// retieKnots works out again the knots of the tallies that were stirred, and
// stirs their other members. A knot changes only when the counts of a member do.
func (in *Instance) retieKnots() {
	tie := func(members, knot []*tally) {
		for _, member := range members {
			member.knot = knot
			in.stir(member)
		}
	}
	for _, tl := range in.stirred {
		tie(tl.knot, nil)
	}
	for _, tl := range in.stirred {
		if tl.id != 0 && tl.knot == nil && tl.awaitsOnlyJoins() {
			knot := in.findKnot(tl)
			tie(knot, knot)
		}
	}
}

// findKnot returns the joins that await only tokens waiting at one another, if tl is one of them.
func (in *Instance) findKnot(tl *tally) []*tally {
	var members []*tally
	awaitedBy := map[*tally][]*tally{}
	// The search goes deep first, so that it soon finds a way out if there is one.
	var enclosed func(*tally) bool
	enclosed = func(member *tally) bool {
		if member.knot != nil || !member.awaitsOnlyJoins() {
			return false
		}
		if members = append(members, member); member.blockers == nil {
			member.blockers = map[blocker]int{}
			in.countAll(member)
		}
		for b := range member.blockers {
			if b.detour.node != nil && member.redoes(b.detour, nil) {
				continue
			}
			known := b.at == tl || awaitedBy[b.at] != nil
			if awaitedBy[b.at] = append(awaitedBy[b.at], member); !known && !enclosed(b.at) {
				return false
			}
		}
		return true
	}
	if !enclosed(tl) {
		return nil
	}
	// A join that merely awaits a knot is not part of it.
	leadBack := map[*tally]bool{}
	for stack := []*tally{tl}; len(stack) > 0; {
		member := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !leadBack[member] {
			leadBack[member], stack = true, append(stack, awaitedBy[member]...)
		}
	}
	if len(leadBack) < len(members) {
		return nil
	}
	return members
}

func (tl *tally) awaitsOnlyJoins() bool {
	awaited := tl.awaited(nil)
	return tl.until == never && awaited.all > 0 && awaited.all == awaited.joining
}

func (tl *tally) whyStuck() string {
	why := cmp.Or(tl.why, "no token that it needs can still arrive")
	if tl.knot != nil && !tl.stuck {
		var others []string
		for _, member := range tl.knot {
			if member != tl {
				others = append(others, member.path())
			}
		}
		why = fmt.Sprintf("it and %s wait for each other", listNames(others))
	}
	var sources []string
	for _, flow := range tl.node.Incoming {
		if !tl.delivered.Has(flow.Slot) {
			sources = append(sources, tl.frame.prefix+flow.From.ID)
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
