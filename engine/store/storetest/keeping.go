package storetest

import (
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

func reopening(s *suite) {
	keyed := func(in *store.Instance) { in.IdempotencyKey = "request-1" }
	first, w := laden(First(keyed)), workflow("acme", "expense", 1)
	second := Next(first)
	s.commit(first, second)
	s.publish([]store.Workflow{w}, module("acme", "1", true))
	loaded, catalog := s.load(first), s.catalog()

	require.NoError(s, s.store.Close())
	s.open()
	assert.Equal(s, loaded, s.load(first))
	assert.Equal(s, catalog, s.catalog())
	assert.Equal(s, w, s.workflow(w.WorkflowRef))
	assert.Equal(s, first.Raised, s.incidents(store.IncidentFilter{Tenant: "acme", Limit: 10}))
	assert.Equal(s, []error{store.ErrStale, store.ErrDuplicate, nil}, s.try(Next(first), First(keyed), Next(second)))
}

func closed(s *suite) {
	c := First()
	require.NoError(s, s.store.Close())
	_, err := s.store.Commit(s.Context(), []store.Write{Commit(c)})
	assert.Error(s, err)
	assert.Error(s, s.store.Publish(s.Context(), &store.CatalogChange{}))
	_, err = s.store.Load(s.Context(), c.Instance.ID)
	assert.Error(s, err)
	assert.NotErrorIs(s, err, store.ErrNotFound)
	s.open()
	s.absent(c)
}

// oddText has texts that a database might fold together, read as a pattern, convert or cut short.
func oddText(s *suite) {
	texts := []string{
		"key", "KEY", "key ", "k%", "k_y", "1", "01", "1.0", "NULL", `'; DROP TABLE instances; --`, `"\"`, "?", "$1",
		"caf\u00e9", "cafe\u0301", "請求書", "مطالبة", "🧾", "two\nlines", "key\x00more", strings.Repeat("long", 63),
	}
	commits := make([]*store.Change, len(texts))
	for i, text := range texts {
		c := First(func(in *store.Instance) {
			in.Tenant, in.Workflow = text, store.WorkflowRef{Owner: text, Name: text, Version: 1}
			in.Label, in.Initiator, in.CorrelationKey, in.IdempotencyKey, in.Outcome, in.Status = text, text, text, text, text, text
		})
		c.Raised = []store.Incident{{Instance: c.Instance.ID, Number: 1, Workflow: text, Node: text, Kind: text, Message: text}}
		commits[i] = c
		s.publish([]store.Workflow{workflow(text, text, 1)})
	}
	s.commit(commits...)
	for i, text := range texts {
		for _, f := range []store.Filter{
			{Tenant: text}, {Workflow: text}, {CorrelationKey: text}, {IdempotencyKey: text},
			{Tenant: text, CorrelationKey: text}, {Tenant: text, Workflow: text, IdempotencyKey: text},
		} {
			f.Limit = 10
			assert.Equal(s, []store.Instance{commits[i].Instance}, s.instances(f), "%+v", f)
		}
		assert.Equal(s, commits[i].Raised, s.incidents(store.IncidentFilter{Tenant: text, Limit: 10}))
		assert.Equal(s, workflow(text, text, 1), s.workflow(commits[i].Instance.Workflow))
	}
}
