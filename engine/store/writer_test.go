package store_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/storetest"
)

var errDisk = errors.New("the disk failed")

// ledger keeps only the versions of trees, and cannot write a commit that has no records.
type ledger struct {
	store.Store
	versions map[uuid.UUID]int64
}

func (l *ledger) Commit(_ context.Context, commits []store.Write) ([]error, error) {
	if slices.ContainsFunc(commits, func(w store.Write) bool { return len(w.(*store.Commit).Changes[0].Records) == 0 }) {
		return nil, errDisk
	}
	refusals := make([]error, len(commits))
	for i, w := range commits {
		if c := w.(*store.Commit).Changes[0]; l.versions[c.Instance.ID] == c.Instance.TreeVersion-1 {
			l.versions[c.Instance.ID]++
		} else {
			refusals[i] = store.ErrStale
		}
	}
	return refusals, nil
}

type outcome struct {
	errs    []error
	batches []int // the sizes of those after the one that was held
	written int
}

// queued has each commit's caller arrive, in order, while another's commit is
// being written. The hooks are for the calls after that one.
func queued(t *testing.T, commits []*store.Change, hooks ...storetest.Hook) (o outcome) {
	synctest.Test(t, func(t *testing.T) {
		l := &ledger{versions: map[uuid.UUID]int64{}}
		tap := &storetest.Tap{Store: l}
		_, release := tap.Hold(storetest.OpCommit)
		tap.Once(storetest.OpCommit, hooks...)
		writer, errs := store.NewWriter(tap), slices.Repeat([]error{errors.ErrUnsupported}, len(commits)+1)
		for i, c := range append([]*store.Change{storetest.First()}, commits...) {
			go func() { errs[i] = writer.Commit(storetest.Commit(c)) }()
			synctest.Wait()
		}
		assert.Len(t, tap.Batches(), 1, "one transaction at a time, and the first waits for no company")
		assert.NotContains(t, errs, nil, "nobody is answered before the write")
		release()
		synctest.Wait()
		assert.NoError(t, errs[0])
		o.errs, o.written = errs[1:], len(l.versions)-1
		for _, batch := range tap.Batches() {
			o.batches = append(o.batches, len(batch))
		}
		assert.NoError(t, writer.Commit(storetest.Commit(storetest.First())), "the writer is idle again")
	})
	return o
}

func firsts(count int) []*store.Change {
	commits := make([]*store.Change, count)
	for i := range commits {
		commits[i] = storetest.First()
	}
	return commits
}

func TestCallersShareACommit(t *testing.T) {
	assert.Equal(t, outcome{make([]error, 20), []int{20}, 20}, queued(t, firsts(20)))
}

func TestARefusalGoesToItsOwnCaller(t *testing.T) {
	commits := firsts(3)
	commits[1] = storetest.Next(commits[1])
	assert.Equal(t, outcome{[]error{nil, store.ErrStale, nil}, []int{3}, 2}, queued(t, commits))
}

func TestOneBadCommitDoesNotFailTheOthers(t *testing.T) {
	commits := firsts(3)
	commits[1].Records = nil
	assert.Equal(t, outcome{[]error{nil, errDisk, nil}, []int{3, 1, 1, 1}, 2}, queued(t, commits))
}

// A caller that was told ErrStale would apply its command a second time.
func TestABatchThatFailedAfterItWasWrittenIsNotCalledStale(t *testing.T) {
	o := queued(t, firsts(2), storetest.FailAfter(errDisk))
	assert.Equal(t, 2, o.written)
	for _, err := range o.errs {
		assert.ErrorIs(t, err, errDisk)
		assert.NotErrorIs(t, err, store.ErrStale)
	}
}

func TestABatchIsBounded(t *testing.T) {
	assert.Equal(t, []int{1024, 6}, queued(t, firsts(1030)).batches)

	commits, large := firsts(5), make([]byte, 2<<20)
	for _, c := range commits {
		c.Records[0].Events, c.Snapshot = large, &store.Snapshot{State: large}
	}
	assert.Equal(t, []int{2, 2, 1}, queued(t, commits).batches)
}
