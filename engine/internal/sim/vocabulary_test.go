package sim

import (
	"cmp"
	"strconv"
)

// Workflows use three variables besides their lists: the counter n, which is
// always set; mark, which may be a branch's, the instance's or unset; and copy.
// A value is its JSON, and "" is unset.

// condition is an expression with what it means. It is not ok if it fails the step.
type condition struct {
	text  string
	holds func(n int, mark string) (holds, ok bool)
}

var (
	always     = &condition{"true", func(int, string) (bool, bool) { return true, true }}
	early      = &condition{"n < 3", func(n int, _ string) (bool, bool) { return n < 3, true }}
	conditions = []*condition{
		always, early,
		{"false", func(int, string) (bool, bool) { return false, true }},
		{"n % 2 == 0", func(n int, _ string) (bool, bool) { return n%2 == 0, true }},
		{"(mark ?? 0) != 1", func(_ int, mark string) (bool, bool) { return mark != "1", true }},
		{"mark != 0", func(_ int, mark string) (bool, bool) { return mark != "0", mark != "" }},
	}
)

// task is a task as it is written, with what it does.
type task struct {
	name   string
	config object
	ends   bool
	// concludes is the state that an end puts the instance in, if any.
	concludes string
	run       func(*model, *token) progress
}

// progress is how far a task took its token.
type progress int

const (
	advanced progress = iota
	stopped           // it has parked, or its branch has ended
	failed
)

var (
	startTask   = &task{name: "start", run: advance}
	passthrough = &task{name: "passthrough", run: advance}
	increment   = assignment("n", "n + 1", false, func(m *model, _ *token) string { return strconv.Itoa(m.counter() + 1) })
	markBranch  = assignment("mark", "n", true, func(m *model, t *token) string { return m.read(t, "n") })
	copyMark    = assignment("copy", "mark", false, func(m *model, t *token) string { return m.read(t, "mark") })

	waitForBranch, waitForInstance = wait(true), wait(false)

	plainEnd       = end(nil, "")
	terminatingEnd = end(object{"terminate": true}, "completed")
	failingEnd     = end(object{"fail": true}, "failed")

	// Each is as likely as it is frequent here.
	tasks = []*task{
		passthrough, passthrough, passthrough, increment, increment, markBranch, markBranch, copyMark,
		waitForBranch, waitForBranch, waitForBranch, waitForBranch, waitForBranch, waitForInstance,
	}
	ends = []*task{plainEnd, plainEnd, plainEnd, plainEnd, plainEnd, plainEnd, terminatingEnd, failingEnd}
)

func advance(*model, *token) progress { return advanced }

func assignment(name, expression string, onBranch bool, evaluate func(*model, *token) string) *task {
	config := object{"set": object{name: expression}, "completion_scope": scope(onBranch)}
	return &task{name: "variables", config: config, run: func(m *model, t *token) progress {
		v := evaluate(m, t)
		if v == "" {
			return failed
		}
		m.write(t, name, v, onBranch)
		return advanced
	}}
}

func wait(onBranch bool) *task {
	config := object{"payload_variable": "mark", "completion_scope": scope(onBranch)}
	return &task{name: "wait", config: config, run: func(m *model, t *token) progress {
		if t.stage != waking {
			t.stage, t.steps = parked, 0
			m.dequeue(t)
			return stopped
		}
		m.write(t, "mark", t.signal.payload, onBranch)
		t.conclude(cmp.Or(t.signal.outcome, t.result))
		return advanced
	}}
}

// end makes an end, which leaves the instance in a state if it is given one.
func end(config object, state string) *task {
	return &task{name: "end", config: config, ends: true, concludes: state, run: func(m *model, t *token) progress {
		m.endBranch(t, t.node.id)
		if state != "" {
			m.cover.noteIf(len(m.tokens) > 0, "an end leaves other tokens "+state)
			m.conclude(state)
		}
		return stopped
	}}
}
