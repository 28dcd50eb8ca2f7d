package task

import (
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Job hands work to an outside worker.
var Job = sdk.Task("job", "Parks until a worker has done a job, and keeps the worker's variables.", job)

const reservedTopics = "braid."

type jobConfig struct {
	Topic      setting.Name `json:"topic" required:"true" min:"1" doc:"What workers ask for."`
	Input      *[]string    `json:"input" doc:"The variables that the worker is given. The default is all."`
	Parameters sdk.Value    `json:"parameters" doc:"Any JSON for the worker, with templates in its strings."`
	Output     *[]string    `json:"output" doc:"The worker's variables that are kept. The default is all."`
	setting.Scoped
}

func job(c jobConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	event := s.Event()
	offer, err := c.offer(s)
	if err != nil {
		return nil, err
	}
	keep, err := c.keep(s)
	outcome := s.Text("call.outcome")
	done := &sdk.Result{Do: abi.DoAdvance, Scope: c.Scope}
	return func() (*sdk.Result, error) {
		if *event == abi.EventEnter {
			return offer()
		}
		// A worker's only outcome is a business error, which no plain flow may take.
		done.Outcome, done.Strict = *outcome, *outcome != ""
		keep(done)
		return done, nil
	}, err
}

func (c jobConfig) offer(s *sdk.Setup) (sdk.TaskFunc, error) {
	work := &abi.Job{Topic: string(c.Topic)}
	if strings.HasPrefix(work.Topic, reservedTopics) {
		return nil, fmt.Errorf("topic: %q is reserved: choose one that does not start with %q", work.Topic, reservedTopics)
	}
	if c.Input != nil {
		work.Input = append([]string{}, *c.Input...)
	}
	for _, name := range work.Input {
		// Only the engine writes error, but a worker may be given it.
		if err := setting.CheckVariable(name); err != nil && name != "error" {
			return nil, setting.Under("input", err)
		}
	}
	result := &sdk.Result{Do: abi.DoPark, Job: work}
	if !c.Parameters.IsSet() {
		return func() (*sdk.Result, error) { return result, nil }, nil
	}
	parameters, err := s.JSONTemplate(c.Parameters)
	return func() (_ *sdk.Result, err error) {
		work.Parameters, err = parameters.Bytes()
		return result, setting.Under("parameters", err)
	}, setting.Under("parameters", err)
}

// keep returns what puts the worker's variables in a result. The guest never
// scans them: it passes them on whole, or has the engine pick them out.
func (c jobConfig) keep(s *sdk.Setup) (func(*sdk.Result), error) {
	if c.Output == nil {
		payload := s.Optional("call.payload")
		return func(r *sdk.Result) {
			if r.SetAll = *payload; payload.Type() == sdk.TypeNull {
				r.SetAll = sdk.Value{}
			}
		}, nil
	}
	names := slices.Compact(slices.Sorted(slices.Values(*c.Output)))
	values := make([]*sdk.Value, len(names))
	for i, name := range names {
		if err := setting.CheckVariable(name); err != nil {
			return nil, setting.Under("output", err)
		}
		values[i] = s.Optional("call.payload." + name)
	}
	return func(r *sdk.Result) {
		r.Set = r.Set[:0]
		for i, value := range values {
			if value.IsSet() {
				r.Set = append(r.Set, sdk.Write{Name: names[i], Value: *value})
			}
		}
	}, nil
}
