package kernel

import (
	"errors"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Failure is why a step failed.
type Failure struct {
	Code, Message string
	// Retryable has the step tried again though its node has no retry, and Final not though it has.
	Retryable, Final bool

	restart   bool // the next try begins at enter
	notBefore instant
}

// The codes of the failures that the engine finds. A plugin's error may have its own.
const (
	CodeError     = "plugin_error" // the plugin answered with an error and no code
	CodeFault     = "plugin_fault" // it trapped, passed a limit, or could not be loaded
	CodeBadAnswer = "bad_answer"
	CodeNotSet    = "not_set"
	CodeBadOutput = "bad_output"
	CodeBadInput  = "bad_input"
	CodeLimit     = "limit"
)

func (f *Failure) Error() string { return f.Message }

// NotBefore holds the next try back until a time.
func (f *Failure) NotBefore(t time.Time) { f.notBefore = instantOf(t) }

func failureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Code: CodeFault, Message: err.Error()}
}

// into puts a failure that came from outside into an event, and failureIn takes it out.
func (f *Failure) into(e *Event) {
	if f != nil {
		e.Cause, e.Message, e.At = f.Code, f.Message, f.notBefore
		e.Flags |= HasFailed | Retryable.when(f.Retryable) | Final.when(f.Final)
	}
}

func failureIn(e *Event) *Failure {
	if !e.Flags.Has(HasFailed) {
		return nil
	}
	return &Failure{e.Cause, e.Message, e.Flags.Has(Retryable), e.Flags.Has(Final), true, e.At}
}

// report is the variable that tells a branch of a failure.
func (f *Failure) report(t *Token) value.Member {
	return value.Member{Name: "error", Value: value.Object([]value.Member{
		{Name: "code", Value: value.Text(f.Code)},
		{Name: "message", Value: value.Text(f.Message)},
		{Name: "node", Value: value.Text(t.Path())},
	})}
}

// fail deals with a step that failed in a phase: it is tried again, or leaves by
// a flow that names the outcome failed, or follows the workflow's on_failure.
func (r *Run) fail(t *Token, phase Phase, err error) {
	failure := failureOf(err)
	if failure.restart && phase == Waking || phase == Parked {
		phase = Entering
	}
	if !r.retry(t, phase, failure) {
		r.giveUp(t, phase, StepFailed, abi.OutcomeFailed, failure)
	}
}

// retry has a failed step tried again, if it has tries left.
func (r *Run) retry(t *Token, phase Phase, failure *Failure) bool {
	policy, attempts := t.Node.Retry, 1
	switch {
	case failure.Final || t.loop != nil: // a for_each tries each item again, and not the whole
	case policy != nil:
		attempts = policy.MaxAttempts
	case failure.Retryable:
		attempts = workflow.DefaultAttempts
	}
	if t.failures+1 >= attempts {
		return false
	}
	outside := t.signal.by == abi.WaitJob || t.signal.by == abi.WaitHTTP
	next := max(instantOf(policy.Next(r.localNow(t), t.failures+1, outside)), failure.notBefore)
	r.stop(t, failure.Message)
	r.deferTo(t, next, Event{Phase: phase, Message: failure.Message})
	return true
}

func (r *Run) localNow(t *Token) time.Time { return r.now.Time().In(t.Node.Workflow.Zone) }

func (r *Run) deferTo(t *Token, at instant, e Event) {
	if e.Kind = EventDeferred; at > r.now {
		e.At = at
	}
	r.emit(t, e)
}

// giveUp deals with a step that will not be tried again by itself, and has a
// strict outcome. If no flow takes that, an incident of a kind has it go on from a phase.
func (r *Run) giveUp(t *Token, phase Phase, kind IncidentKind, outcome string, failure *Failure) {
	r.stop(t, failure.Message)
	if t.item != nil {
		r.failItem(t, phase, kind, outcome, failure)
		return
	}
	// A refused launch is an operator's to mend, and a failure on the way out for failed has no flow left.
	if route := t.Node.Route(outcome, true); kind != LaunchRefused && t.result.outcome != outcome {
		if kind != StepFailed && t.Node.Subprocess.StateVariable != "" {
			route = t.Node.RouteWithConditions(outcome)
		}
		report, q := failure.report(t), t.question()
		q.variables, q.outcome = q.variables.with(report.Name, report.Value), outcome
		if taken, err := r.choose(route, &q); err != nil {
			failure = &Failure{Code: failure.Code, Message: failure.Message + "; and on the flow for " + outcome + ", " + err.Error()}
		} else if len(taken) > 0 && r.hasRoom(len(taken)) {
			// A loop through a join that fails may come to no task, where the limit is otherwise met.
			if phase != Arriving || !r.haltIfSpent(t) {
				r.write(t, report, abi.ScopeToken)
				r.finish(t, result{outcome, true}, failure.Message)
				r.send(t, taken)
			}
			return
		}
	}
	if kind == StepFailed && t.frame.failsWith(t.Node) {
		r.failRun(t, t.Path()+": "+failure.Message)
	} else {
		r.halt(t, phase, kind, failure.Message)
	}
}
