package catalog

import (
	"maps"
	"slices"
	"sync"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/internal/document"
)

// revision is the catalog as of one change. Once published it never changes.
type revision struct {
	number   int64
	lineups  map[name]lineup
	policies []store.Policy
	modules  *moduleSet

	indexed   sync.Once
	byMessage map[string][]name // the workflows whose triggers hear it
}

type name = store.WorkflowName

// lineup is all that one workflow name has.
type lineup struct {
	versions []store.Workflow // version n is at n-1
	disabled bool
	draft    string
}

// latest is the newest version that is not retired, or nil.
func (l lineup) latest() *store.Workflow {
	for i := len(l.versions) - 1; i >= 0; i-- {
		if !l.versions[i].Retired {
			return &l.versions[i]
		}
	}
	return nil
}

// successor returns a copy of the revision, for a change to be made to.
func (r *revision) successor() *revision {
	return &revision{lineups: maps.Clone(r.lineups), policies: r.policies, modules: r.modules}
}

func (r *revision) put(key name, l lineup) {
	if r.lineups[key] = l; len(l.versions) == 0 && l.draft == "" {
		delete(r.lineups, key)
	}
}

func (r *revision) row(ref store.WorkflowRef) *store.Workflow {
	if versions := r.lineups[name{Owner: ref.Owner, Name: ref.Name}].versions; ref.Version >= 1 && ref.Version <= len(versions) {
		return &versions[ref.Version-1]
	}
	return nil
}

// meant returns the workflow that an owner means by a name: its own, or else a
// shared one. One that has only a draft hides none.
func (r *revision) meant(owner, workflowName string) name {
	own, shared := name{Owner: owner, Name: workflowName}, name{Owner: store.Shared, Name: workflowName}
	if len(r.lineups[own].versions) == 0 && len(r.lineups[shared].versions) > 0 {
		return shared
	} else if _, found := r.lineups[own]; !found {
		return shared
	}
	return own
}

// visible returns the workflows that an owner can mean, by name.
func (r *revision) visible(owner string) map[string]name {
	visible := map[string]name{}
	for key := range r.lineups {
		if key.Owner == owner || key.Owner == store.Shared {
			visible[key.Name] = r.meant(owner, key.Name)
		}
	}
	return visible
}

func (r *revision) unknown(owner, workflowName string) error {
	hint := document.SuggestOrList(workflowName, slices.Sorted(maps.Keys(r.visible(owner))))
	return api.Errorf(api.NotFound, "no workflow %q is deployed%s", workflowName, hint)
}

// resolve returns the version that an owner means, which is not retired: with 0 the latest.
func (r *revision) resolve(owner, workflowName string, version int) (*store.Workflow, error) {
	l, found := r.lineups[r.meant(owner, workflowName)]
	switch latest := l.latest(); {
	case !found:
		return nil, r.unknown(owner, workflowName)
	case len(l.versions) == 0:
		return nil, api.Errorf(api.NotFound, "%s has only a draft; publish it first", workflowName)
	case version > len(l.versions):
		return nil, api.Errorf(api.NotFound, "%s has no version %d; its newest is %d", workflowName, version, len(l.versions))
	case version > 0 && l.versions[version-1].Retired:
		return nil, api.Errorf(api.Conflict, "version %d of %s is retired", version, workflowName)
	case version > 0:
		return &l.versions[version-1], nil
	case latest == nil:
		return nil, api.Errorf(api.Conflict, "every version of %s is retired", workflowName)
	default:
		return latest, nil
	}
}

func (r *revision) triggered(tenant, message string) []string {
	r.indexed.Do(func() {
		r.byMessage = map[string][]name{}
		for key, l := range r.lineups {
			if latest := l.latest(); latest != nil && !l.disabled {
				for _, heard := range latest.Messages {
					r.byMessage[heard] = append(r.byMessage[heard], key)
				}
			}
		}
	})
	var names []string
	for _, key := range r.byMessage[message] {
		if r.meant(tenant, key.Name) == key {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	return names
}
