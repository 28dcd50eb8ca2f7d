package store

import (
	"fmt"
	"time"

	"github.com/google/uuid"
)

// Write is one of *Commit, *Lease, *Extend, *Post, *Move, *Advance, *Delete and *Expire.
type Write interface {
	// size is about how many bytes it adds.
	size() int
}

// Commit is what some commands did to one tree of instances.
type Commit struct {
	// Changes begin with that of the tree's root, which is always there. The
	// commit is refused with ErrStale unless the root is New or its stored
	// TreeVersion is one less, and with ErrDuplicate if its idempotency key is taken.
	Changes []Change
	// Claims are what the commands have used up. The first that does not hold refuses the commit with a *Lost.
	Claims []Claim
}

// Change is what a commit does to one instance.
type Change struct {
	// Instance is the row as it is to be.
	Instance Instance
	New      bool
	Records  []Record
	// Snapshot replaces the instance's snapshot, if it is not nil.
	Snapshot *Snapshot
	// Raised are added to the open incidents, and then Resolved are taken out.
	Raised   []Incident
	Resolved []uint64
	// Waits are carried out in order.
	Waits         []WaitChange
	Notifications []Notification
}

// WaitChange opens, closes, holds or releases a job, or opens or closes a subscription.
type WaitChange struct {
	Op WaitOp
	// ID is the job's Token or the subscription's Wait.
	ID int64
	// Job and Subscription are for OpenJob and Subscribe.
	Job          *Job
	Subscription *Subscription
}

// WaitOp is what a WaitChange does.
type WaitOp int

// The operations. A job that is held is not offered.
const (
	OpenJob WaitOp = iota
	CloseJob
	HoldJob
	ReleaseJob
	Subscribe
	Unsubscribe
)

// Claim is a message that must still be kept, and is then consumed; or with no
// Message, a job that must still have a lease at a time.
type Claim struct {
	Message int64
	Job     JobRef
	Now     time.Time
}

// Lost is the refusal of a commit for one of its claims.
type Lost struct{ Claim int }

func (l *Lost) Error() string { return fmt.Sprintf("claim %d no longer holds", l.Claim) }

// Lease takes the jobs of a queue that have been due longest. It is never refused.
type Lease struct {
	Queue Queue
	// Only, if its Instance is set, takes that job or none.
	Only       JobRef
	Most       int
	Now, Until time.Time
	Lease      int64
	Worker     string
	// Jobs are those that were taken.
	Jobs []Job
}

// Extend moves the end of a lease. It is refused with ErrStale if that has run out or been replaced.
type Extend struct {
	Job        JobRef
	Now, Until time.Time
}

// Post stores a message as Kept, and gives it its Number. It is refused with
// ErrDuplicate if the channel has one with that ID whose ForgetAt is after its At.
type Post struct{ Message }

// Move takes a message from one state to another, or is refused with ErrStale.
type Move struct {
	Message  int64
	From, To MessageState
}

// Advance gives a schedule its next time, or with none removes it. It is refused
// with ErrStale unless the schedule is still due at Was.
type Advance struct {
	Schedule
	Was time.Time
}

// Delete removes instances with all that is stored of them. It is refused with
// ErrStale if one of them, or an instance above one, has not ended or is held.
type Delete struct{ Instances []uuid.UUID }

// Expire removes some of the messages whose ForgetAt has passed, and counts them.
type Expire struct {
	Now           time.Time
	Most, Removed int
}

func (c *Commit) size() int {
	size := 0
	for i := range c.Changes {
		for _, record := range c.Changes[i].Records {
			size += len(record.Events)
		}
		if snapshot := c.Changes[i].Snapshot; snapshot != nil {
			size += len(snapshot.State)
		}
	}
	return size
}

func (p *Post) size() int  { return len(p.Payload) }
func (*Lease) size() int   { return 0 }
func (*Extend) size() int  { return 0 }
func (*Move) size() int    { return 0 }
func (*Advance) size() int { return 0 }
func (*Delete) size() int  { return 0 }
func (*Expire) size() int  { return 0 }
