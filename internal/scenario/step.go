package scenario

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
)

// step is one entry of a test's steps.
type step struct {
	at document.Position
	action
	of string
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
	"expect": expectStep,
}

func parseStep(written *document.Node, p *parsing) *step {
	kinds := slices.Sorted(maps.Keys(actions))
	before := len(*p.problems)
	f := written.Fields(append(kinds, "of", "error")...)
	s := &step{at: written.At, of: f["of"].Text()}
	given := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return f[kind] == nil })
	if len(given) != 1 {
		if len(*p.problems) == before {
			written.Errorf("a step has exactly one of %s", strings.Join(kinds, ", "))
		}
		return s
	}
	s.action = actions[given[0]](f[given[0]], p)
	if f["of"] != nil && !s.onInstance {
		f["of"].Errorf("%s acts on no instance, so it takes no of", given[0])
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
	switch err := s.run(ctx, w, id); {
	case err != nil && api.CodeOf(err) == "":
		return err
	case err != nil && s.refusal == nil:
		return failf("the step was refused: %v", err)
	case err != nil && !strings.Contains(err.Error(), *s.refusal):
		return failf("error: expected a message that contains %q, found: %v", *s.refusal, err)
	case err == nil && s.refusal != nil:
		return failf("error: expected the step to be refused with %q, and it was not", *s.refusal)
	}
	return w.Settle(ctx)
}
