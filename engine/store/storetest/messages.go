package storetest

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

var paid = store.Channel{Tenant: "acme", Name: "paid", Key: "order-1"}

func subscribe(wait int64, channel store.Channel) store.WaitChange {
	return store.WaitChange{Op: store.Subscribe, ID: wait, Subscription: &store.Subscription{Channel: channel}}
}

// message is sent at a second, expires ten later, and is forgotten after a hundred.
func message(channel store.Channel, id string, second int) *store.Post {
	return &store.Post{Message: store.Message{
		Channel: channel, ID: id, Payload: `{"n":1}`, At: at(second), ExpiresAt: at(second + 10), ForgetAt: at(second + 100),
	}}
}

func (s *suite) kept(post *store.Post) bool { return must(s.store.Kept(s.Context(), post.Number))(s) }

// match returns what meets on the channel paid at a second, or nothing.
func (s *suite) match(second int) (*store.Message, *store.Subscription) {
	message, subscription, err := s.store.Match(s.Context(), paid, at(second))
	if err != nil {
		require.ErrorIs(s, err, store.ErrNotFound)
		return nil, nil
	}
	return message, subscription
}

// otherChannels each differ from paid in one part.
var otherChannels = []store.Channel{
	{Tenant: "other", Name: "paid", Key: "order-1"}, {Tenant: "acme", Name: "sent", Key: "order-1"}, {Tenant: "acme", Name: "paid"},
}

func oldestMessageFirst(s *suite) {
	c := First()
	c.Waits = []store.WaitChange{subscribe(1, paid)}
	s.commit(c)
	for _, channel := range otherChannels {
		s.apply(message(channel, "", 0))
	}
	found, _ := s.match(0)
	assert.Nil(s, found)
	starting, first, second := message(paid, "", 0), message(paid, "a", 1), message(paid, "", 5)
	s.apply(starting, first, second)
	s.apply(&store.Move{Message: starting.Number, To: store.Starting})
	assert.Greater(s, second.Number, first.Number)
	for now, want := range map[int]*store.Message{5: &first.Message, 11: &first.Message, 12: &second.Message, 16: nil} {
		found, _ := s.match(now)
		assert.Equal(s, want, found, now)
	}
}

func oldestWaitFirst(s *suite) {
	late, listener, root := First(), First(), First()
	child := childOf(root)
	for i, channel := range otherChannels {
		root.Waits = append(root.Waits, subscribe(int64(i+1), channel))
	}
	listener.Waits, late.Waits = []store.WaitChange{subscribe(-1, paid)}, []store.WaitChange{subscribe(1, paid)}
	child.Waits = []store.WaitChange{subscribe(9, paid), subscribe(2, paid), subscribe(5, paid), {Op: store.Unsubscribe, ID: 5}}
	s.apply(message(paid, "", 0), Commit(listener), Commit(root, child), Commit(late))
	take := func(c *store.Change, wait int64) *store.Change {
		_, found := s.match(0)
		require.Equal(s, &store.Subscription{Channel: paid, Instance: c.Instance.ID, Tree: c.Instance.Tree, Wait: wait}, found)
		return waiting(c, store.WaitChange{Op: store.Unsubscribe, ID: wait})
	}
	for _, wait := range []int64{9, 2} {
		root, child = Next(root), take(child, wait)
		s.apply(Commit(root, child))
	}
	s.commit(take(late, 1))
	s.commit(take(listener, -1))
	_, found := s.match(0)
	assert.Nil(s, found)
}

func messageIDs(s *suite) {
	first := message(paid, "a", 0)
	assert.Equal(s, []error{nil, store.ErrDuplicate, nil}, s.attempt(first, message(paid, "a", 1), message(paid, "b", 1)))
	for _, channel := range otherChannels {
		s.apply(message(channel, "a", 1))
	}
	s.apply(&store.Move{Message: first.Number, To: store.Consumed})
	later := message(paid, "a", 100)
	assert.Equal(s, []error{store.ErrDuplicate, nil, store.ErrDuplicate}, s.attempt(message(paid, "a", 99), later, message(paid, "a", 101)))

	s.apply(&store.Move{Message: later.Number, To: store.Dropped})
	again := message(paid, "a", 101)
	s.apply(again)
	assert.Greater(s, again.Number, later.Number, "a number is never used again")
}

func messageMoves(s *suite) {
	for _, id := range []string{"", "a"} {
		post := message(paid, id, 0)
		s.apply(post)
		move := func(from, to store.MessageState) *store.Move {
			return &store.Move{Message: post.Number, From: from, To: to}
		}
		once := func(from, to store.MessageState) {
			assert.Equal(s, []error{nil, store.ErrStale}, s.attempt(move(from, to), move(from, to)))
			assert.Equal(s, to == store.Kept, s.kept(post))
		}
		once(store.Kept, store.Starting)
		once(store.Starting, store.Kept)
		once(store.Kept, store.Consumed)
	}
}

func messageClaims(s *suite) {
	for _, id := range []string{"", "a"} {
		c, post := First(), message(paid, id, 0)
		s.apply(Commit(c), post)
		claim, loser := store.Claim{Message: post.Number}, First()
		assert.Equal(s, []error{store.ErrStale, &store.Lost{Claim: 1}},
			s.attempt(claiming(Next(Next(c)), claim), claiming(Next(c), claim, store.Claim{Message: post.Number + 1})))
		assert.True(s, s.kept(post), "a commit that is refused consumes nothing")
		assert.Equal(s, []error{nil, &store.Lost{}}, s.attempt(claiming(Next(c), claim), claiming(loser, claim)))
		assert.False(s, s.kept(post))
		s.absent(loser)
	}
}

func unsettledMessages(s *suite) {
	c := First()
	c.Waits = []store.WaitChange{subscribe(1, paid)}
	triggering, starting, awaited := message(otherChannels[0], "", 0), message(otherChannels[1], "", 0), message(paid, "", 0)
	consumed := message(paid, "a", 0)
	triggering.Triggers, starting.Triggers, consumed.Triggers = true, true, true
	s.apply(Commit(c), triggering, starting, awaited, consumed, message(otherChannels[2], "", 0))
	s.apply(&store.Move{Message: starting.Number, To: store.Starting}, &store.Move{Message: consumed.Number, To: store.Consumed})
	starting.State = store.Starting
	assert.Equal(s, []store.Message{triggering.Message, starting.Message, awaited.Message}, must(s.store.Unsettled(s.Context()))(s))
}

func messagesAreForgotten(s *suite) {
	starting, consumed, young := message(paid, "", 0), message(paid, "a", 0), message(paid, "", 50)
	s.apply(starting, consumed, young, message(paid, "", 0), message(paid, "", 0))
	s.apply(&store.Move{Message: starting.Number, To: store.Starting}, &store.Move{Message: consumed.Number, To: store.Consumed})
	for _, want := range []int{2, 1, 0} {
		expire := &store.Expire{Now: at(101), Most: 2}
		s.apply(expire)
		assert.Equal(s, want, expire.Removed)
	}
	assert.True(s, s.kept(young))
	s.apply(&store.Move{Message: starting.Number, From: store.Starting, To: store.Consumed}) // it has yet to start its instances
}
