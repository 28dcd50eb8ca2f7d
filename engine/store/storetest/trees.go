package storetest

import (
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

// childOf returns the first change of a child that its parent waits for.
func childOf(parent *store.Change, changes ...func(*store.Instance)) *store.Change {
	return First(append([]func(*store.Instance){func(in *store.Instance) {
		above := &parent.Instance
		in.Tenant, in.Workflow.Name, in.TreeVersion = above.Tenant, "check", 0
		in.Tree, in.Root, in.Parent, in.RootWorkflow, in.Origin = above.Tree, above.Root, above.ID, above.RootWorkflow, `{"node":"call"}`
	}}, changes...)...)
}

// detached makes a child the root of a tree of its own.
func detached(in *store.Instance) { in.Tree, in.TreeVersion = in.ID, 1 }

func ended(in *store.Instance) { in.State, in.Ended = "completed", true }

func treeInOneCommit(s *suite) {
	root := First(func(in *store.Instance) { in.TreeTokens = 3 })
	child, async := laden(childOf(root)), childOf(root, detached)
	grandchild := childOf(child)
	s.apply(Commit(root, child, grandchild, async))
	for _, c := range []*store.Change{root, child, grandchild, async} {
		assert.Equal(s, c.Instance, s.load(c).Instance)
		assert.Equal(s, c.Records, s.history(c, 0, 10))
	}

	// The root counts a commit in which only another instance has a record.
	quiet, later := Next(root), Next(grandchild)
	quiet.Records, quiet.Instance.TreeTokens, quiet.Instance.Held, later.Instance.WakeAt = nil, 2, true, at(60)
	s.apply(Commit(quiet, later), Commit(Next(async)))
	assert.Equal(s, &store.Loaded{Instance: quiet.Instance, Records: root.Records}, s.load(root))
	assert.Equal(s, &store.Loaded{Instance: later.Instance, Records: slices.Concat(grandchild.Records, later.Records)}, s.load(later))
	assert.EqualValues(s, 2, s.load(async).TreeVersion)
}

func treeIsWholeOrAbsent(s *suite) {
	root := First()
	child, fresh := childOf(root), laden(childOf(root))
	s.apply(Commit(root, child), Commit(Next(root)))
	stored := s.load(child)
	assert.Equal(s, []error{store.ErrStale}, s.attempt(Commit(Next(root), Next(child), fresh)))
	_, err := s.store.Commit(s.Context(), []store.Write{Commit(Next(Next(root)), Next(child), fresh, Next(childOf(root)))})
	require.Error(s, err, "its last instance was never stored")
	assert.Equal(s, stored, s.load(child))
	assert.EqualValues(s, 2, s.load(root).TreeVersion)
	s.absent(fresh)
}

func deletion(s *suite) {
	full := func(c *store.Change) *store.Change {
		c.Notifications, c.Waits = []store.Notification{notification(c, "paid")}, []store.WaitChange{
			openJob(c, 1, payments, epoch), subscribe(2, paid), {Op: store.CloseJob, ID: 1}, {Op: store.Unsubscribe, ID: 2},
		}
		c.Resolved = []uint64{9}
		return laden(c)
	}
	keyed := func(in *store.Instance) { in.IdempotencyKey = "request-1" }
	root, other := full(First(ended, keyed)), full(First(ended))
	child, running, held := full(childOf(root, ended)), First(), First(ended, func(in *store.Instance) { in.Held = true })
	s.apply(Commit(root, child), Commit(other), Commit(running), Commit(held))
	stored := s.load(other)

	assert.Equal(s, []error{store.ErrStale, store.ErrStale}, s.attempt(deletionOf(root, running), deletionOf(root, held)))
	assert.Equal(s, root.Records, s.history(root, 0, 10))
	s.apply(deletionOf(child, root), deletionOf(root))
	s.absent(root)
	s.absent(child)
	assert.Equal(s, stored, s.load(other))
	notifications := s.notifications("acme", 0, 10)
	require.Len(s, notifications, 1)
	assert.Equal(s, other.Instance.ID, notifications[0].Instance)
	assert.Equal(s, []error{store.ErrStale, nil}, s.try(Next(root), First(keyed)), "it does not come back, and its key is free")
}

func deletionOf(changes ...*store.Change) *store.Delete {
	write := new(store.Delete)
	for _, c := range changes {
		write.Instances = append(write.Instances, c.Instance.ID)
	}
	return write
}

func groups(s *suite) {
	assert.Empty(s, must(s.store.Groups(s.Context()))(s))
	want := []store.Group{{Tenant: "acme", Workflow: "expense"}, {Tenant: "acme", Workflow: "order"}, {Tenant: "other", Workflow: "check"}}
	for _, g := range slices.Concat(want[1:], want) {
		s.commit(First(func(in *store.Instance) { in.Tenant, in.Workflow.Name = g.Tenant, g.Workflow }))
	}
	assert.ElementsMatch(s, want, must(s.store.Groups(s.Context()))(s))
}

func alarms(s *suite) {
	waking := func(t time.Time) func(*store.Instance) { return func(in *store.Instance) { in.WakeAt = t } }
	alarm := func(c *store.Change) store.Alarm {
		return store.Alarm{At: c.Instance.WakeAt, Instance: c.Instance.ID, Tree: c.Instance.Tree}
	}
	root, twin := First(waking(at(2))), First(waking(at(2)))
	child, cleared, moved := childOf(root, waking(at(1))), First(waking(at(1))), First(waking(at(1)))
	s.apply(Commit(twin), Commit(root, child), Commit(cleared), Commit(moved), Commit(First()))
	cleared, moved = Next(cleared), Next(moved)
	cleared.Instance.WakeAt, moved.Instance.WakeAt = time.Time{}, at(3)
	s.commit(cleared, moved)
	after := store.Alarm{}
	for page := range slices.Chunk([]store.Alarm{alarm(child), alarm(root), alarm(twin), alarm(moved)}, 2) {
		require.Equal(s, page, must(s.store.Alarms(s.Context(), after, 2))(s))
		after = page[1]
	}
	assert.Empty(s, must(s.store.Alarms(s.Context(), after, 2))(s))
}

func notification(c *store.Change, tag string) store.Notification {
	return store.Notification{Instance: c.Instance.ID, Workflow: "expense", Node: "tell", At: epoch, Tag: tag, Message: "about " + tag, Data: `{"n":1}`}
}

func (s *suite) notifications(tenant string, after int64, limit int) []store.Notification {
	return must(s.store.Notifications(s.Context(), tenant, after, limit))(s)
}

func notificationsInOrder(s *suite) {
	second, foreign, first, last := First(ended), First(func(in *store.Instance) { in.Tenant = "other" }), First(), First()
	for _, c := range []*store.Change{first, foreign, second, last} {
		c.Notifications = []store.Notification{notification(c, "one"), notification(c, "two")}
	}
	s.commit(first, foreign, second)
	all := s.notifications("acme", 0, 10)
	require.Len(s, all, 4)
	for i, want := range slices.Concat(first.Notifications, second.Notifications) {
		want.Position = all[i].Position
		assert.Equal(s, want, all[i])
	}
	assert.Len(s, s.notifications("other", 0, 10), 2)
	assert.Equal(s, all[1:3], s.notifications("acme", all[0].Position, 2))

	s.apply(deletionOf(second), Commit(last))
	assert.Len(s, s.notifications("acme", all[3].Position, 10), 2, "a position is never used again")
}
