package cli

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/value"
)

// describe returns what an event did, and the reason that it gives. Either may be empty.
func (t *trace) describe(e *api.Event) (what, why painted) {
	message := plain(value.Shorten(e.Message, 200))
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
		return t.out.paint(yellow, describePark(e)), ""
	case "signaled":
		return plain(describeWaking(e)), ""
	case "late":
		return sprint("%s too late", describeWaking(e)), ""
	case "entered", "finished":
		if e.Message != "" {
			return t.out.paint(red, e.Outcome), message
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
	case "deferred":
		if e.At.IsZero() {
			return t.out.paint(red, "failed") + ", to be tried again", message
		}
		return sprint("%s, to be tried again at %s", t.out.paint(red, "failed"), moment(e.At)), message
	case "rang":
		if e.Index == nil {
			return "its deadline passed", ""
		}
		return sprint("timer %d fired", *e.Index), ""
	case "emitted":
		return join([]painted{"notified", plain(e.Tag)}, " "), message
	case "spawned":
		return describeSpawn(e), ""
	case "changed":
		return sprint("the instance is %s", e.State), message
	case "launched":
		return sprint("launched %s %s", e.Message, e.Child), ""
	case "undone":
		return "undone", ""
	case "looped":
		var items []api.JSON
		_ = e.Value.Decode(&items) // the engine has checked that it is a list
		return sprint("for each of %s", count(len(items), "item", "items")), ""
	case "item_done":
		if e.Message != "" {
			return t.out.paint(red, "failed"), message
		}
		if e.Token != t.token {
			return "done", "" // any other row of an item says enough
		}
	}
	return "", ""
}

func describePark(e *api.Event) string {
	detail := value.JSON(e.Detail)
	switch e.For {
	case "signal":
		return "waiting"
	case "message":
		return "waiting for the message " + detail.At("name").Text()
	case "job":
		return "waiting for a worker of " + detail.At("topic").Text()
	case "http":
		return "calling " + value.Shorten(strings.TrimSpace(detail.At("method").Text()+" "+urlOf(detail.At("url"))), 100)
	case "time":
		return "sleeping until " + moment(e.At)
	}
	return "" // the event that made the child, or the inner token, says it
}

// urlOf puts a URL together from its parts, in which a secret is only named.
func urlOf(url value.JSON) string {
	var parts abi.Text
	_ = api.JSON(url).Decode(&parts) // the engine has checked it
	var text strings.Builder
	for _, part := range parts {
		if text.WriteString(part.Text); part.Secret != "" {
			text.WriteString("{{ secret." + part.Secret + " }}")
		}
	}
	return text.String()
}

func describeWaking(e *api.Event) string {
	var text string
	switch e.For {
	case "signal":
		text = "signaled"
	case "message":
		text = "got the message"
	case "job":
		if text = "the worker answered"; e.Code != "" && e.Outcome == "" {
			return "the worker gave the error " + e.Code
		}
	case "child":
		if text = "the child ended"; e.Outcome == "failed" {
			return "the child failed"
		} else if e.Outcome == "canceled" {
			return "the child was canceled"
		}
	case "time":
		return "woke"
	case "http":
		if code := value.JSON(e.Payload).At("status"); code != value.Unset {
			return "got " + string(code)
		}
		return "got no response"
	default:
		return strings.TrimSuffix("outcome "+e.Outcome, "outcome ")
	}
	if e.Outcome != "" && e.For != "signal" {
		text += " with"
	}
	return strings.TrimSpace(text + " " + e.Outcome)
}

func describeSpawn(e *api.Event) painted {
	switch e.For {
	case "clean_up":
		return "clean-up begins"
	case "undo":
		return "undoing"
	case "embedded":
		return "" // its steps follow, under their paths
	}
	return "spawned"
}

// moment writes a time for people, without the date if that is today's.
func moment(at time.Time) string {
	if at = at.Local(); at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Format(time.TimeOnly)
	}
	return at.Format(time.DateTime)
}

func count(n int, one, many string) painted {
	if n == 1 {
		return sprint("1 %s", one)
	}
	return sprint("%d %s", n, many)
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
		flows := slices.DeleteFunc(slices.Clone(t.graph.node(e.Node).Flows), func(f api.Flow) bool { return f.To != path.Base(e.Branch) || f.When == "" })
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
