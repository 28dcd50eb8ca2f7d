package kernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Plugins is one set of plugin versions.
type Plugins interface {
	// Bind returns the plugin for a use: that of the module that pin names, or
	// with no pin that of the active version.
	Bind(use *workflow.Use, pin string) (*Plugin, error)
}

// Plugin is a configured plugin, of one version. It never changes once Prepare has returned.
type Plugin struct {
	Kind abi.Kind
	// Name is the name with its version, for history and messages.
	Name string
	// Pin names the module to Bind. It is empty for a built-in plugin, whose
	// state every later version understands.
	Pin        string
	Setup      *abi.Setup
	Conditions []*Plugin
	// Call answers a request, which it does not keep. The answer is never changed.
	Call func(request []byte) (*Answer, error)

	reads    []read
	stateful bool
}

// Prepare checks the plugin's setup, and readies it for calls.
func (p *Plugin) Prepare() error {
	optional := map[string]bool{}
	for _, path := range p.Setup.Optional {
		optional[fmt.Sprintf("%q", path)] = true
	}
	for _, path := range p.Setup.Reads {
		if err := workflow.CheckRead(p.Kind, path); err != nil {
			return fmt.Errorf("it reads %s: %w", path, err)
		}
		read := compileRead(path)
		read.optional = read.source == fromCall || optional[fmt.Sprintf("%q", path)]
		p.reads = append(p.reads, read)
		p.stateful = p.stateful || read.source == fromCall && read.name == "state"
	}
	for _, event := range p.Setup.Events {
		if p.Kind != abi.KindJoin || !slices.Contains([]abi.Event{abi.EventOpened, abi.EventArrived, abi.EventLost}, event) {
			return fmt.Errorf("it asks for the event %q, which a %s is never sent", event, p.Kind)
		}
	}
	if !slices.Contains([]abi.Sends{abi.SendsAny, abi.SendsEach, abi.SendsOne}, p.Setup.Sends) {
		return fmt.Errorf(`its "sends" is %q; expected "each" or "one"`, p.Setup.Sends)
	}
	return nil
}

// Failure is why a step failed.
type Failure struct{ Code, Message string }

// The codes of the failures that the engine finds. A plugin's error may have its own.
const (
	CodeError     = "plugin_error" // the plugin answered with an error and no code
	CodeFault     = "plugin_fault" // it trapped, passed a limit, or could not be loaded
	CodeBadAnswer = "bad_answer"
	CodeNotSet    = "not_set"
	CodeBadOutput = "bad_output"
	CodeLimit     = "limit"
)

func (f *Failure) Error() string { return f.Message }

func failureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{CodeFault, err.Error()}
}

func (p *Plugin) failure(code string, err error) error {
	return &Failure{code, value.Shorten(fmt.Sprintf("%s %s: %v", p.Kind, p.Name, err), maxMessageBytes)}
}

// ask evaluates a plugin's conditions, sends it the values that it named, and records its answer.
func (r *Run) ask(p *Plugin, q *question) (*Answer, error) {
	// On these events the branch has brought no values, so none is missed.
	absent := q.event == abi.EventOpened || q.event == abi.EventLost
	q.conditions = q.seen.get(conditionsKey)
	if len(p.Conditions) > 0 && !absent && q.conditions == value.Unset {
		if err := r.askConditions(p, q); err != nil {
			return nil, err
		}
	}
	q.seed, r.request = 0, r.request[:0]
	for i := range p.reads {
		read := &p.reads[i]
		v := r.read(read, q)
		if v == value.Unset && !read.optional && !absent {
			return nil, p.failure(CodeNotSet, fmt.Errorf("%s is not set", read.key))
		}
		r.request = abi.AppendValue(r.request, v)
	}
	answer, err := p.Call(r.request)
	if nonsense, ok := errors.AsType[*Nonsense](err); ok {
		return nil, p.failure(CodeBadAnswer, nonsense)
	} else if err != nil {
		return nil, p.failure(CodeFault, err)
	}
	r.record(p, q, answer)
	if answer.Failure != nil {
		return nil, p.failure(answer.Failure.Code, answer.Failure)
	}
	return answer, nil
}

func (r *Run) askConditions(p *Plugin, q *question) error {
	results := make([]value.JSON, 0, len(p.Conditions))
	for _, condition := range p.Conditions {
		answer, err := r.ask(condition, &question{
			token: q.token, node: q.node, variables: q.variables, outcome: q.outcome, subject: q.subject, nested: true,
		})
		if err != nil {
			return err
		}
		results = append(results, value.Bool(answer.Live))
		if stop := p.Setup.StopOn; stop != nil && *stop == answer.Live {
			break
		}
	}
	q.conditions = value.List(results)
	return nil
}

// record logs a decision, unless it is that of a built-in plugin that had no choice.
func (r *Run) record(p *Plugin, q *question, answer *Answer) {
	if p.Pin == "" && (p.Setup.Uncounted || len(q.live) == 1 && len(answer.Take) == 1) {
		return
	}
	e := Event{
		Kind: EventDecided, Token: q.token, Node: q.node.ID,
		Name: string(p.Kind), Plugin: p.Name, Value: answer.JSON, Branch: q.subject, Seed: q.seed, Flags: Nested.when(q.nested),
	}
	if q.event != abi.EventEnter {
		e.Cause = string(q.event)
	}
	r.log.event(&e)
}
