package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// Timer acts on a token that has waited at its node for too long.
type Timer struct {
	Deadline *Use `json:"deadline"`
	Action   *Use `json:"action"`
	// Firings is how often it fires in all, or 0 for as long as the token waits.
	Firings int `json:"firings,omitempty"`
	// PerItem puts it on each item of a for_each, and not on the whole.
	PerItem bool `json:"per_item,omitempty"`
}

// Retry says how often, and how soon, a failed step is tried again.
type Retry struct {
	MaxAttempts int `json:"max_attempts"`
	// Backoff is nil if the workflow leaves it to the kind of step.
	Backoff    *duration.Duration `json:"backoff,omitempty"`
	Multiplier float64            `json:"multiplier,omitempty"`
	MaxBackoff *duration.Duration `json:"max_backoff,omitempty"`
}

// DefaultAttempts is how often a step is tried that is worth trying again.
const DefaultAttempts = 3

// Next returns when to try again after a number of tries that failed, the last of them now.
func (r *Retry) Next(now time.Time, failed int, outside bool) time.Time {
	const longest = 100 * 365 * 24 * time.Hour
	first, multiplier, most := time.Duration(0), 1.0, longest
	switch {
	case r != nil && r.Backoff != nil:
		first = r.Backoff.After(now).Sub(now)
	case outside: // what failed in the world needs time to mend
		first, multiplier, most = time.Second, 2, time.Hour
	}
	if r != nil && r.Multiplier != 0 {
		multiplier = r.Multiplier
	}
	if r != nil && r.MaxBackoff != nil {
		most = r.MaxBackoff.After(now).Sub(now)
	}
	if first == 0 {
		return now
	}
	return now.Add(time.Duration(min(float64(first)*math.Pow(multiplier, float64(failed-1)), float64(most))))
}

var deadlineKeys = []string{"after", "anchor", "until", "offset", "deadline"}

// ReadDeadline reads a deadline as a timer writes it: after with anchor, until
// with offset, or deadline with a plugin.
func ReadDeadline(written value.JSON) (*Use, error) {
	given := map[string]value.JSON{}
	for key, v := range written.Members {
		if given[key] = v; !slices.Contains(deadlineKeys, key) {
			return nil, fmt.Errorf("unknown key %q%s", key, document.SuggestOrList(key, deadlineKeys))
		}
	}
	short := func(plugin, key, as, option string) (*Use, error) {
		config := []value.Member{{Name: as, Value: given[key]}}
		if given[option] != value.Unset {
			config = append(config, value.Member{Name: option, Value: given[option]})
		}
		if len(given) > len(config) {
			return nil, fmt.Errorf("%s goes with %s alone", key, option)
		}
		return &Use{Kind: abi.KindDeadline, Name: plugin, Config: value.Object(config)}, nil
	}
	switch {
	case given["after"] != value.Unset:
		return short("relative", "after", "duration", "anchor")
	case given["until"] != value.Unset:
		return short("absolute", "until", "until", "offset")
	case given["deadline"] == value.Unset:
		return nil, errors.New("a deadline needs after, until or deadline")
	case len(given) > 1:
		return nil, errors.New("with deadline, the plugin's keys go inside it: {type: NAME, ...its config}")
	}
	return ReadUse(abi.KindDeadline, given["deadline"], nil)
}

// actionKeys may be written beside a timer's action, in place of inside it.
var actionKeys = []string{"outcome", "tag", "message", "to", "detach"}

// timer reads a timer, and returns the outcomes with which its action can end the step.
func (p *parser) timer(written *document.Node, node *Node) (*Timer, []string) {
	f := written.Fields(slices.Concat(deadlineKeys, []string{"action", "repeat", "per_item"}, actionKeys)...)
	timer := &Timer{Firings: 1, PerItem: f["per_item"].Bool()}
	if timer.PerItem && node.ForEach == nil {
		f["per_item"].Errorf("per_item needs a for_each")
	}
	if repeat := f["repeat"]; repeat != nil && repeat.Scalar == value.True {
		timer.Firings = 0
	} else if repeat != nil && repeat.Scalar != value.False {
		timer.Firings = positiveOr(repeat, "true, or ")
	}
	if !written.IsMap() || !written.Sound() {
		return timer, nil
	}

	timer.Deadline = p.deadline(written, f)

	at := cmp.Or(f["action"], written)
	action, err := ReadUse(abi.KindTimeoutAction, cmp.Or(f["action"].JSON(), `"interrupt"`), nil)
	if err != nil {
		at.Errorf("%v", err)
		return timer, nil
	}
	if beside := pick(f, actionKeys); len(beside) > 0 && f["action"].IsMap() {
		f[beside[0].Name].Errorf("the action is a map, so %s goes inside it", beside[0].Name)
	} else if len(beside) > 0 {
		action.Config = value.Object(beside)
	}
	configAt := written
	if f["action"].IsMap() {
		configAt = at
	}
	var setup *abi.Setup
	if timer.Action, setup = p.check(action, at.Nearest([]string{"type"}), configAt); setup == nil {
		return timer, nil
	}
	for _, target := range setup.Targets {
		p.checkNode(target, configAt.Nearest([]string{"to"}))
	}
	for _, outcome := range setup.Outcomes {
		if !timer.PerItem && !node.takes(outcome) {
			written.Errorf("the timer ends the step with the outcome %q, and no flow takes it; add one: {to: NODE, outcome: %s}", outcome, outcome)
		}
	}
	return timer, setup.Outcomes
}

// deadline reads the deadline among a timer's fields.
func (p *parser) deadline(written *document.Node, f map[string]*document.Node) *Use {
	at := cmp.Or(f["deadline"], f["after"], f["until"])
	use, err := ReadDeadline(value.Object(pick(f, deadlineKeys)))
	switch {
	case at == nil && slices.ContainsFunc(deadlineKeys, func(key string) bool { return f[key] == nil && !written.Lacks(key) }):
		// The key is misspelled, and that has been reported.
	case err != nil:
		written.Errorf("%v", err)
	case f["deadline"] != nil:
		use, _ = p.check(use, at.Nearest([]string{"type"}), at)
	default:
		use, _ = p.checkWith(use, at, func(fault ConfigFault) {
			cmp.Or(f[cmp.Or(fault.Path...)], at).Errorf("%s", fault.Message)
		})
	}
	return use
}

// takes reports whether the node has no flows, or one that may take an outcome.
func (n *Node) takes(outcome string) bool {
	return len(n.Flows) == 0 || slices.ContainsFunc(n.Flows, func(f *Flow) bool {
		return slices.Contains(f.Outcomes, outcome) || len(f.Outcomes) == 0 && !abi.AlwaysStrict(outcome)
	})
}

func parseRetry(written *document.Node) *Retry {
	if written == nil {
		return nil
	}
	f := written.Fields("max_attempts", "backoff", "multiplier", "max_backoff")
	retry := &Retry{MaxAttempts: DefaultAttempts, Backoff: span(f["backoff"]), MaxBackoff: span(f["max_backoff"])}
	if f["max_attempts"] != nil {
		retry.MaxAttempts = positive(f["max_attempts"])
	}
	if m := f["multiplier"]; m != nil {
		if _, err := fmt.Sscan(string(m.Scalar), &retry.Multiplier); err != nil || retry.Multiplier < 1 {
			m.Errorf("expected a number, 1 or more")
		}
	}
	return retry
}

// span reads a duration that is not negative. It is nil for a key that was left out.
func span(written *document.Node) *duration.Duration {
	if written == nil {
		return nil
	}
	d, err := duration.Parse(written.Text())
	if report(written, err); d.Negative() {
		written.Errorf("the duration cannot be negative")
	}
	return &d
}

func positive(written *document.Node) int { return positiveOr(written, "") }

// positiveOr reads a whole number, 1 or more. Its complaint begins with what else the key may be.
func positiveOr(written *document.Node, alternative string) int {
	if written == nil {
		return 0
	}
	count, err := strconv.ParseInt(string(written.Scalar), 10, 32)
	if err != nil || count < 1 {
		written.Errorf("expected %sa whole number, 1 or more", alternative)
		return 0
	}
	return int(count)
}

// pick returns those of some keys that are given.
func pick(fields map[string]*document.Node, keys []string) []value.Member {
	var members []value.Member
	for _, key := range keys {
		if fields[key] != nil {
			members = append(members, value.Member{Name: key, Value: fields[key].JSON()})
		}
	}
	return members
}
