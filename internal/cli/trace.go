package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

// A long trace shows this many of its first steps, and of its last.
const (
	traceHead = 40
	traceTail = 20
)

// trace sums a run up in one row for each step.
type trace struct {
	out        *printer
	definition *api.Definition

	rows    [][]painted
	skipped int

	// The row that is being written.
	token, node, outcome string
	what, why            []painted
	onward               painted
}

func (a *app) printTrace(ctx context.Context, service api.Service, request api.HistoryRequest, definition *api.Definition) error {
	t := trace{out: a.out, definition: definition}
	for record, err := range api.Records(ctx, service, request) {
		if err != nil {
			return err
		}
		for i := range record.Events {
			t.add(&record.Events[i])
		}
		t.endRow()
	}
	if t.skipped > 0 {
		more := sprint("%d more steps; see: %s", t.skipped, a.commandLine("history", request.Instance))
		t.rows = slices.Insert(t.rows, traceHead, []painted{"…", more})
	}
	a.out.table("  ", t.rows)
	return nil
}

func (t *trace) add(e *api.Event) {
	what, why := t.describe(e)
	if what == "" && why == "" {
		return
	}
	if e.Node != t.node || e.Token != "" && t.token != "" && e.Token != t.token {
		t.endRow()
	}
	t.token, t.node = e.Token, e.Node
	if e.Kind == "signaled" {
		t.outcome = e.Outcome
	}
	if e.Kind == "left" {
		t.onward = what
	} else if what != "" {
		t.what = append(t.what, what)
	}
	if why != "" {
		t.why = append(t.why, why)
	}
	if e.Kind == "left" || e.Kind == "ended" {
		t.endRow()
	}
}

func (t *trace) endRow() {
	if len(t.what)+len(t.why)+len(t.onward) == 0 {
		return
	}
	text := join([]painted{join(t.what, ", "), t.onward}, " ")
	if len(t.why) > 0 {
		text = join([]painted{text, t.out.paint(dim, "("+string(join(t.why, "; "))+")")}, "  ")
	}
	if t.rows = append(t.rows, []painted{plain(t.node), text}); len(t.rows) > traceHead+traceTail {
		t.rows = slices.Delete(t.rows, traceHead, traceHead+1)
		t.skipped++
	}
	t.token, t.node, t.outcome, t.what, t.why, t.onward = "", "", "", nil, nil, ""
}

// join puts the parts that are not empty together, and not too many of them.
func join(parts []painted, separator string) painted {
	const most = 12
	var texts []string
	for _, part := range parts {
		if part != "" {
			texts = append(texts, string(part))
		}
	}
	if len(texts) > most {
		texts = append(texts[:most-2:most-2], "…", texts[len(texts)-1])
	}
	return painted(strings.Join(texts, separator))
}

// describe returns what an event did, or else the reason that it gives.
func (t *trace) describe(e *api.Event) (what, why painted) {
	switch e.Kind {
	case "set":
		if e.Node != "" && e.Variable != "error" {
			return describeWrite(e, 60), ""
		}
	case "decided":
		return "", t.reason(e)
	case "arrived":
		return "arrived", ""
	case "fired":
		if slices.Equal(t.what, []painted{"arrived"}) && len(t.why) == 0 {
			t.what = nil // the flows that it takes say enough
		}
		t.token = ""
	case "absorbed":
		return "absorbed", ""
	case "parked":
		return t.out.paint(yellow, "waiting"), ""
	case "signaled":
		return plain(strings.TrimSpace("signaled " + e.Outcome)), ""
	case "entered", "finished":
		if e.Message != "" {
			return t.out.paint(red, e.Outcome), plain(value.Shorten(e.Message, 200))
		} else if e.Outcome != "" && (e.Outcome != t.outcome || e.Node != t.node) {
			return sprint("outcome %s", e.Outcome), ""
		}
	case "left":
		return "→ " + sentTo(e), ""
	case "ended":
		return t.out.paint(green, strings.TrimSuffix("end: "+e.Outcome, ": ")), ""
	case "canceled":
		return "canceled", plain(e.Message)
	case "raised":
		return t.out.paint(red, strings.TrimSpace("incident "+e.IncidentKind)), ""
	case "resolved":
		if e.Action == "" {
			return "incident closed", ""
		}
		return sprint("resolved by %s", e.Action), ""
	}
	return "", ""
}

// reason explains a decision: every condition's, and any other that gives a why.
func (t *trace) reason(e *api.Event) painted {
	answer := value.JSON(e.Answer)
	why := value.Shorten(answer.At("why").Text(), 200)
	if e.PluginKind != "condition" || answer.At("live") == value.Unset {
		return plain(why)
	}
	// A built-in condition is shown as it was written, if it is the flow's own and not one within it.
	subject := e.Plugin
	if name, _, _ := strings.Cut(e.Plugin, "@"); !strings.Contains(name, ".") {
		flows := slices.DeleteFunc(slices.Clone(nodeOf(t.definition, e.Node).Flows), func(f api.Flow) bool { return f.To != e.Branch || f.When == "" })
		if len(flows) != 1 || e.Nested {
			return plain(why)
		}
		subject = flows[0].When
	}
	if why != "" {
		why = ": " + why
	}
	return sprint("%s is %s%s", subject, answer.At("live"), why)
}

func describeWrite(e *api.Event, size int) painted {
	name := e.Variable
	if e.Scope == "token" {
		name = "token." + name
	}
	if e.Value == "" {
		return sprint("unset %s", name)
	}
	return sprint("%s = %s", name, value.Shorten(string(e.Value), size))
}

func sentTo(e *api.Event) painted {
	nodes := make([]painted, len(e.Sent))
	for i, sent := range e.Sent {
		nodes[i] = plain(sent.Node)
	}
	return join(nodes, ", ")
}
