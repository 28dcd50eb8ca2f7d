package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // so that a zone is known on a machine that has no zone files

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Trigger starts instances: on a schedule, or for a message that nothing waits for.
type Trigger struct {
	Cron *Use `json:"cron,omitempty"`
	// Overlaps starts an instance though the last that the schedule started has not ended.
	Overlaps bool `json:"overlaps,omitempty"`

	Message         string `json:"message,omitempty"`
	PayloadVariable string `json:"payload_variable,omitempty"`

	Variables []value.Member `json:"variables,omitempty"`
}

// Listener starts a token whenever a running instance hears a message.
type Listener struct {
	Message         string `json:"message"`
	To              string `json:"to"`
	Interrupt       bool   `json:"interrupt,omitempty"`
	PayloadVariable string `json:"payload_variable,omitempty"`
}

func (p *parser) trigger(written *document.Node) *Trigger {
	keys := []string{"message", "payload_variable", "variables"}
	isCron := written.Find("message").Key == nil
	if !isCron && written.Find("cron").Key != nil {
		written.Errorf(`a trigger has "cron" or "message", not both; write two triggers`)
		return new(Trigger)
	} else if isCron {
		keys = []string{"cron", "timezone", "overlap", "variables", "message"}
	}
	f := written.Fields(keys...)
	t := &Trigger{
		Message: shortText(f["message"]), PayloadVariable: variableName(f["payload_variable"]),
		Overlaps: f["overlap"].Choice("skip", "allow") == "allow", Variables: variablesOf(f["variables"]),
	}
	if isCron && written.Lacks("cron") {
		written.Errorf(`a trigger needs "cron" or "message"`)
	} else if f["cron"] != nil && written.Sound() {
		use := &Use{Kind: abi.KindDeadline, Name: "cron", Config: value.Object(pick(f, keys[:2]))}
		t.Cron, _ = p.check(use, f["cron"], written)
	}
	if slices.ContainsFunc(p.w.Triggers, func(other *Trigger) bool { return t.Message != "" && other.Message == t.Message }) {
		written.Errorf("another trigger has the message %q", t.Message)
	}
	for _, input := range p.w.Inputs {
		i := slices.IndexFunc(t.Variables, func(m value.Member) bool { return m.Name == input.Name })
		if i >= 0 && !input.fits(t.Variables[i].Value) {
			f["variables"].Nearest([]string{input.Name}).Errorf("the input %s %s", input.Name, input.misfit(t.Variables[i].Value))
		} else if i < 0 && input.Name != t.PayloadVariable && p.w.needs(input) {
			written.Errorf("the input %s is required, and the trigger does not give it", input.Name)
		}
	}
	return t
}

// needs reports whether whoever starts the workflow must give an input.
func (w *Workflow) needs(input Field) bool {
	return input.Required && input.Default == value.Unset &&
		!slices.ContainsFunc(w.Variables, func(m value.Member) bool { return m.Name == input.Name })
}

func (p *parser) listener(written *document.Node) Listener {
	f := written.Fields("message", "to", "interrupt", "payload_variable")
	l := Listener{
		Message: shortText(f["message"]), To: p.target(f["to"]),
		Interrupt: f["interrupt"].Bool(), PayloadVariable: variableName(f["payload_variable"]),
	}
	if written.Require("message", "to"); l.Message != "" && slices.ContainsFunc(p.w.OnMessage, func(other Listener) bool { return other.Message == l.Message }) {
		f["message"].Errorf("another entry of on_message has the message %q, and a message is heard once", l.Message)
	}
	return l
}

func variableName(written *document.Node) string {
	name := written.Text()
	if written != nil {
		report(written, CheckVariable(name))
	}
	return name
}

func variablesOf(written *document.Node) []value.Member {
	var members []value.Member
	for _, entry := range written.Entries() {
		report(entry.Key, CheckVariable(entry.Name))
		members = append(members, value.Member{Name: entry.Name, Value: entry.Value.JSON()})
	}
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}

func parseTimezone(written *document.Node) string {
	name := shortText(written)
	if _, err := time.LoadLocation(name); err != nil || name == "Local" {
		written.Errorf("unknown time zone %q; expected a name such as Europe/Berlin", name)
	}
	return name
}

// Forever is the retention that keeps instances.
const Forever = "forever"

// EndStates are the states that retention is set for.
var EndStates = []string{"completed", "canceled", "failed"}

// ParseKeep reads how long ended instances are kept. It is nil for Forever.
func ParseKeep(text string) (*duration.Duration, error) {
	if text == Forever {
		return nil, nil
	}
	d, err := duration.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%w; or write %s", err, Forever)
	} else if d.Negative() {
		return nil, fmt.Errorf("%s is negative", strings.TrimSpace(text))
	}
	return &d, nil
}

func parseRetention(written *document.Node) map[string]string {
	var retention map[string]string
	for state, keep := range written.Fields(EndStates...) {
		if retention == nil {
			retention = map[string]string{}
		}
		retention[state] = keep.Text()
		_, err := ParseKeep(retention[state])
		report(keep, err)
	}
	return retention
}
