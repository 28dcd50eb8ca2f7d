package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

func messageStep(written *document.Node, _ *parsing) action {
	f := written.Fields("name", "key", "payload", "id", "ttl", "tenant")
	message := api.Message{Name: required(written, f, "name").Text(), Key: f["key"].Text(), ID: f["id"].Text(), TTL: f["ttl"].Text()}
	if f["payload"] != nil {
		message.Payload = api.JSON(f["payload"].JSON())
	}
	tenant := f["tenant"].Text()
	return action{run: func(ctx context.Context, w *world, _ string) error {
		_, err := w.Send(w.in(ctx, tenant), message)
		return err
	}}
}

// waiter returns the nth of the tokens at a node, or with no node at any, that wait for a kind of thing.
func (w *world) waiter(ctx context.Context, id, node, kind string, nth int) (api.Token, error) {
	instance, err := w.Instance(ctx, id)
	if err != nil {
		return api.Token{}, err
	}
	tokens := slices.DeleteFunc(at(node, instance.Waiting), func(t api.Token) bool { return t.For != kind })
	if nth >= len(tokens) {
		return api.Token{}, api.Errorf(api.NotFound, "no such %s is open; the instance is %s, waiting at %v%s",
			kind, instance.State, nodesOf(instance.Waiting), listIncidents(", with the incidents", instance.Incidents))
	}
	return tokens[nth], nil
}

// checkExpected checks the keys of what a step expects, if it expects anything.
func checkExpected(written *document.Node, keys ...string) {
	if written.Fields(keys...); written != nil {
		notEmpty(written, written.Entries())
	}
}

// compare lists the members of expected that found has otherwise.
func compare(key string, expected, found value.JSON) error {
	var differences []string
	for name, member := range expected.Members {
		if !value.Equal(member, found.At(name)) {
			differences = append(differences, fmt.Sprintf("%s.%s: expected %s, found %s", key, name, member, cmp.Or(found.At(name), "none")))
		}
	}
	if len(differences) == 0 {
		return nil
	}
	return &Failure{Differences: differences}
}

// jobStep leases a job and answers it. With as it only leases, and a later step answers with that lease.
func jobStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "nth", "lease", "as", "with", "expect", "heartbeat", "complete", "fail", "business_error")
	node, nth, name, with := f["node"].Text(), f["nth"].Count(), f["as"].Text(), f["with"].Text()
	length, heartbeat := clockSpan(f["lease"]), clockSpan(f["heartbeat"])
	checkExpected(f["expect"], "topic", "attempt", "variables", "parameters")
	variables, failure := values(f["complete"]), jobError(f["fail"], f["business_error"])
	answers := slices.DeleteFunc([]string{"heartbeat", "complete", "fail", "business_error"}, func(key string) bool { return f[key] == nil })
	if len(answers) > 1 || len(answers) == 0 && name == "" {
		written.Errorf("a job step has one of complete, fail, business_error and heartbeat, or only leases, with as")
	} else if with != "" && f["expect"] != nil {
		f["expect"].Errorf("only the step that leases a job sees it")
	}
	return action{onInstance: true, checks: f["expect"] != nil, run: func(ctx context.Context, w *world, id string) (err error) {
		job := w.jobs[with]
		if with == "" {
			if job, err = w.lease(ctx, id, node, nth, length, f["expect"].JSON()); err != nil {
				return err
			} else if name != "" {
				w.jobs[name] = job
			}
		} else if job == "" {
			return failf("no job was leased as %q", with)
		}
		switch {
		case f["heartbeat"] != nil:
			_, err = w.Heartbeat(ctx, job, heartbeat)
		case failure != nil:
			_, err = w.FailJob(ctx, job, failure)
		case f["complete"] != nil:
			_, err = w.CompleteJob(ctx, job, variables)
		}
		return err
	}}
}

func (w *world) lease(ctx context.Context, id, node string, nth int, length time.Duration, expected value.JSON) (string, error) {
	t, err := w.waiter(ctx, id, node, "job", nth)
	if err != nil {
		return "", err
	}
	jobs, err := w.Lease(ctx, api.LeaseRequest{Topic: t.Name, Token: t.Token, Lease: length})
	if err != nil || len(jobs) == 0 {
		return "", cmp.Or(err, api.Errorf(api.Conflict, "the job at %s is not offered: it is leased, or frozen", t.Node))
	}
	found, err := value.Of(jobs[0])
	return jobs[0].ID, cmp.Or(err, compare("job", expected, found))
}

func jobError(fail, business *document.Node) *api.JobError {
	if business != nil {
		f := business.Fields("code", "message", "variables")
		return &api.JobError{Business: true, Code: required(business, f, "code").Text(), Message: f["message"].Text(), Variables: values(f["variables"])}
	}
	if fail == nil {
		return nil
	} else if !fail.IsMap() {
		return &api.JobError{Message: fail.Text()}
	}
	f := fail.Fields("code", "message", "final", "retry_after")
	return &api.JobError{Code: f["code"].Text(), Message: f["message"].Text(), Final: f["final"].Bool(), RetryAfter: clockSpan(f["retry_after"])}
}

func clockSpan(written *document.Node) time.Duration {
	return parseDuration(written).After(defaultClock).Sub(defaultClock)
}

// httpStep has the engine make a call that is open, and answers it in place of the network.
func httpStep(written *document.Node, _ *parsing) action {
	f := written.Fields("node", "nth", "expect", "status", "headers", "body", "fail")
	node, nth, cause := f["node"].Text(), f["nth"].Count(), f["fail"].Text()
	checkExpected(f["expect"], "method", "url", "headers", "body")
	status, header, body := cmp.Or(f["status"].Count(), http.StatusOK), http.Header{}, f["body"].JSON()
	if body != value.Unset && !body.Is("string") {
		header.Set("Content-Type", "application/json")
	}
	for _, entry := range f["headers"].Entries() {
		header.Set(entry.Name, entry.Value.Text())
	}
	return action{onInstance: true, checks: f["expect"] != nil, run: func(ctx context.Context, w *world, id string) error {
		t, err := w.waiter(ctx, id, node, "http", nth)
		if err != nil {
			return err
		}
		var differences error
		w.server = func(request *http.Request) (*http.Response, error) {
			if differences = cmp.Or(differences, compareRequest(f["expect"].JSON(), request)); cause != "" {
				return nil, errors.New(cause)
			}
			return &http.Response{StatusCode: status, Header: header.Clone(), Body: io.NopCloser(strings.NewReader(body.Text())), Request: request}, nil
		}
		if made, err := w.Call(ctx, t.Token); err != nil || !made {
			return cmp.Or(err, api.Errorf(api.Conflict, "the call at %s is not made: it is frozen", t.Node))
		}
		return differences
	}}
}

// compareRequest compares the headers that are listed, and the body as JSON unless text is expected.
func compareRequest(expected value.JSON, request *http.Request) error {
	content, err := io.ReadAll(cmp.Or(request.Body, io.ReadCloser(http.NoBody)))
	body, notJSON := value.Parse(string(content))
	if notJSON != nil || expected.At("body").Is("string") {
		body = value.Text(string(content))
	}
	var headers []value.Member
	for name := range expected.At("headers").Members {
		headers = append(headers, value.Member{Name: name, Value: value.Text(request.Header.Get(name))})
	}
	return cmp.Or(err, compare("http", expected, value.Object([]value.Member{
		{Name: "method", Value: value.Text(request.Method)}, {Name: "url", Value: value.Text(request.URL.String())},
		{Name: "headers", Value: value.Object(headers)}, {Name: "body", Value: body},
	})))
}
