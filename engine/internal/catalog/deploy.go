package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
)

// Deploy checks a request's files, and publishes all of them or none. Approve
// has the last word on the workflows, which are in the order of their files.
func (c *Catalog) Deploy(
	ctx context.Context, tenant string, request *api.DeployRequest, now time.Time, approve func([]*workflow.Workflow) error,
) (*api.Deployment, error) {
	if _, err := c.builtIn(); err != nil {
		return nil, err
	}
	var d *deployment
	err := c.change(ctx, func(before *revision) (*revision, *store.CatalogChange, error) {
		d = c.newDeployment(before, tenant, request, now)
		if err := d.check(ctx); err != nil {
			return nil, nil, err
		}
		return d.next, &d.change, approve(d.workflows)
	})
	if err != nil {
		return nil, err
	}
	return &d.result, nil
}

// deployment is one attempt at a change, against one revision.
type deployment struct {
	scope
	request *api.DeployRequest
	now     time.Time
	before  *revision

	problems  document.Problems
	workflows []*workflow.Workflow
	written   map[string]*written
	next      *revision
	change    store.CatalogChange
	result    api.Deployment
}

// written is a workflow in one of the deploy's files.
type written struct {
	*workflow.Workflow
	document.Document
	// A workflow gets its number after the children that it embeds.
	numbering, isNew bool
}

func (c *Catalog) newDeployment(before *revision, tenant string, request *api.DeployRequest, now time.Time) *deployment {
	d := &deployment{
		scope: scope{c, before.modules, tenant, tenant}, request: request, now: now, before: before, next: before.successor(),
		written: map[string]*written{}, result: api.Deployment{Workflows: []api.Workflow{}, Modules: []api.Module{}},
	}
	if request.Shared {
		d.owner = store.Shared
	}
	if len(request.Modules) > 0 {
		d.modules = before.modules.clone() // otherwise every binding stays good
		d.next.modules = d.modules
	}
	return d
}

func (d *deployment) own(workflowName string) name { return name{Owner: d.owner, Name: workflowName} }

func (d *deployment) check(ctx context.Context) error {
	if len(d.request.Workflows)+len(d.request.Modules) == 0 {
		return api.Errorf(api.Invalid, "there is nothing to deploy")
	} else if d.request.Draft && len(d.request.Modules) > 0 {
		return api.Errorf(api.Invalid, "a module has no draft; add it inactive instead")
	}
	for _, file := range d.request.Modules {
		if err := d.addModule(file); err != nil {
			d.problems.Add(document.Position{File: file.Name}, "%s", strings.TrimPrefix(err.Error(), "module "+file.Name+": "))
		}
	}
	// Of several versions of one module, the last is the active one.
	for i, m := range d.result.Modules {
		active := d.modules.families[d.own(m.Name)].active
		d.result.Modules[i].Active = active != nil && active.digest == m.Digest
	}
	if len(d.problems) > 0 {
		return refusal(d.problems)
	}
	for _, file := range d.request.Workflows {
		d.read(file)
	}
	for _, w := range d.workflows {
		if err := d.number(ctx, d.written[w.Name]); err != nil {
			return err
		}
	}
	for _, w := range d.workflows {
		if err := d.checkCalls(ctx, w); err != nil {
			return err
		}
	}
	if len(d.problems) > 0 {
		return refusal(d.problems)
	}
	var changed []name
	for _, w := range d.workflows {
		l := d.next.lineups[d.own(w.Name)]
		described := l.describe(d.own(w.Name), &l.versions[w.Version-1])
		if described.New = d.written[w.Name].isNew; described.New {
			changed = append(changed, d.own(w.Name))
		}
		d.result.Workflows = append(d.result.Workflows, described)
	}
	return cmp.Or(d.follow(ctx, changed), d.checkActivations(ctx))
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

func (d *deployment) read(file api.File) {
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
		if found = true; d.request.Draft {
			d.saveDraft(doc)
			continue
		}
		w := workflow.Parse(doc.Root, &checker{&d.scope, map[workflow.Use]*abi.Setup{}}, &d.problems)
		if w == nil {
			// Its parents are not to be told that it does not exist.
			if named := doc.Root.Find("workflow").Value; named != nil && d.written[named.Scalar.Text()] == nil {
				d.written[named.Scalar.Text()] = &written{Document: doc}
			}
		} else if first := d.written[w.Name]; first != nil {
			doc.Root.Errorf("the workflow %s is defined twice, first at %s", w.Name, first.Root.At)
		} else {
			w.Owner, d.written[w.Name], d.workflows = d.owner, &written{Workflow: w, Document: doc}, append(d.workflows, w)
		}
	}
	if len(documents) > 0 && !found {
		d.problems.Add(document.Position{File: file.Name}, "the file holds tests and no workflow; run it with braid test")
	}
}

// number makes the next version of a workflow, unless the newest has the same content.
func (d *deployment) number(ctx context.Context, w *written) error {
	if w.numbering {
		return nil
	}
	w.numbering = true
	for node := range w.Calls {
		if node.Subprocess.Embedded {
			if err := d.embed(ctx, node); err != nil {
				return err
			}
		}
	}
	definition, digest, err := w.Encode()
	if err != nil {
		return err
	}
	key := d.own(w.Name)
	l := d.next.lineups[key]
	row := l.latest()
	if w.isNew = row == nil || row.Digest != digest; w.isNew {
		l.versions = append(slices.Clip(l.versions), newRow(w.Workflow, len(l.versions)+1, digest, d.now))
		row = l.latest()
	}
	stored := *row
	w.Version, stored.Definition, stored.Source = row.Version, definition, w.Source
	d.change.Workflows = append(d.change.Workflows, stored)
	if d.next.put(key, l); l.draft == w.Source {
		d.stand(key, l.disabled, "")
	}
	return nil
}

func newRow(w *workflow.Workflow, version int, digest string, now time.Time) store.Workflow {
	row := store.Workflow{
		WorkflowRef: store.WorkflowRef{Owner: w.Owner, Name: w.Name, Version: version},
		Digest:      digest, Description: w.Description, DeployedAt: now,
	}
	for node := range w.Calls {
		row.Calls = append(row.Calls, node.Subprocess.Process)
	}
	slices.Sort(row.Calls)
	row.Calls = slices.Compact(row.Calls)
	for _, trigger := range w.Triggers {
		if trigger.Message != "" {
			row.Messages = append(row.Messages, trigger.Message)
		}
	}
	return row
}

// version returns a version as it will be after the change.
func (d *deployment) version(ctx context.Context, ref store.WorkflowRef) (*workflow.Workflow, error) {
	if w := d.written[ref.Name]; w != nil && w.Workflow != nil && RefOf(w.Workflow) == ref {
		return w.Workflow, nil
	}
	return d.catalog.Version(ctx, ref)
}
