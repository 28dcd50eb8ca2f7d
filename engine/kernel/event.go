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
	Number   int
	At       instant

	Name    string
	Value   value.JSON
	Detail  value.JSON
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
	// EventStarted makes the first token, Made, at Node. A parent has taken Number steps before it.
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
	// EventWeighed is a verdict in Round, or in the for_each of Token, that did not
	// fire: the state Value, the deadline At, Stuck and Ignore, and the reason Message.
	EventWeighed
	// EventIgnored bars Token, which it awaited, from the join of Round.
	EventIgnored
	// EventFired replaces the arrivals of Round with Made. That has the lineage
	// from before the pass, unless it has KeepsLineage or StaysInPass.
	EventFired
	// EventAbsorbed ends Token at a join that it is barred from.
	EventAbsorbed
	// EventEntered takes Token past its node's join, which gave Outcome. If it is the
	// Whole of a for_each, its items are the visits.
	EventEntered
	// EventParked has Token wait for Name, as Detail says, and until At, with the
	// state Value, which the module Plugin holds.
	EventParked
	// EventSignaled wakes Token, by Name, with the payload Value and Outcome, after
	// Number steps elsewhere. If it HasFailed, Cause and Message say how.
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
	// EventConcluded ends the instance in the state Name, and every token with it. Message is
	// why it failed, and Number the steps that the failing branch had taken without waiting.
	EventConcluded
	// EventDeferred has Token try again from Phase, at At or at once, after the
	// failure Message. A Relaunch is counted apart from other tries.
	EventDeferred
	// EventAnchored notes the first time that a deadline was needed at Node.
	EventAnchored
	// EventArmed sets Token's timer Number for At. With no At the timer is spent,
	// unless it is Reset, to be armed at the next park.
	EventArmed
	// EventRang is the firing of Token's timer Number, or with none of a join's deadline.
	EventRang
	// EventEmitted is a notification with the tag Name, Message and the data Value. It changes nothing.
	EventEmitted
	// EventSpawned makes the token Made at the node Branch, in Phase. It is in a new
	// frame of the kind Name, if there is one, which Token owns unless it is Detached.
	// An undo frame is for the record Number.
	EventSpawned
	// EventChanged puts the instance in the state Name. Compensating leads to the
	// state Cause, with Message and Number as in EventConcluded.
	EventChanged
	// EventStatus has the instance show the status Name.
	EventStatus
	// EventLaunched is the launch of the child Name, of the workflow Message. It changes nothing.
	EventLaunched
	// EventLate is a result, as in EventSignaled, for a token that no longer waits for it. It changes nothing.
	EventLate
	// EventRecorded notes that Token's step can be undone, and EventUndone that the record Number has been.
	EventRecorded
	EventUndone
	// EventLooped gives Token's for_each its list, Value. Plugin is the module that its join is pinned to.
	EventLooped
	// EventItem makes the token Made for the item Number of Token's for_each.
	EventItem
	// EventItemDone ends Token, an item, with what Seen has for the collects. It has arrived, unless it HasFailed.
	EventItemDone
)

var eventNames = [...]string{
	EventStarted: "started", EventSet: "set", EventDecided: "decided", EventArrived: "arrived",
	EventWeighed: "weighed", EventIgnored: "ignored", EventFired: "fired", EventAbsorbed: "absorbed",
	EventEntered: "entered", EventParked: "parked", EventSignaled: "signaled", EventFinished: "finished",
	EventLeft: "left", EventEnded: "ended", EventCanceled: "canceled", EventRaised: "raised",
	EventResolved: "resolved", EventConcluded: "concluded", EventDeferred: "deferred", EventAnchored: "anchored",
	EventArmed: "armed", EventRang: "rang", EventEmitted: "emitted", EventSpawned: "spawned", EventChanged: "changed",
	EventStatus: "status", EventLaunched: "launched", EventLate: "late", EventRecorded: "recorded", EventUndone: "undone",
	EventLooped: "looped", EventItem: "item", EventItemDone: "item_done",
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
	Whole
	TakesSignal
	HasFailed
	Retryable
	Final
	Relaunch
	Reset
	Detached
	Requeued // a canceled item is to be run again
	Overdue  // a token parks with a timer that is due, so it may not wait at all
)

// Has reports whether a flag is set.
func (f Flags) Has(flag Flags) bool { return f&flag != 0 }

func (f Flags) when(set bool) Flags {
	if set {
		return f
	}
	return 0
}
