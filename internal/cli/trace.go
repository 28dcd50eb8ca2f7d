package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/api"
)

// A long trace shows this many of its first steps, and of its last.
const (
	traceHead = 40
	traceTail = 20
)

// trace sums a run up in one row for each step.
type trace struct {
	out   *printer
	graph *graph

	rows    [][]painted
	skipped int
	// statuses are those that the instance has shown, and items the indexes of the open items' tokens.
	statuses []status
	items    map[string]int

	// The row that is being written.
	token, node, outcome string
	what, why            []painted
	name, onward         painted
}

type status struct {
	name string
	at   time.Time
}

// printTrace prints the run in the records that the request picks, and returns the statuses in them.
func (a *app) printTrace(ctx context.Context, service api.Service, request api.HistoryRequest, g *graph) ([]status, error) {
	t := trace{out: a.out, graph: g, items: map[string]int{}}
	for record, err := range api.Records(ctx, service, request) {
		if err != nil {
			return nil, err
		}
		for i := range record.Events {
			if e := &record.Events[i]; e.Kind == "status" {
				t.statuses = append(t.statuses, status{e.Status, record.At})
			} else {
				t.add(e)
			}
		}
		t.endRow()
	}
	if t.skipped > 0 {
		more := sprint("%d more steps; see: %s", t.skipped, a.commandLine("history", request.Instance))
		t.rows = slices.Insert(t.rows, traceHead, []painted{"…", more})
	}
	a.out.table("  ", t.rows)
	return t.statuses, nil
}

func (t *trace) add(e *api.Event) {
	switch e.Kind {
	case "item":
		t.items[e.Sent[0].Token] = *e.Index
	case "item_done":
		defer delete(t.items, e.Token)
	}
	what, why := t.describe(e)
	if what == "" && why == "" {
		return
	}
	if e.Node != t.node || e.Token != "" && t.token != "" && e.Token != t.token {
		t.endRow()
	}
	t.token, t.node = e.Token, e.Node
	if t.name = plain(cmp.Or(e.Node, "·")); e.Token != "" {
		if index, isItem := t.items[e.Token]; isItem {
			t.name = sprint("%s[%d]", e.Node, index)
		}
	}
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
	if slices.Contains([]string{"left", "ended", "deferred", "changed", "undone"}, e.Kind) {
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
	if t.rows = append(t.rows, []painted{t.name, text}); len(t.rows) > traceHead+traceTail {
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
