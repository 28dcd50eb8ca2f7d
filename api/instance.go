package api

import "time"

// State is where an instance stands in its life.
type State string

// The states.
const (
	Running      State = "running"
	Suspended    State = "suspended"
	Canceling    State = "canceling"    // it is cleaning up
	Compensating State = "compensating" // it is undoing steps, before it is canceled or fails
	Completed    State = "completed"
	Canceled     State = "canceled"
	Failed       State = "failed"
)

// States lists every state.
var States = []State{Running, Suspended, Canceling, Compensating, Completed, Canceled, Failed}

// Ended reports whether the state is final.
func (s State) Ended() bool { return s == Completed || s == Canceled || s == Failed }

// Summary is an instance in a list.
type Summary struct {
	ID       string `json:"id"`
	Workflow string `json:"workflow"`
	Version  int    `json:"version"`
	State    State  `json:"state"`
	// Outcome is that of the last end that it reached. It is nil until it has
	// completed or failed, and if it reached none.
	Outcome        *string   `json:"outcome"`
	Status         string    `json:"status,omitempty"`
	Label          string    `json:"label,omitempty"`
	Initiator      string    `json:"initiator,omitempty"`
	CorrelationKey string    `json:"correlation_key,omitempty"`
	StartedAt      time.Time `json:"started_at"`
	UpdatedAt      time.Time `json:"updated_at"`
	// Parent is nil for a top-level instance.
	Parent *Parent `json:"parent,omitempty"`
	// Held keeps it from being deleted.
	Held bool `json:"held,omitempty"`
}

// Parent is where a child was launched.
type Parent struct {
	Instance string `json:"instance"`
	Node     string `json:"node"`
	// Async says that the parent does not wait for it.
	Async bool `json:"async,omitempty"`
	// Root is the top-level instance above it, which is Depth instances up.
	Root         string `json:"root"`
	RootWorkflow string `json:"root_workflow"`
	Depth        int    `json:"depth"`
}

// Instance is one run of a workflow.
type Instance struct {
	Summary
	// Failure says why a failed instance failed.
	Failure   string          `json:"failure,omitempty"`
	Variables map[string]JSON `json:"variables"`
	// Waiting are the parked tokens, oldest first, and Joining those that wait at joins.
	Waiting   []Token    `json:"waiting"`
	Joining   []Token    `json:"joining"`
	Incidents []Incident `json:"incidents"`
	// Truncated says that one of those three lists stops at MaxListed. Only the
	// answer to a command does that; Service.Instance lists everything.
	Truncated bool `json:"truncated,omitempty"`
	// WakeAt is when it next has something to do by itself.
	WakeAt time.Time `json:"wake_at,omitzero"`
	// Records is how many records its history has.
	Records int `json:"records"`
	// Busy says that tokens are still taking steps.
	Busy bool `json:"busy,omitempty"`
	// Repeated says that a start's idempotency key had been used: this is the instance that it started then.
	Repeated bool `json:"repeated,omitempty"`
}

// MaxListed bounds the lists in the answer to a command, so that its cost does
// not grow with the width of the instance.
const MaxListed = 100

// Token is a token that waits.
type Token struct {
	Token string `json:"token"`
	Node  string `json:"node"`
	// From is the node that a token at a join came from.
	From string `json:"from,omitempty"`

	// For is what a parked token waits for: signal, message, job, http, time, retry or child.
	For string `json:"for,omitempty"`
	// Name is the message's name, the job's topic, or the child's id. Key is the message's.
	Name string `json:"name,omitempty"`
	Key  string `json:"key,omitempty"`
	// Until is when the wait ends by itself.
	Until time.Time `json:"until,omitzero"`
	// Timers are those that are armed, or the deadline of the join.
	Timers []Timer `json:"timers,omitempty"`
}

// Timer is a timer that has yet to fire.
type Timer struct {
	// Index is its place among its node's timers, or -1 for a join's deadline.
	Index int       `json:"index"`
	At    time.Time `json:"at"`
}

// Incident is an open incident.
type Incident struct {
	ID       string `json:"id"`
	Instance string `json:"instance"`
	Workflow string `json:"workflow"`
	Node     string `json:"node"`
	Kind     string `json:"kind"`
	Message  string `json:"message"`
}

// InstancesRequest lists instances, newest first. Empty fields match all.
type InstancesRequest struct {
	Workflow       string `json:"workflow,omitempty"`
	State          State  `json:"state,omitempty"`
	CorrelationKey string `json:"correlation_key,omitempty"`
	Status         string `json:"status,omitempty"`
	// RootWorkflow picks the instances of that top-level workflow, and their children at any depth.
	RootWorkflow string `json:"root_workflow,omitempty"`
	TopLevel     bool   `json:"top_level,omitempty"`
	// Parent picks the children of an instance.
	Parent string `json:"parent,omitempty"`
	Paging
}

// IncidentsRequest lists open incidents, those of the oldest instance first.
type IncidentsRequest struct {
	Instance string `json:"instance,omitempty"`
	Paging
}
