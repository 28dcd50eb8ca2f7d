package api

// StartRequest starts the latest version of a workflow.
type StartRequest struct {
	Workflow  string `json:"workflow"`
	Variables Values `json:"variables,omitempty"`
	// CorrelationKey names the instance by the caller's own reference. Several may share one.
	CorrelationKey string `json:"correlation_key,omitempty"`
	// IdempotencyKey makes the start safe to repeat: a later start of the same
	// workflow with the same key returns the first instance.
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	Initiator      string `json:"initiator,omitempty"`
}

// SignalRequest wakes a parked token: the one with that id, the one at that
// node, or with neither the instance's only one.
type SignalRequest struct {
	Instance string `json:"instance"`
	Token    string `json:"token,omitempty"`
	Node     string `json:"node,omitempty"`
	// Payload is a value as in Values, or nil for none.
	Payload any    `json:"payload,omitempty"`
	Outcome string `json:"outcome,omitempty"`
}

// SignalResult says whether a signal found its token parked. One that did not has changed nothing.
type SignalResult struct {
	Claimed  bool      `json:"claimed"`
	Instance *Instance `json:"instance"`
}

// CancelRequest cancels an instance, or with a Token or a Node one of its
// tokens. An instance that has ended stays as it is.
type CancelRequest struct {
	Instance string `json:"instance"`
	Token    string `json:"token,omitempty"`
	Node     string `json:"node,omitempty"`
	// Force passes over clean-up, or cuts short the clean-up or undoing that is under way.
	Force bool `json:"force,omitempty"`
}

// FireTimerRequest fires a timer now. It names a token as a signal does.
type FireTimerRequest struct {
	Instance string `json:"instance"`
	Token    string `json:"token,omitempty"`
	Node     string `json:"node,omitempty"`
	// Index is the timer's place among its node's. Without one it is whatever is
	// due first: a timer, the end of a sleep or of a backoff, or a join's deadline.
	Index *int `json:"index,omitempty"`
}

// SpawnRequest starts a further token at a node. No join awaits it.
type SpawnRequest struct {
	Instance string `json:"instance"`
	Node     string `json:"node"`
	// Variables are written on its branch.
	Variables Values `json:"variables,omitempty"`
}

// Action is what an operator does about an incident.
type Action string

// The actions.
const (
	Retry    Action = "retry"    // go on from where it failed
	Complete Action = "complete" // end the step with an outcome
	Skip     Action = "skip"     // go on without the task; at a join, fire with what has arrived
	Cancel   Action = "cancel"   // cancel the branch
	Fail     Action = "fail"     // fail the instance
)

// ResolveRequest acts on an open incident.
type ResolveRequest struct {
	Incident string `json:"incident"`
	Action   Action `json:"action"`
	// Variables are written first, by Retry, Complete and Skip: to the halted
	// branch if it has its own of that name, and otherwise to the instance.
	Variables Values `json:"variables,omitempty"`
	// OnBranch writes them all to the halted branch, where no other sees them.
	OnBranch bool `json:"on_branch,omitempty"`
	// Outcome is Complete's.
	Outcome string `json:"outcome,omitempty"`
}
