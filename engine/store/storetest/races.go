package storetest

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

// race makes several attempts at once. It requires that all but one are refused so, and returns that one.
func (s *suite) race(refusal error, attempt func(i int) error) int {
	s.Helper()
	errs := make([]error, 8)
	var attempts sync.WaitGroup
	for i := range errs {
		attempts.Go(func() { errs[i] = attempt(i) })
	}
	attempts.Wait()
	var winners []int
	for i, err := range errs {
		if err == nil {
			winners = append(winners, i)
		} else {
			require.ErrorIs(s, err, refusal)
		}
	}
	require.Len(s, winners, 1)
	return winners[0]
}

// write commits from any goroutine.
func (s *suite) write(c *store.Change) error {
	refusals, err := s.store.Commit(s.Context(), []store.Write{Commit(c)})
	if err != nil {
		return err
	}
	return refusals[0]
}

func racingCommits(s *suite) {
	Deploy(s, s.store, *First())
	winner := s.race(store.ErrDuplicate, func(i int) error {
		return s.write(First(func(in *store.Instance) { in.IdempotencyKey, in.Label = "request-1", fmt.Sprint(i) }))
	})
	rows := s.instances(store.Filter{Limit: 10})
	require.Len(s, rows, 1)
	assert.Equal(s, fmt.Sprint(winner), rows[0].Label)

	first := First()
	s.commit(first)
	winner = s.race(store.ErrStale, func(i int) error {
		c := Next(first)
		c.Instance.Status, c.Records[0].Command = fmt.Sprint(i), fmt.Sprint(i)
		return s.write(c)
	})
	loaded := s.load(first)
	require.Len(s, loaded.Records, 2)
	assert.Equal(s, fmt.Sprint(winner), loaded.Status)
	assert.Equal(s, fmt.Sprint(winner), loaded.Records[1].Command)
}

func racingChanges(s *suite) {
	winner := s.race(store.ErrStale, func(i int) error {
		return s.store.Publish(s.Context(), &store.CatalogChange{Modules: []store.Module{module("acme", fmt.Sprint(i), true)}})
	})
	assert.Equal(s, &store.Catalog{Revision: 1, Modules: []store.Module{listedModule("acme", fmt.Sprint(winner), true)}}, s.catalog())
}

func consistentLoads(s *suite) {
	first := First()
	s.commit(first)
	written := make(chan error, 1)
	go func() {
		var err error
		for c := Next(first); c.Instance.TreeVersion <= 150; c = Next(c) {
			if number := c.Records[0].Number; number%3 == 0 {
				c.Snapshot = &store.Snapshot{Through: number, State: []byte("state")}
			}
			err = errors.Join(err, s.write(c))
		}
		written <- err
	}()
	var torn error
	for len(written) == 0 {
		loaded, err := s.store.Load(s.Context(), first.Instance.ID)
		if err == nil && int64(loaded.Snapshot.Through+len(loaded.Records)) != loaded.TreeVersion {
			err = fmt.Errorf("a load mixed commits: %+v", loaded)
		}
		torn = cmp.Or(torn, err)
	}
	require.NoError(s, <-written)
	assert.NoError(s, torn)
}
