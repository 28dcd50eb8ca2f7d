package scenario

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/internal/document"
)

// step is one entry of a test's steps.
type step struct {
	at document.Position
	action
	of, user string
	// in are the nodes whose children lead to the step's instance. nthChild is for the last, and negative for its last child.
	in       []string
	nthChild int
	// refusal is text that the step's error must contain, if it is to be refused.
	refusal *string
}

// action is what one kind of step does.
type action struct {
	// run gets the id of the step's instance if onInstance is set.
	run        func(ctx context.Context, w *world, instance string) error
	onInstance bool
	// checks says that the step can fail a test by what it expects.
	checks bool
}

// parsing is what reading a step needs to know of its file.
type parsing struct {
	directory string
	problems  *document.Problems
}

var actions = map[string]func(*document.Node, *parsing) action{
	"start": startStep, "signal": signalStep, "cancel": cancelStep, "resolve": resolveStep,
	"advance": advanceStep, "restart": restartStep, "deploy": deployStep, "plugin": pluginStep,
	"message": messageStep, "suspend": simpleStep((*engine.Engine).Suspend), "resume": simpleStep((*engine.Engine).Resume),
	"job": jobStep, "http": httpStep, "fire": fireStep, "spawn": spawnStep, "workflow": workflowStep,
	"hold": holdStep, "delete": deleteStep, "retention": retentionStep, "sweep": sweepStep,
	"expect": expectStep,
}

func parseStep(written *document.Node, p *parsing) *step {
	kinds := slices.Sorted(maps.Keys(actions))
	before := len(*p.problems)
	f := written.Fields(append(kinds, "of", "in", "nth_child", "user", "error")...)
	s := &step{at: written.At, of: f["of"].Text(), in: texts(f["in"]), nthChild: -1, user: f["user"].Text()}
	if f["nth_child"] != nil {
		if s.nthChild = f["nth_child"].Count(); f["in"] == nil {
			f["nth_child"].Errorf("nth_child goes with in")
		}
	}
	given := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return f[kind] == nil })
	if len(given) != 1 {
		if len(*p.problems) == before {
			written.Errorf("a step has exactly one of %s", strings.Join(kinds, ", "))
		}
		return s
	}
	s.action = actions[given[0]](f[given[0]], p)
	for _, key := range []string{"of", "in"} {
		if f[key] != nil && !s.onInstance {
			f[key].Errorf("%s acts on no instance, so it takes no %s", given[0], key)
		}
	}
	if f["error"] != nil {
		if s.refusal, s.checks = new(f["error"].Text()), true; *s.refusal == "" {
			f["error"].Errorf("this is empty, so any refusal would pass; give some of its message")
		}
	}
	return s
}

// take runs the step, and then lets the engine run until it rests.
func (s *step) take(ctx context.Context, w *world) error {
	on := w.last
	if s.of != "" {
		on = w.named[s.of]
	}
	var id string
	switch {
	case !s.onInstance:
	case on == nil && s.of != "":
		return failf("no instance was started as %q%s", s.of, document.SuggestOrList(s.of, slices.Sorted(maps.Keys(w.named))))
	case on == nil:
		return failf("no instance has been started")
	default:
		ctx, id = api.WithTenant(ctx, on.tenant), on.id
	}
	for i, node := range s.in {
		nth := -1
		if i == len(s.in)-1 {
			nth = s.nthChild
		}
		child, err := w.child(ctx, id, node, nth)
		if err != nil {
			return err
		}
		id = child
	}
	switch err := s.run(api.WithUser(ctx, s.user), w, id); {
	case err != nil && api.CodeOf(err) == "":
		return err
	case err != nil && s.refusal == nil:
		return failf("the step was refused: %v", err)
	case err != nil && !strings.Contains(err.Error(), *s.refusal):
		return failf("error: expected a message that contains %q, found: %v", *s.refusal, err)
	case err == nil && s.refusal != nil:
		return failf("error: expected the step to be refused with %q, and it was not", *s.refusal)
	}
	return w.runUntil(ctx, w.clock())
}
