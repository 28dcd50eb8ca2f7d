package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/braid-engine/braid/api"
)

// place is an instance whose incidents and waits are being explained.
type place struct {
	*api.Instance
	graph *graph
	// within follows a node's name, if the instance is not the one that is shown.
	within painted
}

// printNext gives the commands that move some instances on: their incidents first, and then their waits.
func (a *app) printNext(ctx context.Context, service api.Service, shown string, awaited []*api.Instance) error {
	places := make([]place, len(awaited))
	for i, instance := range awaited {
		g, err := a.graphOf(ctx, service, instance.Workflow, instance.Version)
		if err != nil {
			return err
		} else if places[i] = (place{Instance: instance, graph: g}); instance.ID != shown {
			places[i].within = sprint(" in %s", instance.Workflow)
		}
	}
	incidents, waits := 0, 0
	for _, p := range places {
		for _, incident := range p.Incidents {
			if incidents++; incidents <= mostShown {
				a.printIncident(&incident, p)
			}
		}
	}
	a.printMoreIncidents(incidents)
	for _, p := range places {
		if p.State == api.Suspended {
			if waits++; waits <= mostShown {
				a.printSuspension(p)
			}
			continue
		}
		thawed, err := firstThawed(ctx, service, p.Instance)
		if err != nil {
			return err
		}
		for _, t := range slices.Concat(p.Waiting, deadlines(p.Joining)) {
			if tokenNumber(t.Token) < thawed || awaitsChild(t) && len(t.Timers) == 0 {
				continue // no command moves it, but for those of its child, which follow
			} else if waits++; waits <= mostShown {
				a.printWait(&t, p)
			}
		}
	}
	if waits > mostShown && len(places) == 1 {
		a.out.line("")
		a.out.line("There are %d more waiting tokens; --json lists them all.", waits-mostShown)
	} else if waits > mostShown {
		a.out.line("")
		a.out.line("There are %d more waiting tokens; see: %s", waits-mostShown, a.commandLine("list", "--parent", places[0].ID))
	}
	if top := places[0]; top.State == api.Canceling {
		a.out.line("")
		a.out.line("It is cleaning up, and its other tokens are frozen. To call that off, or to cut it short:")
		a.out.line("  %s", a.nextCommand("resume", top.ID))
		a.out.line("  %s", a.nextCommand("cancel", top.ID, "--force"))
	}
	return nil
}

// firstThawed returns the number of the first token that is not frozen. While an
// instance is canceling that is the one that began its clean-up.
func firstThawed(ctx context.Context, service api.Service, instance *api.Instance) (number int, err error) {
	if instance.State != api.Canceling {
		return 0, nil
	}
	for record, err := range api.Records(ctx, service, api.HistoryRequest{Instance: instance.ID}) {
		if err != nil {
			return 0, err
		}
		for _, e := range record.Events {
			if e.Kind == "spawned" && e.For == "clean_up" {
				number = tokenNumber(e.Sent[0].Token)
			}
		}
	}
	return number, nil
}

func tokenNumber(token string) int {
	_, digits, _ := strings.Cut(token, ".t")
	number, _ := strconv.Atoi(digits) // the engine wrote it
	return number
}

func (a *app) printMoreIncidents(incidents int) {
	if incidents > mostShown {
		a.out.line("")
		a.out.line("There are %d more incidents; see: %s", incidents-mostShown, a.commandLine("incident", "list"))
	}
}

// deadlines returns one token for each join that has a deadline.
func deadlines(joining []api.Token) []api.Token {
	timed := slices.DeleteFunc(slices.Clone(joining), func(t api.Token) bool { return len(t.Timers) == 0 })
	return slices.CompactFunc(timed, func(x, y api.Token) bool { return x.Node == y.Node && x.Timers[0].At.Equal(y.Timers[0].At) })
}

func (a *app) printIncident(incident *api.Incident, p place) {
	a.out.line("")
	a.out.line("%s at %s%s:", a.out.paint(red, "Incident "+incident.Kind), incident.Node, p.within)
	a.out.text("  ", incident.Message)
	a.out.line("Next:")
	if incident.Kind == "no_route" {
		// A retry would meet the same outcome again.
		outcomes, _ := p.graph.outcomesAt(incident.Node)
		for _, outcome := range outcomes {
			a.out.line("  %s", a.nextCommand("incident", "complete", incident.ID, "--outcome", outcome))
		}
	}
	words, others := []string{"incident", "retry", incident.ID}, "complete, skip, cancel or fail"
	if incident.Kind == "join_stuck" {
		words[1], others = "skip", "retry, complete, cancel or fail"
	} else if grant := missingGrant(incident.Message); grant != "" && !slices.Contains(a.access.grants, grant) {
		words = append(words, "--allow-http", grant)
	}
	a.remark("or "+others, words...)
}

// remark prints a command with a comment that a shell passes over.
func (a *app) remark(comment string, words ...string) {
	a.out.line("  %s  %s", a.nextCommand(words...), a.out.paint(dim, "# "+comment))
}

func (a *app) printSuspension(p place) {
	a.out.line("")
	if len(p.Waiting) == 0 {
		a.out.line("Suspended%s. Next:", p.within)
	} else {
		nodes := offer(p.Waiting, func(t api.Token) string { return t.Node })
		names := make([]painted, len(nodes))
		for i, node := range nodes {
			names[i] = a.out.paint(yellow, node)
		}
		a.out.line("Suspended at %s%s. Next:", join(names, ", "), p.within)
	}
	a.out.line("  %s", a.nextCommand("resume", p.ID))
}

// printWait says what a token waits for, until when, and what moves it on.
func (a *app) printWait(t *api.Token, p place) {
	target := []string{p.ID, "--node", t.Node}
	if slices.ContainsFunc(slices.Concat(p.Waiting, deadlines(p.Joining)), func(other api.Token) bool { return other.Node == t.Node && other.Token != t.Token }) {
		target[1], target[2] = "--token", t.Token
	}
	a.out.line("")
	a.out.line("Waiting at %s%s%s. Next:", a.out.paint(yellow, t.Node), p.within, describeWait(t))
	switch t.For {
	case "signal":
		words := append([]string{"signal"}, target...)
		outcomes, takesNone := p.graph.answersAt(t.Node)
		if takesNone || len(outcomes) == 0 {
			a.out.line("  %s", a.nextCommand(words...))
		}
		for _, outcome := range outcomes {
			a.out.line("  %s", a.nextCommand(append(words, "--outcome", outcome)...))
		}
	case "message":
		words := []string{"message", t.Name}
		if t.Key != "" {
			words = append(words, "--key", t.Key)
		}
		a.out.line("  %s", a.nextCommand(words...))
	case "job":
		a.remark("with --var NAME=VALUE; or fail", "job", "complete", t.Token)
		outcomes, _ := p.graph.answersAt(t.Node)
		for _, outcome := range outcomes {
			a.out.line("  %s", a.nextCommand("job", "fail", t.Token, "--business", "--code", outcome))
		}
	case "http":
		a.out.line("  %s", a.nextCommand("work", "--once"))
	}
	fire := append([]string{"timer", "fire"}, target...)
	if !t.Until.IsZero() || t.For == "" {
		a.remark("goes on when the time has come", "work")
		a.remark("goes on now", fire...)
	}
	for _, timer := range t.Timers {
		if timer.Index >= 0 {
			a.remark("due "+when(timer.At), append(fire, "--index", strconv.Itoa(timer.Index))...)
		}
	}
}

func describeWait(t *api.Token) painted {
	var text painted
	switch t.For {
	case "message":
		if text = sprint(" for the message %s", t.Name); t.Key != "" {
			text += sprint(" with the key %s", t.Key)
		}
	case "job":
		text = sprint(" for a worker of %s", t.Name)
	case "http":
		text = " for an HTTP call"
	case "child":
		text = sprint(" for the child %s", t.Name)
	case "retry":
		text = " to try again,"
	case "":
		return sprint(" for other branches, until %s", when(t.Timers[0].At))
	}
	if !t.Until.IsZero() {
		text += sprint(" until %s", when(t.Until))
	}
	return text
}

// when writes a time with how far off it is.
func when(at time.Time) string {
	if left := time.Until(at); left > 0 {
		return fmt.Sprintf("%s (in %s)", moment(at), roughly(left))
	}
	return moment(at) + " (overdue)"
}

// roughly writes a duration in its largest unit that gives at least two.
func roughly(d time.Duration) string {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{24 * time.Hour, "days"}, {time.Hour, "hours"}, {time.Minute, "minutes"}, {time.Second, "seconds"}} {
		if d+unit.size/100 >= 2*unit.size {
			return fmt.Sprintf("%d %s", d.Round(unit.size)/unit.size, unit.name)
		}
	}
	return d.Round(10 * time.Millisecond).String()
}
