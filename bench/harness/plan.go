package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/bench/workloads"
)

// A Plan is the list of trials to run, in order.
type Plan []trial

type trial struct {
	contender Contender
	workload  workloads.Workload
}

// NewPlan pairs the named contenders with the named workloads. No contender
// names means all of them. No workload names means all that the subject runs,
// or without a subject all that anyone runs.
//
// The trials of a workload are adjacent, so that a machine whose speed drifts
// treats them alike.
func NewPlan(known []Contender, contenderNames, workloadNames []string) (Plan, error) {
	contenders, err := pick("contender", known, contenderNames, func(c Contender) string { return c.Name })
	if err != nil {
		return nil, err
	}
	chosen, err := pick("workload", workloads.All(), workloadNames, func(w workloads.Workload) string { return w.Name })
	if err != nil {
		return nil, err
	}
	named := len(workloadNames) > 0
	if i := slices.IndexFunc(contenders, func(c Contender) bool { return c.Subject }); i >= 0 && !named {
		chosen = slices.DeleteFunc(chosen, func(w workloads.Workload) bool { return !contenders[i].runs(w.Name) })
	}

	var plan Plan
	for _, w := range chosen {
		runnable := false
		for _, c := range contenders {
			t := trial{c, w}
			if !c.Subject {
				t.workload, _ = workloads.Find(w.Baseline)
			}
			if c.runs(t.workload.Name) && !plan.has(t) {
				plan = append(plan, t)
			}
			runnable = runnable || c.runs(w.Name)
		}
		if named && !runnable {
			return nil, fmt.Errorf("none of the chosen contenders runs %s", w.Name)
		}
	}
	return plan, nil
}

func (p Plan) has(t trial) bool {
	return slices.ContainsFunc(p, func(other trial) bool {
		return other.contender.Name == t.contender.Name && other.workload == t.workload
	})
}

// pick returns the items with the given names, or all of them for no names.
func pick[T any](kind string, items []T, names []string, nameOf func(T) string) ([]T, error) {
	var known []string
	var picked []T
	for _, item := range items {
		known = append(known, nameOf(item))
		if len(names) == 0 || slices.Contains(names, nameOf(item)) {
			picked = append(picked, item)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown %s %q: choose from %s", kind, name, strings.Join(known, ", "))
		}
	}
	return picked, nil
}
