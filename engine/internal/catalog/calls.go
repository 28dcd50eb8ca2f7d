package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
)

func placeOf(node *workflow.Node) string {
	return fmt.Sprintf("%s version %d, at %s", node.Workflow.Name, node.Workflow.Version, node.ID)
}

// placeOfUse names the first node that has a use. A trigger's has none.
func placeOfUse(w *workflow.Workflow, use *workflow.Use) string {
	if node := w.FirstUser(use); node != nil {
		return placeOf(node)
	}
	return fmt.Sprintf("%s version %d", w.Name, w.Version)
}

func processOf(node *workflow.Node) *document.Node {
	return node.Subprocess.Written.Nearest([]string{"config", "process"})
}

// child returns the version that a node in the deploy's files calls. It is nil if that has a problem.
func (d *deployment) child(ctx context.Context, node *workflow.Node) (*workflow.Workflow, error) {
	call := node.Subprocess
	if w := d.written[call.Process]; w != nil && w.Workflow == nil {
		return nil, nil
	}
	row, err := d.next.resolve(d.owner, call.Process, call.Version)
	if _, own := d.next.lineups[name{Owner: d.tenant, Name: call.Process}]; api.CodeOf(err) == api.NotFound && own && d.owner != d.tenant {
		processOf(node).Errorf("a shared workflow can call only shared ones, and %s is the tenant's own", call.Process)
	} else if err != nil {
		processOf(node).Errorf("%v", err)
	} else {
		return d.version(ctx, row.WorkflowRef)
	}
	return nil, nil
}

// embed records the version that a node embeds, and refuses a workflow that would embed itself.
func (d *deployment) embed(ctx context.Context, node *workflow.Node) error {
	call, parent := node.Subprocess, node.Workflow.Name
	if w := d.written[call.Process]; w != nil && w.Workflow != nil {
		if w.numbering && w.Version == 0 {
			processOf(node).Errorf("%s would embed itself, by way of %s", call.Process, parent)
			return nil
		} else if err := d.number(ctx, w); err != nil {
			return err
		}
	}
	child, err := d.child(ctx, node)
	if child == nil {
		return err
	} else if way := embeds(child, node.Workflow, map[*workflow.Workflow]bool{}); way != nil {
		processOf(node).Errorf("%s would embed itself: %s → %s", parent, parent, strings.Join(way, " → "))
		return nil
	}
	call.Child, call.Version, call.Shared = child, child.Version, child.Owner != d.owner
	return nil
}

// embeds returns the workflows by way of which one embeds any version of another, or nil.
func embeds(w, other *workflow.Workflow, seen map[*workflow.Workflow]bool) []string {
	if w.Owner == other.Owner && w.Name == other.Name {
		return []string{w.Name}
	}
	for node := range w.Calls {
		if child := node.Subprocess.Child; child != nil && !seen[child] {
			seen[child] = true
			if way := embeds(child, other, seen); way != nil {
				return append([]string{w.Name}, way...)
			}
		}
	}
	return nil
}

// checkCalls holds a workflow in the deploy's files to the contracts of its children.
func (d *deployment) checkCalls(ctx context.Context, w *workflow.Workflow) (err error) {
	for node := range w.Calls {
		child := node.Subprocess.Child
		if !node.Subprocess.Embedded {
			if child, err = d.child(ctx, node); err != nil {
				return err
			}
		}
		if child == nil {
			continue
		}
		for _, fault := range node.CheckCall(child) {
			node.Subprocess.Written.Nearest(fault.Path).Errorf("%s", fault.Message)
		}
		if d.isLatest(child) {
			continue
		} else if why, err := d.unfit(ctx, child, map[store.WorkflowRef]bool{}); err != nil {
			return err
		} else if why != "" {
			processOf(node).Errorf("that version can no longer run: %s", why)
		}
	}
	return nil
}

func (d *deployment) isLatest(w *workflow.Workflow) bool {
	latest := d.next.lineups[name{Owner: w.Owner, Name: w.Name}].latest()
	return latest != nil && latest.Version == w.Version
}

// unfit says why a version cannot run after the change, or "". Only versions in use are
// kept fit, so this is for one that comes back into use, with those that it embeds or pins.
func (d *deployment) unfit(ctx context.Context, w *workflow.Workflow, seen map[store.WorkflowRef]bool) (why string, err error) {
	if seen[RefOf(w)] {
		return "", nil
	}
	seen[RefOf(w)] = true
	plugins := scope{d.catalog, d.modules, w.Owner, d.tenant}
	for _, use := range w.Uses {
		if _, err := plugins.deployed(w, use, "", true); err != nil {
			return fmt.Sprintf("%s: %v", placeOfUse(w, use), err), nil
		}
	}
	for node := range w.Calls {
		child := node.Subprocess.Child
		if call := node.Subprocess; !call.Embedded {
			row, err := d.next.resolve(w.Owner, call.Process, call.Version)
			if err != nil {
				return fmt.Sprintf("%s: %v", placeOf(node), err), nil
			} else if child, err = d.version(ctx, row.WorkflowRef); err != nil {
				return "", err
			} else if faults := node.CheckCall(child); len(faults) > 0 {
				return placeOf(node) + ": " + faults[0].Message, nil
			}
		}
		if !d.isLatest(child) {
			if why, err := d.unfit(ctx, child, seen); why != "" || err != nil {
				return why, err
			}
		}
	}
	return "", nil
}

// launchesOf returns the nodes, in versions that are in use, whose separate children are among some workflows.
func (d *deployment) launchesOf(ctx context.Context, children []name, live bool) ([]*workflow.Node, error) {
	isChild := func(owner, process string) bool {
		return slices.Contains(children, d.next.meant(owner, process)) || slices.Contains(children, d.before.meant(owner, process))
	}
	calls := func(row *store.Workflow) bool {
		return slices.ContainsFunc(row.Calls, func(process string) bool { return isChild(row.Owner, process) })
	}
	parents, err := d.inUse(ctx, live, calls)
	var nodes []*workflow.Node
	for _, parent := range parents {
		for node := range parent.Calls {
			if !node.Subprocess.Embedded && isChild(parent.Owner, node.Subprocess.Process) {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, err
}

// checkParents refuses a change to some workflows that would break a parent that launches one.
func (d *deployment) checkParents(ctx context.Context, changed []name) error {
	nodes, err := d.launchesOf(ctx, changed, true)
	if err != nil {
		return err
	}
	var broken []string
	for _, node := range nodes {
		call, owner := node.Subprocess, node.Workflow.Owner
		was, _ := d.before.resolve(owner, call.Process, call.Version)
		row, err := d.next.resolve(owner, call.Process, call.Version)
		if was != nil && row != nil && was.WorkflowRef == row.WorkflowRef || was == nil && row == nil {
			continue
		} else if err != nil {
			broken = append(broken, fmt.Sprintf("\n  %s: %v", placeOf(node), err))
			continue
		}
		child, err := d.version(ctx, row.WorkflowRef)
		if err != nil {
			return err
		}
		for _, fault := range node.CheckCall(child) {
			broken = append(broken, fmt.Sprintf("\n  %s: %s", placeOf(node), fault.Message))
		}
	}
	if len(broken) > 0 {
		return api.Errorf(api.Conflict, "nothing was changed, because that would break:%s", strings.Join(broken, ""))
	}
	return nil
}

// inUse returns those of the stored versions that pass a test and will be in use
// after the change: the latest, those with an instance, which with live has not
// ended, and those that any of these embeds or pins.
func (d *deployment) inUse(ctx context.Context, live bool, test func(*store.Workflow) bool) ([]*workflow.Workflow, error) {
	var refs []store.WorkflowRef
	wanted := false
	for _, l := range d.next.lineups {
		if latest := l.latest(); latest != nil {
			refs = append(refs, latest.WorkflowRef)
		}
		for i := range l.versions {
			wanted = wanted || d.before.row(l.versions[i].WorkflowRef) != nil && test(&l.versions[i])
		}
	}
	if !wanted {
		return nil, nil
	}
	used, err := d.catalog.store.UsedWorkflows(ctx, live)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), api.Errorf(api.Unavailable, "the workflows in use cannot be read: %v", err))
	}
	seen, found := map[store.WorkflowRef]bool{}, map[store.WorkflowRef]*workflow.Workflow{}
	for refs = append(refs, used...); len(refs) > 0; refs = refs[1:] {
		row := d.next.row(refs[0])
		if seen[refs[0]] || row == nil || len(row.Calls) == 0 && !test(row) {
			continue
		}
		w, err := d.version(ctx, refs[0])
		if err != nil {
			return nil, err
		}
		if seen[refs[0]] = true; test(row) && d.before.row(refs[0]) != nil {
			found[refs[0]] = w
		}
		for node := range w.Calls {
			if call := node.Subprocess; call.Embedded {
				refs = append(refs, embeddedRef(node))
			} else if pinned, _ := d.next.resolve(w.Owner, call.Process, call.Version); call.Version > 0 && pinned != nil {
				refs = append(refs, pinned.WorkflowRef)
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *workflow.Workflow) int {
		return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Name, b.Name), a.Version-b.Version)
	}), nil
}
