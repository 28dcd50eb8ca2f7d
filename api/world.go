package api

import "time"

// Message resumes the oldest wait for its name and key. If there is none it goes
// to an instance with on_message, or starts the workflows that have a trigger for
// it, or else is kept until a token waits for it.
type Message struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
	// Payload is a value as in Values, or nil for none.
	Payload any `json:"payload,omitempty"`
	// ID makes it safe to repeat: another with the same name, key and id is
	// ignored for as long as it may be kept, and at least a day.
	ID string `json:"id,omitempty"`
	// TTL is how long it may be kept, as a workflow writes durations. The default is a day.
	TTL string `json:"ttl,omitempty"`
}

// Receipt says what became of a message.
type Receipt struct {
	// Fate is delivered, started, kept, duplicate or expired.
	Fate string `json:"fate"`
	// Instances are the one that it was delivered to, or those that it started.
	Instances []*Instance `json:"instances"`
}

// The fates of a message.
const (
	Delivered = "delivered"
	Started   = "started"
	Kept      = "kept"
	Duplicate = "duplicate"
	Expired   = "expired" // its ttl was 0, and nothing waited
)

// Notification is an event that an instance has emitted.
type Notification struct {
	// Cursor continues a list after this one.
	Cursor   string    `json:"cursor"`
	Instance string    `json:"instance"`
	Workflow string    `json:"workflow"`
	Node     string    `json:"node"`
	At       time.Time `json:"at"`
	Tag      string    `json:"tag,omitempty"`
	Message  string    `json:"message,omitempty"`
	Data     JSON      `json:"data,omitempty"`
}

// NotificationsRequest lists notifications in the order of their commits, so a
// reader that keeps the Cursor of the last one misses none.
type NotificationsRequest struct {
	// Wait is how long to wait for one if there is none.
	Wait time.Duration `json:"wait,omitempty"`
	Paging
}

// LeaseRequest takes the jobs of a topic that have waited longest.
type LeaseRequest struct {
	Topic string `json:"topic"`
	// Token, if it is given, takes that token's job or none.
	Token string `json:"token,omitempty"`
	// Most is from 1, the default, to MaxPageSize.
	Most int `json:"most,omitempty"`
	// Lease is how long the worker has until the job is offered again. The default is DefaultLease.
	Lease time.Duration `json:"lease,omitempty"`
	// Wait is how long to wait for a job if there is none.
	Wait   time.Duration `json:"wait,omitempty"`
	Worker string        `json:"worker,omitempty"`
}

// DefaultLease is the length of a lease that is given none.
const DefaultLease = 5 * time.Minute

// Job is work that a worker has leased.
type Job struct {
	// ID names the job under this lease.
	ID       string `json:"id"`
	Topic    string `json:"topic"`
	Instance string `json:"instance"`
	Workflow string `json:"workflow"`
	Node     string `json:"node"`
	// StepKey is the same for every offer and every try of the step. A job may be
	// done more than once, so pass it on to whatever must not happen twice.
	StepKey string `json:"step_key"`
	// Attempt counts the tries from 1. A lease that runs out is no try.
	Attempt    int             `json:"attempt"`
	Variables  map[string]JSON `json:"variables"`
	Parameters JSON            `json:"parameters,omitempty"`
	LeaseEnds  time.Time       `json:"lease_ends"`
}

// JobError is how a worker fails a job.
type JobError struct {
	Code    string `json:"code,omitempty"`
	Message string `json:"message"`
	// Business ends the step with Code as a strict outcome, after writing Variables. It is not tried again.
	Business  bool   `json:"business,omitempty"`
	Variables Values `json:"variables,omitempty"`
	// Final leaves out the tries that are left, and RetryAfter holds the next one back.
	Final      bool          `json:"final,omitempty"`
	RetryAfter time.Duration `json:"retry_after,omitempty"`
}

func (e *JobError) Error() string { return e.Message }

// JobsRequest lists the open jobs, of one topic or of all, those of the oldest instance first.
type JobsRequest struct {
	Topic string `json:"topic,omitempty"`
	Paging
}

// JobSummary is an open job.
type JobSummary struct {
	Token string `json:"token"`
	Topic string `json:"topic"`
	Node  string `json:"node"`
	// Worker and LeaseEnds are those of its lease, if it has one.
	Worker    string    `json:"worker,omitempty"`
	LeaseEnds time.Time `json:"lease_ends,omitzero"`
	// Offers counts its leases. Many of them mean that it keeps outlasting its workers.
	Offers int `json:"offers"`
	// Frozen says that its instance is suspended or canceling, so it is not offered.
	Frozen bool `json:"frozen,omitempty"`
}
