package kernel_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/kernel"
)

// busyRig has tokens that are parked, joining, ignored and halted, in nested passes.
func busyRig(t testing.TB) *rig {
	r := newRig(t, `
  s: {type: start, next: [a, b, c, d]}
  a: {next: [e, e]}
  e: {type: wait, next: f}
  f: {join: ignoring, next: g}
  b: {type: wait, next: g}
  g: {join: gather, collect: {from: said, into: all}}
  c: {join: never}
  d: {next: {to: g, outcome: none}}`, stubs{"ignoring": {answer: always(`{"do":"fire","remaining":"ignore"}`)}}).start()
	r.signal(r.parked("e")[0], "null", "yes")
	r.resolve(kernel.Retry, "")
	r.limits.Steps = 20
	return r
}

// mutations yields data with one byte changed, for each byte and each replacement.
func mutations(data []byte, replacements func(byte) []byte) func(func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for i := range data {
			for _, b := range replacements(data[i]) {
				changed := slices.Clone(data)
				if changed[i] = b; !yield(changed) {
					return
				}
			}
		}
	}
}

// windDown requires that an instance which loaded can be listed, saved and driven on.
func (r *rig) windDown(in *kernel.Instance, loaded []byte) {
	r.Instance, r.records = in, nil
	require.NotPanics(r.t, func() {
		_, _ = r.Snapshot() // a damaged value is an error here
		for _, target := range slices.Concat(r.parked("e"), r.parked("b")) {
			_ = r.try(func(run *kernel.Run) error { // it may wait for something else
				_, err := run.Signal(target, "", "")
				return err
			})
		}
		for range r.incidents() {
			if r.incidents() != nil {
				r.resolve(kernel.Skip, "")
			}
		}
		for _, t := range r.Tokens() {
			_ = r.try(func(run *kernel.Run) error { return run.CancelToken(kernel.Target{Token: t.ID}) }) // it may have gone since
		}
	}, "%q", loaded)
}

func TestDamagedHistoryIsRefusedOrHarmless(t *testing.T) {
	r, refused := busyRig(t), 0
	records := r.records
	for i, record := range records {
		for damaged := range mutations(record, func(b byte) []byte { return []byte{0, b - 1, b + 1, b + 2, b ^ 4, b ^ 0x80} }) {
			in, history := r.blank(), slices.Replace(slices.Clone(records), i, i+1, damaged)
			if slices.ContainsFunc(history, func(record []byte) bool { return in.Replay(record, epoch) != nil }) {
				refused++
			} else {
				r.windDown(in, damaged)
			}
		}
	}
	assert.Positive(t, refused)
}

func TestHistoryOutOfOrderIsRefused(t *testing.T) {
	r := busyRig(t)
	assert.ErrorContains(t, r.blank().Replay(r.records[1], epoch), "does not fit")
	for _, record := range r.records {
		assert.ErrorContains(t, r.Replay(record, epoch), "does not fit")
	}
}

func TestADamagedSnapshotIsRefusedOrHarmless(t *testing.T) {
	r, refused := busyRig(t), 0
	for damaged := range mutations(r.snapshot(), func(b byte) []byte { return []byte{'0', b - 1, b + 1, b + 2} }) {
		if in := r.blank(); in.Restore(damaged) != nil {
			refused++
		} else {
			r.windDown(in, damaged)
		}
	}
	assert.Positive(t, refused)
}

func TestASnapshotThatDoesNotFitSaysWhy(t *testing.T) {
	r := busyRig(t)
	for _, c := range []struct{ was, is, fault string }{
		{`{`, `[`, "damaged"},
		{`"running"`, `"completed"`, "its state is impossible"},
		{`"node":"b"`, `"node":"e"`, "a flow that leads elsewhere"},
		{`"split":"a"`, `"split":"gone"`, "a node is unknown"},
		{`"flows":[0,1]`, `"flows":[0,2]`, "a flow is unknown"},
		{`"pass":1,`, `"pass":99,`, "a pass is unknown"},
		{`"phase":3`, `"phase":9`, "an unknown phase"},
	} {
		damaged := bytes.Replace(r.snapshot(), []byte(c.was), []byte(c.is), 1)
		assert.ErrorContains(t, r.blank().Restore(damaged), c.fault)
	}
}

func FuzzReplay(f *testing.F) {
	seed := busyRig(f)
	f.Add(seed.records[0], seed.records[1])
	f.Fuzz(func(t *testing.T, first, second []byte) {
		r := *seed
		r.t = t
		if in := r.blank(); in.Replay(first, epoch) == nil && in.Replay(second, epoch) == nil {
			r.windDown(in, slices.Concat(first, second))
		}
	})
}
