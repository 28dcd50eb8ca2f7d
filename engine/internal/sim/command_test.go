package sim

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

// command is one thing that is done to both the model and the kernel.
type command struct {
	text   string
	model  func()
	kernel func(*kernel.Run) error
}

// commands each draw one that suits the model as it stands, or return nil.
// Each is as likely as its weight.
var commands = []struct {
	weight int
	draw   func(dice, *model) *command
}{
	{60, drawSignal}, {2, drawStraySignal}, {8, drawCancel}, {20, drawResolve}, {30, drawContinue},
}

func drawCommand(d dice, m *model) *command {
	var choices []func(dice, *model) *command
	for _, c := range commands {
		for range c.weight {
			choices = append(choices, c.draw)
		}
	}
	for {
		if c := pick(d, choices...)(d, m); c != nil {
			return c
		}
	}
}

var start = &command{"start", func() {}, func(r *kernel.Run) error { return r.Start(nil) }}

func drawContinue(_ dice, m *model) *command {
	if len(m.queue) == 0 {
		return nil
	}
	return &command{"continue", func() {}, func(*kernel.Run) error { return nil }}
}

func drawSignal(d dice, m *model) *command {
	waiting := filter(m.tokens, func(t *token) bool { return t.stage == parked })
	if len(waiting) == 0 {
		return nil
	}
	t, s := pick(d, waiting...), signal{}
	if !d.oneIn(5) {
		s = signal{strconv.Itoa(d.IntN(4)), pick(d, "", "", "", "yes", "no", pick(d, "", "", "timeout", "failed"))}
	}
	target := kernel.Target{Token: t.id}
	if len(filter(waiting, func(other *token) bool { return other.node == t.node })) == 1 && d.oneIn(2) {
		target = kernel.Target{Node: t.node.id}
	}
	return &command{
		fmt.Sprintf("signal t%d at %s with %+v", t.id, t.node.id, s),
		func() { t.stage, t.signal, m.queue = waking, s, append(m.queue, t) },
		signalKernel(target, s, true),
	}
}

// drawStraySignal signals a token that is not parked, or is gone.
func drawStraySignal(d dice, m *model) *command {
	id := 1 + d.Uint64N(m.lastToken)
	if filter(m.tokens, func(t *token) bool { return t.id == id && t.stage == parked }) != nil {
		return nil
	}
	return &command{fmt.Sprintf("signal t%d in vain", id), func() {}, signalKernel(kernel.Target{Token: id}, signal{}, false)}
}

func signalKernel(target kernel.Target, s signal, claims bool) func(*kernel.Run) error {
	return func(r *kernel.Run) error {
		claimed, err := r.Signal(target, value.JSON(s.payload), s.outcome)
		if err == nil && claimed != claims {
			return errors.New("claimed is " + strconv.FormatBool(claimed))
		}
		return err
	}
}

func drawCancel(d dice, m *model) *command {
	if d.oneIn(40) {
		return &command{"cancel the instance", func() { m.conclude("canceled") }, func(r *kernel.Run) error { r.Cancel(false); return nil }}
	}
	return cancelToken(m, pick(d, m.tokens...))
}

func cancelToken(m *model, t *token) *command {
	return &command{
		fmt.Sprintf("cancel t%d at %s", t.id, t.node.id),
		func() {
			m.cover.note("cancel a token that is " + t.activity())
			m.cancel(t)
			m.settle()
		},
		func(r *kernel.Run) error { return r.CancelToken(kernel.Target{Token: t.id}) },
	}
}

func drawResolve(d dice, m *model) *command {
	if len(m.incidents) == 0 {
		return nil
	}
	i, action := pick(d, m.incidents...), pick(d, "retry", "complete", "skip", "skip", "cancel")
	if d.oneIn(30) {
		action = "fail"
	}
	var mark, outcome string
	var writes []value.Member
	if action != "cancel" && action != "fail" && d.oneIn(2) {
		mark = strconv.Itoa(d.IntN(4))
		writes = []value.Member{{Name: "mark", Value: value.JSON(mark)}}
	}
	if action == "complete" {
		outcome = pick(d, "", "yes", "no", "timeout")
	}
	return &command{
		fmt.Sprintf("%s i%d (%s at %s) with mark %q, outcome %q", action, i.id, i.kind, i.node.id, mark, outcome),
		func() {
			m.cover.note(action + " " + i.kind)
			m.resolve(i, action, mark, outcome)
		},
		func(r *kernel.Run) error {
			return r.Resolve(i.id, kernel.Resolution{Action: kernel.Action(action), Writes: writes, Outcome: outcome})
		},
	}
}
