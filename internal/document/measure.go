package document

import (
	"go.yaml.in/yaml/v4"

	"github.com/braid-engine/braid/internal/value"
)

// extent is how large a value is with its aliases expanded.
type extent struct{ bytes, depth int }

// gauge holds a file to its limits. It expands no alias, so its work is in
// proportion to the file as written.
type gauge struct {
	file     string
	problems *Problems
	bytes    int
	anchors  map[*yaml.Node]extent // those whose value has ended
}

// fits reports whether the documents are within the limits, and else the first place that is not.
func fits(file string, roots []*yaml.Node, problems *Problems) bool {
	g := gauge{file: file, problems: problems, anchors: map[*yaml.Node]extent{}}
	for _, root := range roots {
		if _, ok := g.measure(root.Content[0], 0); !ok {
			return false
		}
	}
	return true
}

func (g *gauge) measure(y *yaml.Node, depth int) (e extent, ok bool) {
	at := Position{g.file, y.Line, y.Column}
	if e.bytes = len(y.Value) + 1; y.Kind == yaml.AliasNode {
		if e, ok = g.anchors[y.Alias]; !ok {
			g.problems.Add(at, "*%s is inside the value that it stands for", y.Value)
			return e, false
		}
	}
	if g.bytes += e.bytes; g.bytes > MaxBytes {
		g.problems.Add(at, "with its aliases expanded, the file is larger than the limit of %s", value.Size(MaxBytes))
		return e, false
	} else if depth+e.depth > MaxDepth {
		g.problems.Add(at, "this is nested more than %d deep", MaxDepth)
		return e, false
	}
	for _, child := range y.Content {
		inner, ok := g.measure(child, depth+1)
		if !ok {
			return e, false
		}
		e = extent{e.bytes + inner.bytes, max(e.depth, inner.depth+1)}
	}
	if y.Anchor != "" {
		g.anchors[y] = e
	}
	return e, true
}
