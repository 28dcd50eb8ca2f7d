package sim

import (
	"fmt"
	"slices"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/internal/value"
)

// order is a command for one instance of a forest. Its text starts with its kind.
type order struct {
	text  string
	apply func(*kernel.Run) error
	// refused says that the kernel must refuse it, and may that it is free to.
	refused, may bool
	// final says that it ends an instance that is compensating, whatever is left to undo.
	final bool
}

var carryOn = &order{text: "continue", apply: func(*kernel.Run) error { return nil }}

// orders each draw one that suits an instance, or return nil. Each is as likely as its weight.
var orders = []struct {
	weight int
	draw   func(*ledger) *order
}{
	{30, (*ledger).drawAnswer}, {14, (*ledger).drawResolve}, {2, (*ledger).drawLate}, {3, (*ledger).drawNews},
	{2, (*ledger).drawCancelToken}, {2, (*ledger).drawFire}, {1, (*ledger).drawSpawn},
	{1, (*ledger).drawSuspend}, {4, (*ledger).drawResume}, {2, (*ledger).drawCancel},
}

func (l *ledger) drawOrder() *order {
	total := 0
	for _, o := range orders {
		total += o.weight
	}
	n := l.IntN(total)
	for _, o := range orders {
		if n -= o.weight; n < 0 {
			return o.draw(l)
		}
	}
	return nil
}

func (l *ledger) drawVisit(suits func(*visit) bool) *visit {
	if visits := filter(l.live(), suits); len(visits) > 0 {
		return pick(l.dice, visits...)
	}
	return nil
}

func expect(want, got bool) error {
	if want != got {
		return fmt.Errorf("it reported %t", got)
	}
	return nil
}

func (l *ledger) drawAnswer() *order {
	v := l.drawVisit(func(v *visit) bool {
		return slices.Contains([]abi.Wait{abi.WaitSignal, abi.WaitMessage, abi.WaitJob, abi.WaitHTTP}, v.waits)
	})
	if v == nil {
		return nil
	}
	id, kind, mark := v.id, v.waits, value.Int(l.IntN(3))
	o := &order{text: fmt.Sprintf("answer t%d, which waits for %s, with %s", id, kind, mark)}
	switch kind {
	case abi.WaitSignal:
		outcome := pick(l.dice, "", "", "", "yes", "timeout")
		o.refused, o.apply = l.frozen(v), signalKernel(kernel.Target{Token: id}, signal{string(mark), outcome}, true)
	case abi.WaitMessage:
		o.apply = func(r *kernel.Run) error { return expect(true, r.Deliver(int64(id), "reply", "k", mark)) }
	default:
		result := l.drawResult(kind, mark)
		o.text += fmt.Sprintf(", outcome %q, failure %v", result.Outcome, result.Failure)
		o.apply = func(r *kernel.Run) error { return expect(true, r.Report(id, kind, result)) }
	}
	return o
}

func (l *ledger) drawResult(kind abi.Wait, mark value.JSON) kernel.Result {
	switch answer := l.IntN(9); {
	case answer == 0:
		return kernel.Result{Failure: &kernel.Failure{Code: "broken", Message: "final", Final: true}}
	case answer <= 2:
		failure := &kernel.Failure{Code: "busy", Message: "retryable", Retryable: true}
		if answer == 2 {
			failure.NotBefore(l.now.Add(30 * time.Second))
		}
		return kernel.Result{Failure: failure}
	case kind == abi.WaitHTTP:
		return kernel.Result{Payload: `{"status":200,"headers":{},"body":null}`}
	case answer == 3:
		return kernel.Result{Outcome: "declined", Failure: &kernel.Failure{Code: "declined", Message: "a business error"}}
	}
	return kernel.Result{Payload: `{"mark":` + mark + `}`}
}

func (l *ledger) drawLate() *order {
	id := 1 + l.Uint64N(l.lastID)
	if v := l.visits[id]; v != nil && v.waits == abi.WaitJob {
		return nil
	}
	return &order{text: fmt.Sprintf("report late to t%d", id), apply: func(r *kernel.Run) error {
		return expect(false, r.Report(id, abi.WaitJob, kernel.Result{Payload: "{}"}))
	}}
}

func (l *ledger) drawNews() *order {
	if len(l.workflow.OnMessage) == 0 {
		return nil
	}
	_, heard := l.waits[-1]
	return &order{text: "deliver news", apply: func(r *kernel.Run) error { return expect(heard, r.Deliver(-1, "news", "", "2")) }}
}

func (l *ledger) drawResolve() *order {
	incidents := slices.Collect(l.steady.byID[l.id].in.Incidents)
	if len(incidents) == 0 {
		return nil
	}
	i := pick(l.dice, incidents...)
	action := pick(l.dice, kernel.Retry, kernel.Retry, kernel.Complete, kernel.Complete, kernel.Skip, kernel.Skip, kernel.Cancel, kernel.Fail)
	var writes []value.Member
	var outcome string
	if action != kernel.Cancel && action != kernel.Fail && l.oneIn(2) {
		writes = []value.Member{{Name: "mark", Value: "2"}}
	}
	if action == kernel.Complete {
		outcome = pick(l.dice, "", "yes", "timeout")
	}
	l.cover.note("resolve " + string(action))
	return &order{
		text: fmt.Sprintf("resolve i%d (%s at %s) by %s, with %v and outcome %q", i.ID, i.Kind, i.Node, action, writes, outcome),
		apply: func(r *kernel.Run) error {
			return r.Resolve(i.ID, kernel.Resolution{Action: action, Writes: writes, Outcome: outcome})
		},
		may: l.state == kernel.Suspended || l.state == kernel.Canceling, final: action == kernel.Fail,
	}
}

func (l *ledger) drawCancelToken() *order {
	v := l.drawVisit(func(*visit) bool { return true })
	if v == nil {
		return nil
	}
	return &order{text: fmt.Sprintf("cancel t%d", v.id), apply: func(r *kernel.Run) error { return r.CancelToken(kernel.Target{Token: v.id}) }}
}

func (l *ledger) drawFire() *order {
	v, index := l.drawVisit(func(*visit) bool { return true }), l.IntN(2)-1
	if v == nil {
		return nil
	}
	first := v.timers[1]
	return &order{
		text:    fmt.Sprintf("fire the timer %d of t%d", index, v.id),
		apply:   func(r *kernel.Run) error { return r.FireTimer(kernel.Target{Token: v.id}, index) },
		refused: l.frozen(v) || index == 0 && (first == nil || first.at.IsZero()), may: index < 0,
	}
}

func (l *ledger) drawSpawn() *order {
	node := pick(l.dice, l.workflow.Nodes...).ID
	return &order{
		text: "spawn at " + node, apply: func(r *kernel.Run) error { return r.Spawn(node, nil) },
		refused: l.state != kernel.Running && l.state != kernel.Suspended, may: true,
	}
}

func (l *ledger) drawSuspend() *order {
	return &order{text: "suspend", apply: (*kernel.Run).Suspend, refused: l.state != kernel.Running && l.state != kernel.Suspended}
}

func (l *ledger) drawResume() *order {
	if l.state == kernel.Running {
		return nil
	}
	return &order{text: "resume", apply: (*kernel.Run).Resume, refused: l.state == kernel.Compensating || l.state.Ended(), may: l.state == kernel.Canceling}
}

func (l *ledger) drawCancel() *order { return cancelOrder(l.oneIn(4)) }

func cancelOrder(force bool) *order {
	return &order{text: fmt.Sprint("cancel the instance, force ", force), final: force, apply: func(r *kernel.Run) error {
		r.Cancel(force)
		return nil
	}}
}
