package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Deploy checks a request's files, and publishes all of them or none. Approve
// has the last word on the workflows, which are in the order of their files.
func (c *Catalog) Deploy(
	ctx context.Context, tenant string, request *api.DeployRequest, now time.Time, approve func([]*workflow.Workflow) error,
) (*api.Deployment, error) {
	c.deploying.Lock()
	defer c.deploying.Unlock()
	defer c.pending.Clear()
	if _, err := c.builtIn(); err != nil {
		return nil, err
	}
	for {
		d := newDeployment(c, tenant, request, now)
		if err := d.check(ctx); err != nil {
			return nil, err
		} else if err := cmp.Or(approve(d.workflows), ctx.Err()); err != nil {
			return nil, err
		}
		err := c.store.Publish(ctx, &d.change)
		if err == nil {
			c.current.Store(d.next)
			return &d.result, nil
		}
		// Another engine has deployed since, or the outcome is unknown.
		reloadErr := c.reload(context.WithoutCancel(ctx))
		if reloadErr != nil || !errors.Is(err, store.ErrStale) || c.current.Load().number == d.before.number {
			return nil, api.Errorf(api.Unavailable, "the deploy may not have been stored: %v", errors.Join(err, reloadErr))
		}
	}
}

// deployment is one attempt at a deploy, against one revision.
type deployment struct {
	scope
	request *api.DeployRequest
	now     time.Time
	before  *revision

	problems  document.Problems
	workflows []*workflow.Workflow
	next      *revision
	change    store.CatalogChange
	result    api.Deployment
}

func newDeployment(c *Catalog, tenant string, request *api.DeployRequest, now time.Time) *deployment {
	before := c.current.Load()
	d := &deployment{
		scope: scope{c, before.modules, tenant, tenant}, request: request, now: now, before: before,
		change: store.CatalogChange{Revision: before.number},
		result: api.Deployment{Workflows: []api.Workflow{}, Modules: []api.Module{}},
	}
	if request.Shared {
		d.owner = store.Shared
	}
	if len(request.Modules) > 0 {
		d.modules = before.modules.clone() // otherwise every binding stays good
	}
	d.next = &revision{before.number + 1, maps.Clone(before.latest), d.modules}
	return d
}

func (d *deployment) check(ctx context.Context) error {
	if len(d.request.Workflows)+len(d.request.Modules) == 0 {
		return api.Errorf(api.Invalid, "there is nothing to deploy")
	}
	for _, file := range d.request.Modules {
		if err := d.addModule(file); err != nil {
			d.problems.Add(document.Position{File: file.Name}, "%v", err)
		}
	}
	// Of several versions of one module, the last is the active one.
	for i, m := range d.result.Modules {
		active := d.modules.families[name{d.owner, m.Name}].active
		d.result.Modules[i].Active = active != nil && active.digest == m.Digest
	}
	if len(d.problems) == 0 {
		defined := map[string]document.Position{}
		for _, file := range d.request.Workflows {
			if err := d.addWorkflows(file, defined); err != nil {
				return err
			}
		}
	}
	if len(d.problems) > 0 {
		return refusal(d.problems)
	}
	return d.checkActivations(ctx)
}

// refusal is the error for files that have problems.
func refusal(problems document.Problems) error {
	const most = 200
	problems, more := problems.Sorted(), ""
	if len(problems) > most {
		problems, more = problems[:most], fmt.Sprintf("\nand %d more problems", len(problems)-most)
	}
	err := &api.Error{Code: api.Invalid, Message: problems.Error() + more}
	for _, p := range problems {
		err.Problems = append(err.Problems, api.Problem{File: p.File, Line: p.Line, Column: p.Column, Message: p.Message})
	}
	return err
}

func (d *deployment) addWorkflows(file api.File, defined map[string]document.Position) error {
	before := len(d.problems)
	documents := document.Read(file.Name, file.Content, &d.problems)
	if len(documents) == 0 && len(d.problems) == before {
		d.problems.Add(document.Position{File: file.Name}, "the file holds no workflow")
	}
	found := false
	for _, doc := range documents {
		if doc.Root.Find("test").Key != nil && doc.Root.Find("workflow").Key == nil {
			continue // a test, which may stand beside the workflows that it tests
		}
		found = true
		w := workflow.Parse(doc.Root, &checker{&d.scope, map[workflow.Use]*abi.Setup{}}, &d.problems)
		if w == nil {
			continue
		} else if first, twice := defined[w.Name]; twice {
			doc.Root.Errorf("the workflow %s is defined twice, first at %s", w.Name, first)
			continue
		}
		defined[w.Name] = doc.Root.At
		if err := d.addWorkflow(w, doc.Source); err != nil {
			return err
		}
	}
	if len(documents) > 0 && !found {
		d.problems.Add(document.Position{File: file.Name}, "the file holds tests and no workflow; run it with braid test")
	}
	return nil
}

// addWorkflow makes the next version, unless the latest has the same content.
func (d *deployment) addWorkflow(w *workflow.Workflow, source string) error {
	definition, digest, err := w.Encode()
	if err != nil {
		return err
	}
	row := d.next.latest[name{d.owner, w.Name}]
	isNew := row.Digest != digest
	if isNew {
		row = store.Workflow{
			WorkflowRef: store.WorkflowRef{Owner: d.owner, Name: w.Name, Version: row.Version + 1},
			Digest:      digest, Description: w.Description, DeployedAt: d.now,
		}
		d.next.latest[name{d.owner, w.Name}] = row
	}
	described := describeWorkflow(row)
	described.New = isNew
	row.Definition, row.Source = definition, source
	d.workflows = append(d.workflows, w)
	d.change.Workflows = append(d.change.Workflows, row)
	d.result.Workflows = append(d.result.Workflows, described)
	return nil
}

func (d *deployment) addModule(file api.File) error {
	m := &module{owner: d.owner, digest: host.Digest(file.Content), addedAt: d.now}
	d.catalog.pending.Store(m.digest, file.Content)
	var err error
	if m.Description, err = d.catalog.code(file.Name, AnyModule, m.digest).Describe(); err != nil {
		return err
	} else if m.isBuiltIn() {
		return fmt.Errorf("the name %q is that of the built-in module; give this one another", m.Name)
	} else if err := m.checkSchemas(); err != nil {
		return err
	}
	// The limits for its name may be tighter than those that it was described under.
	m.code = d.catalog.code(m.Name, m.Name, m.digest)
	if _, err := m.code.Describe(); err != nil {
		return err
	}
	f := d.modules.families[name{d.owner, m.Name}]
	if stored := f.version(m.Version); stored != nil && stored.digest != m.digest {
		return fmt.Errorf("%s %s has been added already, with other bytes; a version never changes, so give this one a new version", m.Name, m.Version)
	} else if stored != nil {
		m = stored
	}
	description, err := value.Marshal(m.Description)
	if err != nil {
		return err
	}
	active := !d.request.Inactive || f.active == m
	d.modules.add(m, active)
	d.change.Modules = append(d.change.Modules, store.Module{
		Owner: d.owner, Name: m.Name, Version: m.Version, Digest: m.digest,
		Description: description, Active: active, AddedAt: m.addedAt, Bytes: file.Content,
	})
	d.result.Modules = append(d.result.Modules, m.describe(active))
	return nil
}
