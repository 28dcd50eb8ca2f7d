package store

import (
	"time"

	"github.com/google/uuid"
)

// Queue is the jobs of one topic in one tenant. Those that the engine does itself are all Shared.
type Queue struct{ Tenant, Topic string }

// JobRef names a job under one lease.
type JobRef struct {
	Instance uuid.UUID
	Token    int64
	// Lease is 0 for a job that has never been leased.
	Lease int64
}

// Job is a row of the outbox: work that is offered until its token stops waiting for it.
type Job struct {
	JobRef
	Queue
	Node string
	// DueAt is when it was made, or when its lease runs out.
	DueAt  time.Time
	Worker string
	// Offers counts its leases.
	Offers int
	Held   bool
}

// JobFilter picks a tenant's jobs, by instance and token. With Due it picks
// those of one queue that are not held, the one that is due first first.
type JobFilter struct {
	Queue
	Due   bool
	After JobRef
	Limit int
}

// Channel is where a message and a wait meet.
type Channel struct{ Tenant, Name, Key string }

// Subscription is a wait for a message, or with a negative Wait an instance that listens for one.
type Subscription struct {
	Channel
	Instance, Tree uuid.UUID
	Wait           int64
}

// Message is one that was sent.
type Message struct {
	// Number is greater for a later message, and is never used again.
	Number int64
	Channel
	ID      string
	Payload string
	State   MessageState
	// Triggers says that a workflow had a trigger for it when it was sent.
	Triggers bool
	// It can be delivered until ExpiresAt, and its ID is known until ForgetAt.
	At, ExpiresAt, ForgetAt time.Time
}

// MessageState is how far a message has been handled.
type MessageState int

// The states. They are stored, so their numbers are fixed.
const (
	Kept     MessageState = iota
	Starting              // the workflows whose triggers hear it
	Consumed              // only its ID is still known
	Dropped               // as if it had never been sent
)

// Notification is an event that an instance has emitted.
type Notification struct {
	// Position is greater for a later commit, and is never used again.
	Position int64
	Instance uuid.UUID
	Workflow string
	Node     string
	At       time.Time
	Tag      string
	Message  string
	Data     string
}
