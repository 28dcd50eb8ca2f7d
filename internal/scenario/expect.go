package scenario

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// inspection is one expect step looking at one instance.
type inspection struct {
	*world
	instance    *api.Instance
	differences []string
}

func (i *inspection) differs(key string, expected, found any) {
	i.differences = append(i.differences, fmt.Sprintf("%s: expected %v, found %v", key, expected, found))
}

// expectation reads one key of an expect step, and returns its check.
type expectation func(key string, written *document.Node) check

type check func(context.Context, *inspection) error

var expectations = map[string]expectation{
	"state":           text(func(in *api.Instance) string { return string(in.State) }),
	"label":           text(func(in *api.Instance) string { return in.Label }),
	"status":          text(func(in *api.Instance) string { return in.Status }),
	"version":         text(func(in *api.Instance) string { return strconv.Itoa(in.Version) }),
	"initiator":       text(func(in *api.Instance) string { return in.Initiator }),
	"correlation_key": text(func(in *api.Instance) string { return in.CorrelationKey }),
	"outcome": text(func(in *api.Instance) string {
		if in.Outcome == nil {
			return ""
		}
		return *in.Outcome
	}),
	"waiting":       tokens(func(in *api.Instance) []api.Token { return in.Waiting }),
	"joining":       tokens(func(in *api.Instance) []api.Token { return in.Joining }),
	"variables":     expectVariables,
	"unset":         expectUnset,
	"incidents":     expectIncidents,
	"visits":        perNode("entered"),
	"children":      perNode("launched"),
	"notifications": perNode("emitted"),
	"statuses":      expectStatuses,
	"emitted":       expectEmitted,
	"instances":     expectInstances,
}

func expectStep(written *document.Node, _ *parsing) action {
	written.Fields(slices.Sorted(maps.Keys(expectations))...)
	var checks []check
	for _, entry := range written.Entries() {
		if read := expectations[entry.Name]; read != nil {
			checks = append(checks, read(entry.Name, entry.Value))
		}
	}
	if len(written.Entries()) == 0 {
		written.Errorf("this expects nothing")
	}
	onInstance := len(written.Entries()) != 1 || written.Find("instances").Key == nil
	return action{onInstance: onInstance, checks: true, run: func(ctx context.Context, w *world, id string) (err error) {
		i := inspection{world: w}
		// Counting instances needs none, and the one that was started last may have been deleted.
		if onInstance {
			if i.instance, err = w.Instance(ctx, id); err != nil {
				return err
			}
		}
		for _, check := range checks {
			if err := check(ctx, &i); err != nil {
				return err
			}
		}
		if len(i.differences) == 0 {
			return nil
		} else if onInstance && written.Find("incidents").Key == nil && len(i.instance.Incidents) > 0 {
			i.differences = append(i.differences, listIncidents("the instance has the incidents", i.instance.Incidents))
		}
		return &Failure{Differences: i.differences}
	}}
}

// text expects a field to be some text, or with null to have none.
func text(field func(*api.Instance) string) expectation {
	return func(key string, written *document.Node) check {
		expected := ""
		if written.Scalar != value.Null {
			expected = written.Text()
		}
		show := func(text string) string {
			if text == "" {
				return "none"
			}
			return strconv.Quote(text)
		}
		return func(_ context.Context, i *inspection) error {
			if found := field(i.instance); found != expected {
				i.differs(key, show(expected), show(found))
			}
			return nil
		}
	}
}

func tokens(field func(*api.Instance) []api.Token) expectation {
	return func(key string, written *document.Node) check {
		expected := texts(written)
		slices.Sort(expected)
		return func(_ context.Context, i *inspection) error {
			if found := nodesOf(field(i.instance)); !slices.Equal(found, expected) {
				i.differs(key, expected, found)
			}
			return nil
		}
	}
}

func expectVariables(key string, written *document.Node) check {
	entries := notEmpty(written, written.Entries())
	return func(_ context.Context, i *inspection) error {
		for _, entry := range entries {
			expected, found := entry.Value.JSON(), value.JSON(i.instance.Variables[entry.Name])
			if found == value.Unset {
				i.differs(key+"."+entry.Name, expected.Brief(), "it unset")
			} else if !value.Equal(expected, found) {
				i.differs(key+"."+entry.Name, value.Shorten(string(expected), 2000), value.Shorten(string(found), 2000))
			}
		}
		return nil
	}
}

func expectUnset(key string, written *document.Node) check {
	names := notEmpty(written, texts(written))
	return func(_ context.Context, i *inspection) error {
		for _, name := range names {
			path := abi.ParsePath(strings.TrimPrefix(name, abi.TierInstance+"."))
			if found := value.JSON(i.instance.Variables[path[0]]).At(path[1:]...); found != value.Unset {
				i.differs(key+"."+name, "it unset", found.Brief())
			}
		}
		return nil
	}
}

// perNode expects a count of one kind of event for each node that is listed. A node that the workflow
// lacks is a difference, or else a misspelled one would always count 0.
func perNode(kind string) expectation {
	return func(key string, written *document.Node) check {
		entries, expected := notEmpty(written, written.Entries()), map[string]int{}
		for _, entry := range entries {
			expected[entry.Name] = entry.Value.Count()
		}
		return func(ctx context.Context, i *inspection) error {
			events, err := i.events(ctx, i.instance.ID, kind)
			if err != nil {
				return err
			}
			found := map[string]int{}
			for _, event := range events {
				found[event.Node]++
			}
			for _, entry := range entries {
				node := entry.Name
				if exists, others, err := i.hasNode(ctx, i.instance.Workflow, i.instance.Version, node); err != nil {
					return err
				} else if !exists {
					i.differences = append(i.differences, fmt.Sprintf("%s: there is no node %q%s", key, node, document.Suggest(path.Base(node), others)))
				} else if found[node] != expected[node] {
					i.differs(key+"."+node, expected[node], found[node])
				}
			}
			return nil
		}
	}
}

func expectIncidents(key string, written *document.Node) check {
	var patterns []api.Incident
	for _, item := range written.Each() {
		if item.Scalar == value.Null {
			item.Errorf("expected a list of incidents, found nothing; write [] for none")
		}
		f := item.Fields("node", "kind", "message")
		patterns = append(patterns, api.Incident{Node: f["node"].Text(), Kind: f["kind"].Text(), Message: f["message"].Text()})
	}
	return func(_ context.Context, i *inspection) error {
		if !matchAll(patterns, i.instance.Incidents) {
			i.differs(key, written.JSON(), cmp.Or(listIncidents("these", i.instance.Incidents), "none"))
		}
		return nil
	}
}

// matchAll reports whether each pattern can have an incident of its own, with none left over.
func matchAll(patterns, incidents []api.Incident) bool {
	if len(patterns) != len(incidents) {
		return false
	}
	owner := map[int]*api.Incident{}
	var place func(p *api.Incident, tried map[int]bool) bool
	place = func(p *api.Incident, tried map[int]bool) bool {
		for n, i := range incidents {
			if tried[n] || p.Node != "" && p.Node != i.Node || p.Kind != "" && p.Kind != i.Kind || !strings.Contains(i.Message, p.Message) {
				continue
			}
			if tried[n] = true; owner[n] == nil || place(owner[n], tried) {
				owner[n] = p
				return true
			}
		}
		return false
	}
	return !slices.ContainsFunc(patterns, func(p api.Incident) bool { return !place(&p, map[int]bool{}) })
}

func listIncidents(introduction string, incidents []api.Incident) string {
	if len(incidents) == 0 {
		return ""
	}
	lines := []string{introduction + ":"}
	for _, i := range incidents[:min(len(incidents), 10)] {
		lines = append(lines, fmt.Sprintf("  %s at %s: %s", i.Kind, i.Node, i.Message))
	}
	return strings.Join(lines, "\n")
}

func nodesOf(tokens []api.Token) []string {
	nodes := make([]string, len(tokens))
	for i, t := range tokens {
		nodes[i] = t.Node
	}
	slices.Sort(nodes)
	return nodes
}

func texts(written *document.Node) []string {
	var list []string
	for _, item := range written.Each() {
		list = append(list, item.Text())
	}
	return list
}

func notEmpty[T any](written *document.Node, items []T) []T {
	if len(items) == 0 {
		written.Errorf("this is empty, so it checks nothing")
	}
	return items
}
