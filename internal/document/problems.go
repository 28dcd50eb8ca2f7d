package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Position is a place in a file. Line and Column count from 1, and are 0 when unknown.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Problem is one thing that is wrong with a file.
type Problem struct {
	Position
	Message string
}

// Problems gathers what is wrong with some files.
type Problems []Problem

// Add records a problem.
func (ps *Problems) Add(at Position, format string, args ...any) {
	*ps = append(*ps, Problem{at, fmt.Sprintf(format, args...)})
}

// Take removes the problems that lie within a node, and returns them.
func (ps *Problems) Take(n *Node) (taken Problems) {
	last := n.end()
	*ps = slices.DeleteFunc(*ps, func(p Problem) bool {
		within := n.At.compare(p.Position) <= 0 && p.compare(last) <= 0
		if within {
			taken = append(taken, p)
		}
		return within
	})
	return taken
}

// end is where the last thing within the node was written.
func (n *Node) end() Position {
	last := n.At
	for _, item := range n.items {
		last = later(last, item.end())
	}
	for _, entry := range n.entries {
		last = later(last, entry.Value.end())
	}
	return last
}

func later(a, b Position) Position {
	if a.compare(b) < 0 {
		return b
	}
	return a
}

func (p Position) compare(other Position) int {
	return cmp.Or(cmp.Compare(p.File, other.File), p.Line-other.Line, p.Column-other.Column)
}

// Sorted returns the problems in reading order, each once.
func (ps Problems) Sorted() Problems {
	sorted := slices.Clone(ps)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(a.compare(b.Position), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

func (ps Problems) Error() string {
	var lines []string
	for _, p := range ps.Sorted() {
		lines = append(lines, p.String()+": "+p.Message)
	}
	return strings.Join(lines, "\n")
}
