package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// author writes one workflow of a family, in which each may call those before it.
type author struct {
	dice
	head    object
	nodes   map[string]object
	callees []callee
}

type callee struct {
	name       string
	embeddable bool
}

// generateFamily returns a file of three workflows. The last is the one to start.
func generateFamily(d dice) string {
	var documents []string
	var callees []callee
	for _, name := range []string{"leaf", "middle", "top"} {
		a := &author{dice: d, head: object{"workflow": name, "variables": object{"n": 0}}, nodes: map[string]object{}, callees: callees}
		documents = append(documents, a.write(len(callees)))
		callees = append(callees, callee{name, a.head["on_cancel"] == nil && a.head["on_message"] == nil})
	}
	return strings.Join(documents, "---\n")
}

func (a *author) write(level int) string {
	next := a.end()
	for range 1 + a.IntN(1+level) {
		if a.oneIn(3) {
			next = a.fork(next, 1)
		} else {
			next = a.step(next, 2)
		}
	}
	a.nodes["start"] = object{"type": "start", "next": next}
	if a.oneIn(3) {
		a.head["on_cancel"] = a.aside(1)
	}
	if a.oneIn(4) {
		a.head["on_message"] = []object{{"message": "news", "to": a.aside(1), "interrupt": a.oneIn(2), "payload_variable": "mark"}}
	}
	if a.oneIn(4) {
		a.head["on_failure"] = "fail"
	}
	return lines("", a.head) + "nodes:\n" + lines("  ", a.nodes)
}

func lines[V any](indent string, members map[string]V) string {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(members)) {
		written, _ := json.Marshal(members[key]) // it holds only text, numbers, lists and maps
		fmt.Fprintf(&text, "%s%s: %s\n", indent, key, written)
	}
	return text.String()
}

func (a *author) add(n object) string {
	id := fmt.Sprint("n", len(a.nodes))
	a.nodes[id] = n
	return id
}

func (a *author) end() string {
	return a.add(object{"type": "end", "config": pick(a.dice, object{}, object{}, object{}, object{}, object{"terminate": true}, object{"fail": true})})
}

// aside adds nodes that no flow leads to, and returns the first. They have asides of their own to a depth.
func (a *author) aside(depth int) string {
	if a.oneIn(2) {
		return a.step("", depth)
	}
	return a.step(a.end(), depth)
}

// fork adds a split, its branches and their join, which may lead back to the split. Forks nest to a depth.
func (a *author) fork(next string, depth int) string {
	split, flows := a.add(object{}), []object{{"to": next}}
	if a.oneIn(3) {
		flows = append(flows, object{"to": split, "outcome": "failed"})
	}
	plugin := a.join()
	if outcome := map[any]string{"timeout": "partial", "quorum": "no_quorum"}[plugin["type"]]; outcome != "" && a.oneIn(2) {
		flows = append(flows, object{"to": pick(a.dice, next, split), "outcome": outcome})
	}
	join := a.add(object{"join": plugin, "next": flows})
	var branches []string
	for range 2 + a.IntN(2) {
		switch {
		case depth > 0 && a.oneIn(8):
			branches = append(branches, a.fork(join, depth-1))
		case a.oneIn(10):
			branches = append(branches, a.aside(1))
		default:
			branches = append(branches, a.step(join, 1))
		}
	}
	a.nodes[split]["next"] = branches
	return split
}

func (a *author) join() object {
	remaining := pick(a.dice, "cancel", "ignore")
	return pick(a.dice,
		object{"type": "matching"}, object{"type": "wait_all"},
		object{"type": "threshold", "count": 1 + a.IntN(3), "remaining": remaining},
		object{"type": "quorum", "need": "majority", "condition": pick(a.dice, "(mark ?? 0) != 1", "mark != 0"), "remaining": remaining},
		object{"type": "timeout", "after": a.seconds(), "remaining": remaining},
	)
}

func (a *author) seconds() int { return pick(a.dice, 10, 20, 20, 60) }

// step adds a node with a task, and whatever else a node can have. With no next it ends its branch.
func (a *author) step(next string, depth int) string {
	n := a.task()
	id, flows := a.add(n), []object{{"to": next}}
	if a.oneIn(4) {
		n["for_each"] = a.forEach()
	}
	if a.oneIn(4) {
		n["retry"] = pick(a.dice, object{"max_attempts": 2}, object{"max_attempts": 3, "backoff": 10, "multiplier": 2})
	}
	if depth > 0 && a.oneIn(3) {
		n["compensate"] = a.aside(depth - 1)
	}
	if a.oneIn(6) {
		n["status"] = id
	}
	var timers []object
	for range pick(a.dice, 0, 0, 1, 1, 2) {
		timers = append(timers, a.timer(depth, n["for_each"] != nil))
	}
	if timers != nil {
		n["timers"], flows = timers, append(flows, object{"to": pick(a.dice, next, next, id), "outcome": "timeout"})
	}
	if a.oneIn(3) {
		flows = append(flows, object{"to": pick(a.dice, next, next, id), "outcome": "failed"})
	}
	if n["type"] == "subprocess" && a.oneIn(3) {
		flows = append(flows, pick(a.dice, object{"to": next, "outcome": "canceled"}, object{"to": next, "when": "n > 0"}))
	}
	if next != "" {
		n["next"] = flows
	}
	return id
}

func (a *author) task() object {
	if len(a.callees) > 0 && a.IntN(5) < 2 {
		return object{"type": "subprocess", "config": a.call()}
	}
	return pick(a.dice,
		object{"type": "wait", "config": object{"payload_variable": "mark"}},
		object{"type": "wait", "config": object{"payload_variable": "mark", "message": "reply", "key": "k"}},
		object{"type": "job", "config": object{"topic": "work"}},
		object{"type": "job", "config": object{"topic": "work", "completion_scope": "token"}},
		object{"type": "http", "config": object{"url": "https://example.com/"}},
		object{"type": "sleep", "config": object{"after": a.seconds()}},
		object{"type": "variables", "config": object{"set": object{"n": "n + 1"}}},
		object{"type": "variables", "config": object{"set": object{"copy": pick(a.dice, "mark", "n")}}},
		object{"type": "compensate"},
	)
}

func (a *author) call() object {
	child := pick(a.dice, a.callees...)
	config := object{"process": child.name}
	if a.oneIn(6) {
		config["wait_mode"] = "async"
		return config
	}
	if a.oneIn(3) {
		config["state_variable"] = "fate"
	}
	if child.embeddable && a.oneIn(2) {
		config["child_mode"] = "embedded"
		return config
	}
	config["input"], config["output"], config["child_variables"] = []string{"mark|mark"}, []string{"mark|mark"}, a.oneIn(3)
	config["child_status"], config["max_depth"] = pick(a.dice, "off", "show", "pass_through"), pick(a.dice, 1, 5, 5, 5)
	if a.oneIn(4) {
		config["completion_scope"] = pick(a.dice, "token", "instance")
	}
	if config["relaunch_attempts"] = a.IntN(3); a.oneIn(2) {
		config["relaunch_backoff"] = a.seconds()
	}
	return config
}

func (a *author) forEach() object {
	each := object{
		"in": []int{0, 1, 2, 3}[:a.IntN(5)], "as": pick(a.dice, "item", "mark"), "on_item_failure": pick(a.dice, "incident", "skip", "fail"),
		"collect": []object{{"from": pick(a.dice, "mark", "system.outcome"), "into": "all", "distinct": a.oneIn(3)}},
	}
	if a.oneIn(2) {
		each["max_parallel"] = 1 + a.IntN(2)
	}
	if a.oneIn(2) {
		each["join"] = a.join()
	}
	return each
}

func (a *author) timer(depth int, hasItems bool) object {
	timer := object{"after": a.seconds(), "per_item": hasItems && a.oneIn(2)}
	if a.oneIn(4) {
		timer["anchor"] = pick(a.dice, "node", "instance")
	}
	switch action := a.IntN(6); {
	case action == 0:
		timer["action"], timer["repeat"] = "notify", pick[any](a.dice, false, true, 2)
	case action == 1 && depth > 0:
		timer["action"], timer["repeat"] = object{"type": "spawn", "to": a.aside(depth - 1), "detach": a.oneIn(3)}, 1+a.IntN(2)
	case action == 2:
		timer["action"] = "fail"
	case action == 3:
		timer["outcome"] = "late"
	}
	return timer
}
