// Package workloads describes the work that every contender is given, and holds
// Braid's definition of each workload.
package workloads

import (
	"embed"
	"slices"
)

// The names of the workloads.
const (
	Seq10  = "seq10"
	Fan8   = "fan8"
	Child3 = "child3"
	Wait3  = "wait3"
	Job10  = "job10"
)

//go:embed *.yaml
var definitions embed.FS

// A Workload is a workflow that takes an integer n and ends with n + Adds.
type Workload struct {
	// Name is also the name of the workflow to start in Definition.
	Name string
	Adds int64
	// Signals is how many signals the client sends, one at a time.
	Signals int
	// Baseline names the workload that the peers run to be compared with this.
	Baseline string
	// Note says how to read a ratio on this workload.
	Note string
}

const sandboxed = "Braid commits a run of sandboxed steps at once; the peers commit each step, as theirs may touch the world."

var all = []Workload{
	{Name: Seq10, Adds: 10, Baseline: Seq10, Note: sandboxed},
	{Name: Fan8, Adds: 8, Baseline: Fan8, Note: sandboxed},
	{Name: Child3, Adds: 3, Baseline: Child3, Note: sandboxed},
	{Name: Wait3, Adds: 3, Signals: 3, Baseline: Wait3, Note: sandboxed},
	{Name: Job10, Adds: 10, Baseline: Seq10, Note: "job10 is like for like with the peers' seq10: ten steps of outside Go code, each durable before the next."},
}

// All returns every workload, in the order of a report.
func All() []Workload { return slices.Clone(all) }

// Find returns the workload of that name, if there is one.
func Find(name string) (Workload, bool) {
	i := slices.IndexFunc(all, func(w Workload) bool { return w.Name == name })
	if i < 0 {
		return Workload{}, false
	}
	return all[i], true
}

// Definition returns Braid's YAML for the workload: one document per workflow.
func (w Workload) Definition() ([]byte, error) { return definitions.ReadFile(w.Name + ".yaml") }
