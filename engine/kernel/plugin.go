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
	Bind(w *workflow.Workflow, use *workflow.Use, pin string) (*Plugin, error)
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
	// Deadline is the plugin for Setup.Deadline.
	Deadline *Plugin
	// Call answers a request, which it does not keep. The answer is never changed.
	Call func(request []byte) (*Answer, error)

	reads    []read
	stateful bool
}

var eventsOf = map[abi.Kind][]abi.Event{
	abi.KindJoin: {abi.EventOpened, abi.EventArrived, abi.EventLost, abi.EventDeadline},
	abi.KindTask: {abi.EventEnter, abi.EventWake, abi.EventInterrupted},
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
		if !slices.Contains(eventsOf[p.Kind], event) {
			return fmt.Errorf("it asks for the event %q, which a %s is never sent", event, p.Kind)
		}
	}
	if !slices.Contains([]abi.Sends{abi.SendsAny, abi.SendsEach, abi.SendsOne}, p.Setup.Sends) {
		return fmt.Errorf(`its "sends" is %q; expected "each" or "one"`, p.Setup.Sends)
	}
	return nil
}

func (p *Plugin) wants(event abi.Event) bool { return slices.Contains(p.Setup.Events, event) }

// failure names the plugin in an error. One that is a *Failure keeps all but its message.
func (p *Plugin) failure(code string, err error) error {
	failure := Failure{Code: code}
	if own, ok := errors.AsType[*Failure](err); ok {
		failure = *own
	}
	failure.Message = value.Shorten(fmt.Sprintf("%s %s: %v", p.Kind, p.Name, err), maxMessageBytes)
	return &failure
}

// bind returns the plugin for one of a node's uses, from the versions of this step.
func (r *Run) bind(node *workflow.Node, use *workflow.Use, pin string) (*Plugin, error) {
	return r.plugins.Bind(node.Workflow, use, pin)
}

// ask evaluates a plugin's conditions, sends it the values that it named, and records its answer.
func (r *Run) ask(p *Plugin, q *question) (*Answer, error) {
	// On these events the branch has brought no values, so none is missed.
	absent := q.event == abi.EventOpened || q.event == abi.EventLost || q.event == abi.EventDeadline
	q.conditions = q.seen.get(conditionsKey)
	if len(p.Conditions) > 0 && !absent && q.conditions == value.Unset {
		if err := r.askConditions(p, q); err != nil {
			return nil, err
		}
	}
	if p.Deadline != nil && (q.event == abi.EventEnter || q.event == abi.EventArrived && q.counts.arrived == 1) {
		if err := r.askOwnDeadline(p, q); err != nil {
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
	} else if q.event == abi.EventDeadline && answer.Do != abi.DoFire && answer.Until != never && answer.Until <= r.now {
		return nil, p.failure(CodeBadAnswer, errors.New("at its deadline it asked for another that has passed"))
	}
	return answer, nil
}

func (r *Run) askConditions(p *Plugin, q *question) error {
	results := make([]value.JSON, 0, len(p.Conditions))
	for _, condition := range p.Conditions {
		nested := q.about()
		nested.nested = true
		answer, err := r.ask(condition, &nested)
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

// askOwnDeadline works out the deadline that a task or a join has asked for.
func (r *Run) askOwnDeadline(p *Plugin, q *question) error {
	nested := q.about()
	nested.nested, nested.since, nested.firstAt = true, q.since, q.since
	if q.event == abi.EventEnter {
		nested.since, nested.firstAt = r.in.now, r.anchor(q.frame.prefix+q.node.ID)
	}
	answer, err := r.ask(p.Deadline, &nested)
	if err == nil {
		q.deadline = answer.At.json()
	}
	return err
}

// record logs a decision, unless it is that of a built-in plugin that had no choice.
func (r *Run) record(p *Plugin, q *question, answer *Answer) {
	if p.Pin == "" && (p.Setup.Uncounted || len(q.live) == 1 && len(answer.Take) == 1) {
		return
	}
	e := Event{
		Kind: EventDecided, Token: q.token, Node: q.frame.prefix + q.node.ID,
		Name: string(p.Kind), Plugin: p.Name, Value: answer.JSON, Branch: q.subject, Seed: q.seed, Flags: Nested.when(q.nested),
	}
	if q.event != abi.EventEnter {
		e.Cause = string(q.event)
	}
	r.emit(nil, e)
}
