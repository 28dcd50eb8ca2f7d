package expression

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/sdk"
)

// function is a function or a method that is given the values of its arguments.
type function struct {
	least, most int // arguments
	apply       func(call) any
}

const many = math.MaxInt

// call is one call of a function. Its accessors fail on an argument of another type.
type call struct {
	name     string
	receiver any
	args     []any
}

func (c call) number() sdk.Number           { return as[sdk.Number](c.args[0], c.name) }
func (c call) whole(i int) int              { return whole(c.args[i], c.name) }
func (c call) text(i int) string            { return as[string](c.args[i], c.name) }
func (c call) list(i int) []any             { return as[[]any](c.args[i], c.name) }
func (c call) members(i int) map[string]any { return as[map[string]any](c.args[i], c.name) }

// function compiles a call. Only a name with ( after it comes here, which is
// how a variable shadows a function of its name and leaves it callable.
func (c *compiler) function(name string, arguments []ast.Node) node {
	if name == "now" {
		return c.now(arguments)
	}
	if name == "len" && len(arguments) == 1 {
		if r := c.read(arguments[0], false); r != nil && !r.guarded {
			return r.length
		}
	}
	if iterate, ok := iterators[name]; ok {
		return c.iterator(name, iterate, arguments)
	}
	for _, table := range []map[string]function{numberFunctions, collectionFunctions, conversions, borrowed} {
		if f, ok := table[name]; ok {
			name += "()"
			f.checkCount(name, len(arguments))
			nodes := c.compileAll(arguments)
			return func() any { return f.apply(call{name: name, args: evaluateAll(nodes)}) }
		}
	}
	fail("unknown function %s()", name)
	return nil
}

func (f function) checkCount(name string, count int) {
	if count < f.least {
		fail("too few arguments for %s: it takes at least %d", name, f.least)
	}
	if count > f.most {
		fail("too many arguments for %s: it takes at most %d", name, f.most)
	}
}
