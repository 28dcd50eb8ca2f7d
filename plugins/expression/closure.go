package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/value"
)

// closure is the second argument of a function such as filter.
type closure struct {
	name        string
	body        node
	item, total *any // # and #acc
	index       int  // #index
}

// iterator is a function with a closure. The list is its first argument, and
// any after the closure follow it.
type iterator func(c call, f *closure) any

var iterators = map[string]iterator{
	"all":           func(c call, f *closure) any { return f.first(c.list(0), false) < 0 },
	"any":           func(c call, f *closure) any { return f.first(c.list(0), true) >= 0 },
	"none":          func(c call, f *closure) any { return f.first(c.list(0), true) < 0 },
	"one":           func(c call, f *closure) any { return len(f.filter(c.list(0))) == 1 },
	"count":         func(c call, f *closure) any { return integer(len(f.filter(c.list(0)))) },
	"filter":        func(c call, f *closure) any { return f.filter(c.list(0)) },
	"map":           func(c call, f *closure) any { return f.each(c.list(0)) },
	"find":          func(c call, f *closure) any { return itemAt(c.list(0), f.first(c.list(0), true)) },
	"findLast":      func(c call, f *closure) any { return itemAt(c.list(0), f.last(c.list(0))) },
	"findIndex":     func(c call, f *closure) any { return indexOrNull(f.first(c.list(0), true)) },
	"findLastIndex": func(c call, f *closure) any { return indexOrNull(f.last(c.list(0))) },
	"sortBy":        func(c call, f *closure) any { return sorted(c, c.list(0), f.each(c.list(0)), c.args[1:]) },
	"sum":           sum,
	"groupBy":       groupBy,
	"reduce":        reduce,
}

// iterator relies on the parser, which has checked the number of arguments.
func (c *compiler) iterator(name string, iterate iterator, arguments []ast.Node) node {
	f := &closure{name: name + "()", item: c.expression.slot()}
	if name == "reduce" {
		f.total = c.expression.slot()
	}
	f.body = func() any { return *f.item }
	var others []node
	for _, argument := range arguments {
		predicate, ok := argument.(*ast.PredicateNode)
		if !ok {
			others = append(others, c.compile(argument))
			continue
		}
		outer := c.closure
		c.closure = f
		f.body = c.compile(predicate.Node)
		c.closure = outer
	}
	return func() any { return iterate(call{name: f.name, args: evaluateAll(others)}, f) }
}

func (c *compiler) pointer(n *ast.PointerNode) node {
	switch f := c.closure; {
	case n.Name == "":
		return func() any { return *f.item }
	case n.Name == "index":
		return func() any { return integer(f.index) }
	case n.Name == "acc" && f.total != nil:
		return func() any { return *f.total }
	}
	fail("%s has no #%s", c.closure.name, n.Name)
	return nil
}

func (f *closure) apply(index int, item any) any {
	f.index, *f.item = index, item
	return f.body()
}

func (f *closure) holds(index int, item any) bool { return truth(f.apply(index, item), f.name) }

// first returns the first position at which the closure gives want, or -1.
func (f *closure) first(list []any, want bool) int {
	for i, item := range list {
		if f.holds(i, item) == want {
			return i
		}
	}
	return -1
}

func (f *closure) last(list []any) int {
	for i, item := range slices.Backward(list) {
		if f.holds(i, item) {
			return i
		}
	}
	return -1
}

func (f *closure) filter(list []any) (kept []any) {
	for i, item := range list {
		if f.holds(i, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (f *closure) each(list []any) []any {
	results := make([]any, len(list))
	for i, item := range list {
		results[i] = f.apply(i, item)
	}
	return results
}

func itemAt(list []any, i int) any {
	if i < 0 {
		return nil
	}
	return list[i]
}

func indexOrNull(i int) any {
	if i < 0 {
		return nil
	}
	return integer(i)
}

func sum(c call, f *closure) any {
	var total any = integer(0)
	terms, add := f.each(c.list(0)), arithmetic("+")
	if len(terms) > 0 && value.TypeOf(terms[0]) == value.Duration {
		total, terms = terms[0], terms[1:]
	}
	for _, term := range terms {
		total = add(total, term)
	}
	return total
}

func groupBy(c call, f *closure) any {
	groups := map[string]any{}
	for i, item := range c.list(0) {
		key := keyOf(f.apply(i, item))
		group, _ := groups[key].([]any)
		groups[key] = append(group, item)
	}
	return groups
}

func reduce(c call, f *closure) any {
	list, start := c.list(0), 0
	switch {
	case len(c.args) > 1:
		*f.total = c.args[1]
	case len(list) > 0:
		*f.total, start = list[0], 1
	default:
		fail("%s of an empty list needs an initial value", c.name)
	}
	for i := start; i < len(list); i++ {
		*f.total = f.apply(i, list[i])
	}
	return *f.total
}
