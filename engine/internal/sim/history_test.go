package sim

import (
	"slices"

	"github.com/braid-engine/braid/engine/kernel"
)

// history rebuilds lineage from the kernel's events. It believes only who sent
// whom down which flows, and which tokens fired which join: never a flag, nor
// the pass that an arrival is said to be counted with.
type history struct {
	nodes    map[string]*node
	lineages map[uint64]lineage  // of the live tokens
	rounds   map[uint64][]uint64 // their arrivals
	visits   map[string]int
	// mixed says that a join fired with tokens that are counted with different passes.
	mixed bool
}

func newHistory(g *graph) *history {
	h := &history{nodes: map[string]*node{}, lineages: map[uint64]lineage{}, rounds: map[uint64][]uint64{}, visits: map[string]int{}}
	for _, n := range g.nodes {
		h.nodes[n.id] = n
	}
	return h
}

func (h *history) read(e *kernel.Event) {
	at := h.nodes[e.Node]
	switch e.Kind {
	case kernel.EventStarted:
		h.lineages[e.Made] = nil
	case kernel.EventEntered:
		h.visits[e.Node]++
		fallthrough
	case kernel.EventFinished:
		h.lineages[e.Token] = h.lineages[e.Token].past(at)
	case kernel.EventLeft:
		p := &pass{id: e.Token, split: at}
		for _, index := range e.Flows {
			p.sent = append(p.sent, at.flows[index])
		}
		for i, l := range h.lineages[e.Token].down(p) {
			h.lineages[e.Made+uint64(i)] = l
		}
		delete(h.lineages, e.Token)
	case kernel.EventArrived:
		h.rounds[e.Round] = append(h.rounds[e.Round], e.Token)
	case kernel.EventFired:
		h.fired(at, e.Round, e.Made)
	case kernel.EventEnded, kernel.EventCanceled, kernel.EventAbsorbed:
		delete(h.lineages, e.Token)
	case kernel.EventConcluded:
		clear(h.lineages)
	}
}

func (h *history) fired(join *node, round, made uint64) {
	var arrivals []lineage
	for _, id := range h.rounds[round] {
		if l, live := h.lineages[id]; live {
			arrivals = append(arrivals, l)
			delete(h.lineages, id)
		}
	}
	p := arrivals[0].countedWith(join)
	h.mixed = h.mixed || slices.ContainsFunc(arrivals[1:], func(l lineage) bool { return p == nil || l.countedWith(join) != p })
	h.lineages[made] = joined(join, p, arrivals)
}

func (h *history) described() map[uint64]string {
	described := map[uint64]string{}
	for id, l := range h.lineages {
		described[id] = l.String()
	}
	return described
}
