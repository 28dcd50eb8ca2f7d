package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

// A tree shows this many children of one parent, and takes no further child once it has this many rows.
const (
	treeWidth = 10
	treeRows  = 60
)

type tree struct {
	*app
	service api.Service
	shown   string
	rows    [][]painted
}

// printTree draws the instances above one, from the root, and those below it.
func (a *app) printTree(ctx context.Context, service api.Service, instance *api.Instance) error {
	line := []*api.Summary{&instance.Summary}
	for line[0].Parent != nil {
		parent, err := service.Instance(ctx, line[0].Parent.Instance)
		if api.CodeOf(err) == api.NotFound {
			break
		} else if err != nil {
			return err
		}
		line = slices.Insert(line, 0, &parent.Summary)
	}
	t := tree{app: a, service: service, shown: instance.ID}
	t.add("", line[0])
	var indent painted
	for _, s := range line[1:] {
		t.add(indent+"└─ ", s)
		indent += "   "
	}
	if err := t.addChildren(ctx, indent, &instance.Summary); err != nil || len(t.rows) == 1 {
		return err
	}
	a.out.line("")
	a.out.table("", t.rows)
	return nil
}

func (t *tree) add(prefix painted, s *api.Summary) {
	name := plain(s.Workflow)
	if s.ID == t.shown {
		name = t.out.paint(bold, s.Workflow)
	}
	if s.Parent != nil {
		name = sprint("%s: %s", s.Parent.Node, name)
		if s.Parent.Async {
			name += " (async)"
		}
	}
	remarks := []painted{t.state(s), plain(value.Shorten(s.Status, 40)), plain(value.Shorten(s.Label, 60))}
	if s.ID == t.shown && s.Parent != nil {
		remarks = append(remarks, "← this one")
	}
	t.rows = append(t.rows, []painted{prefix + name, plain(s.ID), join(remarks, "  ")})
}

// urgency orders the children of a parent that has too many to show.
func urgency(s *api.Summary) int {
	return slices.Index([]api.State{api.Failed, api.Compensating, api.Canceling, api.Suspended, api.Running, api.Canceled, api.Completed}, s.State)
}

func (t *tree) addChildren(ctx context.Context, indent painted, parent *api.Summary) error {
	children, err := t.children(ctx, t.service, parent, time.Time{})
	if err != nil {
		return err
	} else if len(children) > treeWidth {
		slices.SortStableFunc(children, func(x, y *api.Summary) int { return cmp.Compare(urgency(x), urgency(y)) })
	}
	for i, child := range children {
		if i == treeWidth || len(t.rows) >= treeRows {
			rest := sprint("%s└─ %d more: %s; see: %s", indent, len(children)-i, tally(children[i:]), t.commandLine("list", "--parent", parent.ID))
			t.rows = append(t.rows, []painted{rest})
			break
		}
		branch, below := painted("├─ "), painted("│  ")
		if i == len(children)-1 {
			branch, below = "└─ ", "   "
		}
		t.add(indent+branch, child)
		if err := t.addChildren(ctx, indent+below, child); err != nil {
			return err
		}
	}
	return nil
}

func tally(instances []*api.Summary) painted {
	counts := map[api.State]int{}
	for _, s := range instances {
		counts[s.State]++
	}
	var parts []painted
	for _, state := range api.States {
		if counts[state] > 0 {
			parts = append(parts, sprint("%d %s", counts[state], state))
		}
	}
	return join(parts, ", ")
}
