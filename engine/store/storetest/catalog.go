package storetest

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/engine/store"
)

func workflow(owner, name string, version int) store.Workflow {
	tag := fmt.Sprintf("%s/%s/%d", owner, name, version)
	return store.Workflow{
		WorkflowRef: store.WorkflowRef{Owner: owner, Name: name, Version: version},
		Digest:      "digest " + tag, Description: "about " + tag, DeployedAt: epoch.Add(time.Duration(version) * time.Hour),
		Definition: []byte("definition " + tag), Source: "source " + tag,
	}
}

func module(owner, version string, active bool) store.Module {
	return store.Module{
		Owner: owner, Name: "fraud", Version: version, Digest: "digest " + version,
		Description: []byte("about " + version), Active: active, AddedAt: epoch, Bytes: []byte("\x00asm " + version),
	}
}

// listedWorkflow and listedModule are rows as a catalog has them, without their contents.
func listedWorkflow(w store.Workflow) store.Workflow {
	w.Definition, w.Source = nil, ""
	return w
}

func listedModule(owner, version string, active bool) store.Module {
	m := module(owner, version, active)
	m.Bytes = nil
	return m
}

func (s *suite) catalog() *store.Catalog {
	s.Helper()
	catalog, err := s.store.Catalog(s.Context())
	require.NoError(s, err)
	return catalog
}

// publish applies a change to the current revision, which it must advance by one.
func (s *suite) publish(workflows []store.Workflow, modules ...store.Module) {
	s.Helper()
	revision := s.catalog().Revision
	require.NoError(s, s.store.Publish(s.Context(), &store.CatalogChange{Revision: revision, Workflows: workflows, Modules: modules}))
	require.Equal(s, revision+1, s.catalog().Revision)
}

func (s *suite) workflow(ref store.WorkflowRef) store.Workflow {
	s.Helper()
	w, err := s.store.Workflow(s.Context(), ref)
	require.NoError(s, err)
	return *w
}

func workflows(s *suite) {
	assert.Equal(s, &store.Catalog{}, s.catalog())
	first, ninth, tenth := workflow("acme", "expense", 1), workflow("acme", "expense", 9), workflow("acme", "expense", 10)
	shared, order := workflow(store.Shared, "expense", 1), workflow("acme", "order", 1)
	s.publish([]store.Workflow{first, shared})
	s.publish([]store.Workflow{tenth, ninth, order})
	assert.ElementsMatch(s, []store.Workflow{
		listedWorkflow(first), listedWorkflow(ninth), listedWorkflow(tenth), listedWorkflow(shared), listedWorkflow(order),
	}, s.catalog().Workflows)
	for _, w := range []store.Workflow{first, ninth, tenth, shared, order} {
		assert.Equal(s, w, s.workflow(w.WorkflowRef))
	}
	_, err := s.store.Workflow(s.Context(), store.WorkflowRef{Owner: "other", Name: "expense", Version: 1})
	assert.ErrorIs(s, err, store.ErrNotFound)

	again := ninth
	again.WorkflowRef = first.WorkflowRef
	s.publish([]store.Workflow{again})
	first.Source = again.Source
	assert.Equal(s, first, s.workflow(first.WorkflowRef), "of a version that is there, only the source is replaced")
}

func modules(s *suite) {
	s.publish(nil, module("acme", "9", true), module(store.Shared, "9", true))
	s.publish(nil, module("acme", "10", false))
	assert.Equal(s, []store.Module{
		listedModule("acme", "9", true), listedModule(store.Shared, "9", true), listedModule("acme", "10", false),
	}, s.catalog().Modules)

	again := module("acme", "10", true)
	again.AddedAt, again.Description = epoch.Add(time.Hour), []byte("other")
	s.publish(nil, module("acme", "1", true), again, module(store.Shared, "9", false))
	assert.Equal(s, []store.Module{
		listedModule("acme", "9", false), listedModule(store.Shared, "9", true), listedModule("acme", "10", true), listedModule("acme", "1", false),
	}, s.catalog().Modules, "the last to be activated is active, and a version that is there changes in nothing else")

	wasm, err := s.store.ModuleBytes(s.Context(), "digest 9")
	require.NoError(s, err)
	assert.Equal(s, module("acme", "9", true).Bytes, wasm)
	_, err = s.store.ModuleBytes(s.Context(), "digest 2")
	assert.ErrorIs(s, err, store.ErrNotFound)
}

func staleChange(s *suite) {
	s.publish(nil, module("acme", "1", true))
	before := s.catalog()
	for _, revision := range []int64{0, 2} {
		assert.ErrorIs(s, s.store.Publish(s.Context(), &store.CatalogChange{
			Revision: revision, Workflows: []store.Workflow{workflow("acme", "expense", 1)}, Modules: []store.Module{module("acme", "2", true)},
		}), store.ErrStale)
	}
	assert.Equal(s, before, s.catalog())
	_, err := s.store.ModuleBytes(s.Context(), "digest 2")
	assert.ErrorIs(s, err, store.ErrNotFound)
}
