package abi

import (
	"encoding/binary"
	"encoding/json"
)

// AppendValue adds one value to the request of a call: a little-endian u32
// length, then that much JSON. An empty value is one that is not set.
func AppendValue[T ~string | ~[]byte](request []byte, value T) []byte {
	request = binary.LittleEndian.AppendUint32(request, uint32(len(value)))
	return append(request, value...)
}

// NextValue takes the first value off a request. It reports false if the
// request ends before the value does.
func NextValue(request []byte) (value, rest []byte, ok bool) {
	if len(request) < 4 {
		return nil, nil, false
	}
	size, request := uint64(binary.LittleEndian.Uint32(request)), request[4:]
	if size > uint64(len(request)) {
		return nil, nil, false
	}
	return request[:size], request[size:], true
}

// Answer is the answer to call. Each kind gives its own fields, and any other
// field fails the step.
type Answer struct {
	// Any kind.
	Error     string `json:"error,omitempty"`
	Code      string `json:"code,omitempty"`
	Retryable bool   `json:"retryable,omitempty"`
	Why       string `json:"why,omitempty"`
	// RetryAt, in RFC 3339, is the earliest time for the next try after Error.
	RetryAt string `json:"retry_at,omitempty"`
	// Restart has the next try after an Error on wake begin at enter, and not repeat that wake.
	Restart bool `json:"restart,omitempty"`

	// A condition's.
	Live *bool `json:"live,omitempty"`

	// A split's: positions in call.live. One may repeat.
	Take []int `json:"take,omitzero"`

	// A join's or a task's. State comes back as call.state; an answer without
	// one leaves it as it was.
	Do      Do              `json:"do,omitempty"`
	State   json.RawMessage `json:"state,omitempty"`
	Outcome string          `json:"outcome,omitempty"`
	Strict  bool            `json:"strict,omitempty"`

	// Until, in RFC 3339, is when a parked task is woken, or when a waiting join
	// is sent deadline. A join's answer without one leaves it as it was.
	Until string `json:"until,omitempty"`

	// A deadline's: a time in RFC 3339, or null for none.
	At json.RawMessage `json:"at,omitempty"`

	// A task's or a timeout action's.
	Emit []Notification `json:"emit,omitempty"`

	// A timeout action's, with Do, Outcome and Strict. Payload goes with DoInterrupt.
	Payload json.RawMessage `json:"payload,omitempty"`
	Spawn   *Spawn          `json:"spawn,omitempty"`

	// A join's.
	Remaining Remaining `json:"remaining,omitempty"`

	// A task's.
	Set       map[string]json.RawMessage `json:"set,omitempty"`
	Unset     []string                   `json:"unset,omitempty"`
	Scope     Scope                      `json:"scope,omitempty"`
	Terminate bool                       `json:"terminate,omitempty"`
	Fail      bool                       `json:"fail,omitempty"`

	// A task that parks waits for at most one of Message, Job and HTTP, and for
	// Until, whichever comes first. It takes a signal if it has none of the four,
	// or has Signal.
	Signal  bool     `json:"signal,omitempty"`
	Message *Message `json:"message,omitempty"`
	Job     *Job     `json:"job,omitempty"`
	HTTP    *Request `json:"http,omitempty"`
}

// Do is the verdict of a join or a task.
type Do string

// The verdicts.
const (
	DoWait  Do = "wait"  // join: not yet
	DoFire  Do = "fire"  // join: send one token on
	DoStuck Do = "stuck" // join: it can no longer fire

	DoAdvance Do = "advance" // task: leave by the node's flows
	DoEnd     Do = "end"     // task: end the branch
	DoPark    Do = "park"    // task: wait

	DoInterrupt Do = "interrupt" // timeout action: end the step
	DoContinue  Do = "continue"  // timeout action: leave the task open
)

// Remaining is what a join that fires early does with the tokens it awaited.
type Remaining string

// The choices for Remaining. The default is to cancel.
const (
	RemainingCancel Remaining = "cancel"
	RemainingIgnore Remaining = "ignore"
)

// Scope is where a write goes.
type Scope string

// The scopes. The default is the instance.
const (
	ScopeInstance Scope = "instance"
	ScopeToken    Scope = "token"
)

// The outcomes that are strict whoever gives them: only a flow that names one takes it.
const (
	OutcomeFailed   = "failed"
	OutcomeCanceled = "canceled"
	OutcomeTimeout  = "timeout"
	OutcomeNoQuorum = "no_quorum"
)

// AlwaysStrict reports whether outcome is strict by its name alone.
func AlwaysStrict(outcome string) bool {
	return outcome == OutcomeFailed || outcome == OutcomeCanceled ||
		outcome == OutcomeTimeout || outcome == OutcomeNoQuorum
}
