package storetest

import (
	"bytes"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/engine/store"
)

func loadFromSnapshot(s *suite) {
	first := First()
	second := Next(first)
	second.Snapshot = &store.Snapshot{Through: 2, State: []byte("after two \x00\xff")}
	s.commit(first, second, laden(First()))
	assert.Equal(s, *second.Snapshot, s.load(first).Snapshot)
	assert.Empty(s, s.load(first).Records)

	third := Next(second)
	s.commit(third)
	assert.Equal(s, &store.Loaded{Instance: third.Instance, Snapshot: *second.Snapshot, Records: third.Records}, s.load(first))

	fourth := Next(third)
	fourth.Snapshot = &store.Snapshot{Through: 3, State: []byte("after three")}
	s.commit(fourth)
	assert.Equal(s, &store.Loaded{Instance: fourth.Instance, Snapshot: *fourth.Snapshot, Records: fourth.Records}, s.load(first))
	assert.Equal(s, slices.Concat(first.Records, second.Records, third.Records, fourth.Records), s.history(first, 0, 10),
		"a snapshot takes nothing out of history")
}

func historyByCount(s *suite) {
	c := First()
	for number := 2; number <= 12; number++ {
		c.Records = append(c.Records, record(number))
	}
	s.commit(First(), c, First())
	assert.Equal(s, c.Records, s.history(c, 0, 100))
	assert.Equal(s, c.Records[:5], s.history(c, 0, 5))
	assert.Equal(s, c.Records[5:10], s.history(c, 5, 5))
	assert.Equal(s, c.Records[10:], s.history(c, 10, 5))
	assert.Empty(s, s.history(c, 12, 5))
}

func historyBySize(s *suite) {
	const half = store.HistoryPageBytes / 2
	c := First()
	c.Records = nil
	for i, size := range []int{2*half + 1, half, half, 1, 1} {
		c.Records = append(c.Records, record(i+1))
		c.Records[i].Events = bytes.Repeat([]byte{byte(i)}, size)
	}
	s.commit(c)
	var pages [][]int
	for after := 0; after < len(c.Records) && len(pages) < 10; {
		var numbers []int
		for _, r := range s.history(c, after, 100) {
			assert.True(s, bytes.Equal(c.Records[r.Number-1].Events, r.Events), "record %d", r.Number)
			numbers, after = append(numbers, r.Number), r.Number
		}
		pages = append(pages, numbers)
	}
	assert.Equal(s, [][]int{{1}, {2, 3, 4}, {5}}, pages, "a page ends with the record that passes the bound")
	assert.Len(s, s.load(c).Records, 5, "a load has no such bound")
}
