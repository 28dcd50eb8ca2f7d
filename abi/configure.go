package abi

import "encoding/json"

// Use is the request of configure: one use of a plugin in a workflow.
type Use struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// Config is always an object.
	Config json.RawMessage `json:"config"`
}

// Setup is the answer to configure: what the plugin wants to be sent, and what
// it promises.
type Setup struct {
	// Error refuses the config.
	Error string `json:"error,omitempty"`

	// Reads are the values of each call, in order. One that is not set fails
	// the step, unless Optional lists it too.
	Reads    []Path `json:"reads,omitempty"`
	Optional []Path `json:"optional,omitempty"`
	// Outcomes are all the outcomes that it can give. Empty means any.
	Outcomes []string `json:"outcomes,omitempty"`
	// Events are the opt-in events that it wants.
	Events []Event `json:"events,omitempty"`
	// Pure says that the answer depends on the config and the reads alone.
	Pure bool `json:"pure,omitempty"`

	// Conditions, written as in a workflow, are evaluated before the call.
	// Their results are call.conditions, which ends at the first equal to StopOn.
	Conditions []json.RawMessage `json:"conditions,omitempty"`
	StopOn     *bool             `json:"stop_on,omitempty"`

	// Deadline is a task's or a join's, written as in a timer: {"after": "P1D"},
	// {"until": ...} or {"deadline": ...}. It is worked out before enter, and
	// before a join's first arrival. Its time is call.deadline.
	Deadline json.RawMessage `json:"deadline,omitempty"`

	// Limit is a split's: flows are no longer evaluated once this many are live.
	Limit int `json:"limit,omitempty"`
	// Sends is a split's bound on the tokens that it sends.
	Sends Sends `json:"sends,omitempty"`
	// Targets are the nodes that its config names: for a split ones that the node
	// must have flows to, and for a timeout action ones that must exist.
	Targets []string `json:"targets,omitempty"`
	// Uncounted is a join's: it fires for each token alone, and leaves lineage as it is.
	Uncounted bool `json:"uncounted,omitempty"`
	// Ends is a task's: it always ends its branch, so its node can have no flows.
	Ends bool `json:"ends,omitempty"`
}

// Sends bounds the tokens that a split sends, which tells a join further on
// whether a token that it awaits may yet become several.
type Sends string

// The bounds of a split.
const (
	SendsAny  Sends = ""     // any number down any live flow
	SendsEach Sends = "each" // at most one down each live flow
	SendsOne  Sends = "one"  // at most one in all
)

// Event is the value of call.event: why a task or a join is called.
type Event string

// The events.
const (
	EventEnter Event = "enter" // task: a token has passed the join
	EventWake  Event = "wake"  // task: what its token parked for has come
	// EventInterrupted is a task's, and opt-in: a timer ends its step, with
	// call.outcome and call.payload. Only the writes of the answer count.
	EventInterrupted Event = "interrupted"

	EventDeadline Event = "deadline" // join: the time that it gave as until has come
	EventOpened   Event = "opened"   // join, opt-in: a branch was sent towards it
	EventArrived  Event = "arrived"  // join: a token has arrived
	EventLost     Event = "lost"     // join: an awaited token ended, was canceled or turned away
)
