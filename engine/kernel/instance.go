// Package kernel is the token machine. It has no I/O, no clock and no
// goroutines: time, chance and the answers of plugins are passed in.
//
// An Instance changes only by events. A Run decides which events happen, asking
// plugins as it goes, and writes them to a Log; apply.go alone carries them out.
// So replaying a log rebuilds the instance, and never calls a plugin.
package kernel

import (
	"iter"
	"maps"
	"time"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// State is where an instance stands in its life.
type State string

// The states.
const (
	Running   State = "running"
	Completed State = "completed"
	Canceled  State = "canceled"
	Failed    State = "failed"
)

func (s State) final() bool { return s == Completed || s == Canceled || s == Failed }

// Header is what is fixed when an instance starts.
type Header struct {
	ID             string
	Tenant         string
	Label          string
	Initiator      string
	CorrelationKey string
	StartedAt      time.Time
}

// Instance is the live state of one run of a workflow. It holds live tokens
// only. Its exported fields are for reading. It is not safe for concurrent use.
type Instance struct {
	Header
	Workflow *workflow.Workflow
	State    State
	// Outcome is that of the last end reached, and Status the last that a node gave.
	Outcome, Status string
	// Failure says why a failed instance failed.
	Failure string

	variables   map[string]value.JSON
	branchEnded bool
	// The last ids that were given out.
	lastToken, lastIncident uint64

	tokens    map[uint64]*Token
	ready     list[*Token]
	parked    list[*Token]
	parkedAt  map[*workflow.Node]parking
	joins     list[*tally] // those at which tokens wait
	rounds    map[uint64]*tally
	incidents list[*Incident]
	incidentN map[uint64]*Incident
	crowded   map[*workflow.Node]*Incident // those that hold tokens at the limit on tokens

	// What events have left for the run to attend to.
	losses  []loss
	moves   uint64
	stirred []*tally
}

// parking sums up the tokens that are parked at a node. If there is one, ids is its id.
type parking struct{ count, ids uint64 }

// New returns an instance before its first event.
func New(header Header, w *workflow.Workflow) *Instance {
	return &Instance{
		Header: header, Workflow: w, State: Running,
		variables: map[string]value.JSON{}, tokens: map[uint64]*Token{},
	}
}

// Resting reports whether no token is ready to take a step.
func (in *Instance) Resting() bool { return in.ready.size == 0 }

// Variables yields the instance's variables, in no order.
func (in *Instance) Variables() iter.Seq2[string, value.JSON] { return maps.All(in.variables) }

// Tokens yields every live token, in no order.
func (in *Instance) Tokens() iter.Seq[*Token] { return maps.Values(in.tokens) }

// Parked yields the tokens that wait for a signal, oldest first.
func (in *Instance) Parked(yield func(*Token) bool) { in.parked.all(yield) }

// Joining yields the tokens that wait at joins.
func (in *Instance) Joining(yield func(*Token) bool) {
	for join := range in.joins.all {
		for t := range join.arrivals.all {
			if !yield(t) {
				return
			}
		}
	}
}

// Incidents yields the open incidents, oldest first.
func (in *Instance) Incidents(yield func(*Incident) bool) { in.incidents.all(yield) }

// put stores into a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// adjust changes a count in a map that holds no zeros.
func adjust[K comparable](m *map[K]int, key K, by int) {
	if count := (*m)[key] + by; count != 0 {
		put(m, key, count)
	} else {
		delete(*m, key)
	}
}
