package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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
	last := n
	for len(last.items)+len(last.entries) > 0 {
		if len(last.items) > 0 {
			last = last.items[len(last.items)-1]
		} else {
			last = last.entries[len(last.entries)-1].Value
		}
	}
	*ps = slices.DeleteFunc(*ps, func(p Problem) bool {
		within := n.At.compare(p.Position) <= 0 && p.compare(last.At) <= 0
		if within {
			taken = append(taken, p)
		}
		return within
	})
	return taken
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

// Suggest returns `; did you mean "x"?` for the valid name nearest to a wrong
// one, or nothing if none is near.
func Suggest(wrong string, valid []string) string {
	best, least := "", max(2, len(wrong)/3)+1
	if len(wrong) > 255 {
		return ""
	}
	for _, name := range valid {
		if gap := len(name) - len(wrong); gap >= least || -gap >= least {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(wrong), strings.ToLower(name))
		if distance < least {
			best, least = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// SuggestOrList is Suggest, but lists the valid names if none is near.
func SuggestOrList(wrong string, valid []string) string {
	const most = 20
	if suggestion := Suggest(wrong, valid); suggestion != "" || len(valid) == 0 {
		return suggestion
	} else if len(valid) > most {
		valid = append(valid[:most:most], "…")
	}
	return "; expected one of " + strings.Join(valid, ", ")
}
