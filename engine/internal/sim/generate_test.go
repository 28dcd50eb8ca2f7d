package sim

import (
	"math/rand/v2"
)

// dice draws all the choices of one seed.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice { return dice{rand.New(rand.NewPCG(seed, stream))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

type generator struct {
	dice
	*graph
}

// generate returns a workflow of nested blocks, one of blocks with stray flows, or a tangle.
func generate(d dice) *graph {
	g := generator{d, &graph{failOnFailure: d.oneIn(20), maxSteps: 8 + d.IntN(30), maxTokens: 6 + d.IntN(14)}}
	start := g.add(startTask)
	if shape := d.IntN(3); shape == 0 {
		g.tangle(3 + d.IntN(8))
	} else {
		entry, exit := g.fork(1 + d.IntN(3))
		connect(start, entry)
		connect(exit, g.add(pick(d, ends...)))
		for range (shape - 1) * (1 + d.IntN(4)) {
			g.stray(pick(d, g.nodes...))
		}
	}
	return g.graph
}

// block adds nodes that have one way in and one way on.
func (g generator) block(depth int) (entry, exit *node) {
	if depth == 0 || len(g.nodes) > 20 {
		n := g.add(pick(g.dice, tasks...))
		return n, n
	}
	switch g.IntN(8) {
	case 0, 1:
		entry, middle := g.block(depth - 1)
		next, exit := g.block(depth - 1)
		connect(middle, next)
		return entry, exit
	case 2:
		return g.loop(depth)
	case 3:
		return g.escape()
	case 4:
		return g.block(0)
	}
	return g.fork(depth)
}

// fork adds a split, its branches and a join, which need not suit each other.
func (g generator) fork(depth int) (split, meet *node) {
	split, meet = g.add(passthrough), g.add(pick(g.dice, passthrough, pick(g.dice, tasks...)))
	split.inclusive, split.first = g.oneIn(4), g.oneIn(8)
	if split.inclusive {
		split.join.kind = "matching"
	}
	for range 2 + g.IntN(2) {
		entry, exit := g.block(depth - 1)
		if f := connect(split, entry); split.inclusive || split.first {
			f.when, f.isElse = pick(g.dice, nil, pick(g.dice, conditions...)), g.oneIn(6)
		}
		if g.oneIn(5) {
			connect(split, entry)
		}
		connect(exit, meet)
	}
	if !g.oneIn(10) {
		g.giveJoin(meet)
	}
	if meet.join.kind == "quorum" && !g.oneIn(4) {
		connect(meet, g.add(plainEnd)).outcomes = []string{"no_quorum"}
	}
	return split, meet
}

func (g generator) loop(depth int) (entry, exit *node) {
	entry, last := g.block(depth - 1)
	exit = g.add(increment)
	connect(last, exit)
	connect(exit, entry).when, exit.first = early, true
	return entry, exit
}

// escape adds a wait at which a branch may turn away.
func (g generator) escape() (entry, exit *node) {
	n := g.add(waitForBranch)
	connect(n, g.add(pick(g.dice, ends...))).outcomes = []string{"no", "timeout"}
	return n, n
}

func (g generator) tangle(size int) {
	for range size {
		n := g.add(pick(g.dice, tasks...))
		if g.oneIn(8) {
			n.task = pick(g.dice, ends...)
		}
		n.inclusive, n.first = n.task == passthrough && g.oneIn(2), g.oneIn(6)
	}
	for _, n := range g.nodes {
		for range pick(g.dice, 1, 1, 2, 2, 3) {
			g.stray(n)
		}
	}
	connect(g.nodes[0], pick(g.dice, g.nodes[1:]...))
	for _, n := range g.nodes {
		if len(n.incoming) > 1 && !g.oneIn(3) || g.oneIn(8) {
			g.giveJoin(n)
		}
	}
}

// stray adds a flow to any node, more often to one that was added later.
func (g generator) stray(from *node) {
	if from.task.ends {
		return
	}
	targets := g.nodes
	if later := g.nodes[from.index+1:]; len(later) > 0 && g.oneIn(2) {
		targets = later
	}
	f := connect(from, pick(g.dice, targets...))
	switch g.IntN(10) {
	case 0, 1:
		f.when = pick(g.dice, conditions...)
	case 2:
		f.outcomes = pick(g.dice, []string{"yes"}, []string{"no", "yes"}, []string{"no_quorum", "reached"})
	case 3:
		f.outcomes = []string{"failed"}
	}
	f.isElse = g.oneIn(10)
}

func (g generator) giveJoin(n *node) {
	n.join = join{kind: pick(g.dice, "matching", "matching", "wait_all", "threshold", "quorum")}
	switch n.join.kind {
	case "threshold":
		n.join.count, n.join.ignore = 1+g.IntN(3), g.oneIn(2)
	case "quorum":
		n.join.need, n.join.ignore = pick[any](g.dice, 1, 2, 3, "majority", "60%", "100%"), g.oneIn(2)
		n.join.vote = pick(g.dice, always, pick(g.dice, conditions...), pick(g.dice, conditions...))
	}
	for range g.IntN(3) {
		n.collects = append(n.collects, collect{
			from: pick(g.dice, "mark", "mark", "n", "system.outcome", "list0"), into: pick(g.dice, "list0", "list1", "list2"),
			distinct: g.oneIn(4), onBranch: g.oneIn(4),
		})
		// A list that gathered itself would grow without bound in a loop.
		if c := &n.collects[len(n.collects)-1]; c.from == "list0" {
			c.into = "list1"
		}
	}
}
