package kernel

import "github.com/braid-engine/braid/internal/value"

// Event is one fact in an instance's history. Its kind says which fields it has.
type Event struct {
	Kind  EventKind
	Token uint64
	Node  string

	Made     uint64 // the id of the first token that it makes
	Round    uint64 // a join's round
	Pass     uint64
	Incident uint64
	Flags    Flags
	Phase    Phase
	Seed     uint64

	Name    string
	Value   value.JSON
	Outcome string
	Message string
	Plugin  string
	Cause   string
	Branch  string

	Flows   []int
	Targets []string
	Seen    []value.Member
}

// EventKind says what happened.
type EventKind uint8

// The kinds of event. They are stored, so their numbers are fixed.
const (
	// EventStarted makes the first token, Made, at Node.
	EventStarted EventKind = iota + 1
	// EventSet writes Value to the variable Name, or with no Value unsets it.
	// With OnBranch the variable is that of Token's branch.
	EventSet
	// EventDecided is the answer Value of Plugin, whose kind is Name. It changes
	// nothing. Cause is its call.event unless that is enter, Branch its
	// call.branch or the target of the flow that a condition is on, and Seed its
	// system.seed. A Nested condition was evaluated for another plugin.
	EventDecided
	// EventArrived has Token wait in Round, counted with Pass. Seen is what the
	// join read, and Plugin the module that the round is pinned to.
	EventArrived
	// EventWeighed is a verdict in Round that did not fire it: the state Value,
	// Stuck and Ignore, and the reason Message.
	EventWeighed
	// EventIgnored bars Token, which it awaited, from the join of Round.
	EventIgnored
	// EventFired replaces the arrivals of Round with Made. That has the lineage
	// from before the pass, unless it has KeepsLineage or StaysInPass.
	EventFired
	// EventAbsorbed ends Token at a join that it is barred from.
	EventAbsorbed
	// EventEntered takes Token past its node's join, which gave Outcome.
	EventEntered
	// EventParked has Token wait, with the state Value, which the module Plugin holds.
	EventParked
	// EventSignaled wakes Token with the payload Value and Outcome.
	EventSignaled
	// EventFinished ends Token's task with Outcome. Message is the failure, if it failed.
	EventFinished
	// EventLeft replaces Token with one, from Made on, for each of Flows, which go to Targets.
	EventLeft
	// EventEnded ends Token's branch, and gives the instance its Outcome, if there is one.
	EventEnded
	// EventCanceled ends Token. Message says why.
	EventCanceled
	// EventRaised halts Token, or else marks Round, with Incident, of the kind
	// Name. The token will go on from Phase.
	EventRaised
	// EventResolved closes Incident by the action Name, or with none because its cause is gone.
	EventResolved
	// EventConcluded ends the instance in the state Name, and every token with it. Message is why it failed.
	EventConcluded
)

var eventNames = [...]string{
	EventStarted: "started", EventSet: "set", EventDecided: "decided", EventArrived: "arrived",
	EventWeighed: "weighed", EventIgnored: "ignored", EventFired: "fired", EventAbsorbed: "absorbed",
	EventEntered: "entered", EventParked: "parked", EventSignaled: "signaled", EventFinished: "finished",
	EventLeft: "left", EventEnded: "ended", EventCanceled: "canceled", EventRaised: "raised",
	EventResolved: "resolved", EventConcluded: "concluded",
}

func (k EventKind) String() string { return eventNames[k] }

// Flags qualify an event.
type Flags uint64

// The flags. They are stored, so their bits are fixed.
const (
	Strict Flags = 1 << iota // the Outcome is strict
	OnBranch
	OpensPass
	Stuck
	Ignore
	KeepsLineage
	StaysInPass
	Nested
)

// Has reports whether a flag is set.
func (f Flags) Has(flag Flags) bool { return f&flag != 0 }

func (f Flags) when(set bool) Flags {
	if set {
		return f
	}
	return 0
}
