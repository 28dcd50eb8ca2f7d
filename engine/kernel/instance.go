// Package kernel is the token machine. It has no I/O, no clock and no
// goroutines: time, chance and the answers of plugins are passed in.
//
// An Instance changes only by events. A Run decides which events happen, asking
// plugins as it goes, and writes them to a Log; apply.go alone carries them out.
// So replaying a log rebuilds the instance, and never calls a plugin.
package kernel

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// State is where an instance stands in its life.
type State string

// The states.
const (
	Running      State = "running"
	Suspended    State = "suspended"
	Canceling    State = "canceling"
	Compensating State = "compensating"
	Completed    State = "completed"
	Canceled     State = "canceled"
	Failed       State = "failed"
)

// Ended reports whether the state is final.
func (s State) Ended() bool { return s == Completed || s == Canceled || s == Failed }

// Header is what is fixed when an instance starts.
type Header struct {
	ID             string
	Tenant         string
	Label          string
	Initiator      string
	CorrelationKey string
	StartedAt      time.Time
	// Origin is nil for a top-level instance.
	Origin *Origin
}

// Origin is where a child was launched.
type Origin struct {
	Parent string `json:"parent"`
	Token  uint64 `json:"token"`
	Node   string `json:"node"`
	// Async says that the parent does not wait, so the child is the root of a tree of its own.
	Async bool `json:"async,omitempty"`
	// Reports says that the parent wants to hear of the child's statuses or variables.
	Reports bool `json:"reports,omitempty"`
	// Depth counts the instances above the child, and Ancestors are their workflows, embedded ones too.
	Depth     int      `json:"depth"`
	Ancestors []string `json:"ancestors"`
}

// Instance is the live state of one run of a workflow. It holds live tokens
// only. Its exported fields are for reading. It is not safe for concurrent use.
type Instance struct {
	Header
	Workflow *workflow.Workflow
	State    State
	Status   string
	// Failure says why the instance failed, or is compensating before it does.
	Failure string

	now       instant // of the record that is being written or replayed
	variables map[string]value.JSON
	root      frame
	// The last ids that were given out.
	lastToken, lastIncident uint64

	live

	// What a Run keeps of it.
	log   *log
	tree  *Tree
	place entry[*Instance] // in tree.ready
}

// live is what is gone when an instance ends.
type live struct {
	tokens    map[uint64]*Token
	lanes     [2]lane
	parked    list[*Token]
	parkedAt  map[string]parking
	joins     list[*tally] // those at which tokens wait
	rounds    map[uint64]*tally
	incidents list[*Incident]
	incidentN map[uint64]*Incident
	crowded   map[string]*Incident // those that hold tokens at the limit on tokens
	firstAt   map[string]instant   // when a token first needed a deadline at a node
	undos     undoLog
	ending    State // what compensating leads to

	// What events have left for the run to attend to.
	losses  []loss
	emptied []*frame
	moves   uint64
	stirred []*tally
}

// lane is the tokens and alarms that are frozen together. Clean-up has a lane
// of its own, which runs while the main one is frozen.
type lane struct {
	ready  list[*Token]
	alarms alarms
}

const (
	mainLane = iota
	cleanUpLane
)

// parking sums up the tokens that are parked at a node. If there is one, ids is its id.
type parking struct{ count, ids uint64 }

// New returns an instance before its first event.
func New(header Header, w *workflow.Workflow) *Instance {
	return &Instance{
		Header: header, Workflow: w, State: Running,
		variables: map[string]value.JSON{}, live: live{tokens: map[uint64]*Token{}},
	}
}

// Outcome is that of the last end that was reached.
func (in *Instance) Outcome() string { return in.root.outcome }

// running returns the lane whose tokens may take steps, and whose alarms may ring.
func (in *Instance) running() *lane {
	if in.State == Suspended || in.State == Canceling {
		return &in.lanes[cleanUpLane]
	}
	return &in.lanes[mainLane]
}

func (in *Instance) frozen(t *Token) bool { return &in.lanes[t.frame.lane] != in.running() }

// Resting reports whether no token is ready to take a step.
func (in *Instance) Resting() bool { return in.running().ready.size == 0 }

// Variables yields the instance's variables, in no order.
func (in *Instance) Variables() iter.Seq2[string, value.JSON] { return maps.All(in.variables) }

// LiveTokens counts the live tokens.
func (in *Instance) LiveTokens() int { return len(in.tokens) }

// Tokens returns every live token, oldest first.
func (in *Instance) Tokens() []*Token { return slices.SortedFunc(maps.Values(in.tokens), byAge) }

func byAge(a, b *Token) int { return cmp.Compare(a.ID, b.ID) }

// Parked yields the tokens that wait for something outside the instance, oldest first.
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
