package expression

import (
	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/value"
)

// absent is what a guard makes of something that is not set. It passes through
// the rest of its chain of members, and then becomes null.
type absent struct{}

func orNull(n node) node {
	return func() any {
		if v := n(); v != (absent{}) {
			return v
		}
		return nil
	}
}

// access compiles a chain of members, to a node that may give absent. A guard
// covers the whole chain on its left, but not the expressions inside its brackets.
func (c *compiler) access(tree ast.Node, guarded bool) node {
	if r := c.read(tree, guarded); r != nil {
		return r.value
	}
	switch n := tree.(type) {
	case *ast.IdentifierNode:
		slot := c.bound(n.Value)
		return func() any { return *slot }
	case *ast.ChainNode:
		return c.access(n.Node, guarded)
	case *ast.MemberNode:
		return c.member(n, guarded || n.Optional)
	case *ast.SliceNode:
		return c.slice(n, guarded || n.Optional)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.MemberNode); ok {
			return c.method(callee, n.Arguments, guarded || callee.Optional)
		}
		return c.function(n.Callee.String(), n.Arguments)
	case *ast.BinaryNode:
		if n.Operator == "??" {
			return c.coalesce(n, guarded)
		}
	}
	return c.compile(tree)
}

// link continues a chain from base, unless a guard has cut it short.
func (c *compiler) link(base ast.Node, guarded bool, next func(base any) any) node {
	from := c.access(base, guarded)
	return func() any {
		v := from()
		if v == (absent{}) || v == nil && guarded {
			return absent{}
		}
		return next(v)
	}
}

func (c *compiler) coalesce(n *ast.BinaryNode, guarded bool) node {
	left, right := orNull(c.access(n.Left, true)), c.access(n.Right, guarded)
	return func() any {
		if v := left(); v != nil {
			return v
		}
		return right()
	}
}

func (c *compiler) member(n *ast.MemberNode, guarded bool) node {
	property := c.compile(n.Property)
	return c.link(n.Node, guarded, func(base any) any {
		key := property()
		member, found := lookup(base, key)
		switch list, isList := base.([]any); {
		case found:
			return member
		case guarded:
		case isList:
			fail("%s is not set: index %s is out of range for a list of %d", n, text(key), len(list))
		default:
			fail("%s is not set: the map has no key %q", n, text(key))
		}
		return absent{}
	})
}

// lookup fails if base is nothing that could have key. A negative index counts from the end.
func lookup(base, key any) (member any, found bool) {
	switch base := base.(type) {
	case map[string]any:
		member, found = base[keyOf(key)]
		return member, found
	case []any:
		i := whole(key, "an index")
		if i < 0 {
			i += len(base)
		}
		if i < 0 || i >= len(base) {
			return nil, false
		}
		return base[i], true
	}
	fail("cannot read %s: %s has no members", text(key), value.Describe(base))
	return nil, false
}

func (c *compiler) slice(n *ast.SliceNode, guarded bool) node {
	from, to := c.sliceEnd(n.From), c.sliceEnd(n.To)
	bounds := func(length int) (int, int) {
		end := to(length, length)
		return min(from(0, length), end), end
	}
	return c.link(n.Node, guarded, func(base any) any {
		if s, ok := base.(string); ok {
			characters := []rune(s)
			start, end := bounds(len(characters))
			return string(characters[start:end])
		}
		list := as[[]any](base, "a slice")
		start, end := bounds(len(list))
		return list[start:end:end]
	})
}

// sliceEnd compiles one end of a slice, which may be left out, and is held within the length.
func (c *compiler) sliceEnd(tree ast.Node) func(fallback, length int) int {
	if tree == nil {
		return func(fallback, _ int) int { return fallback }
	}
	position := c.compile(tree)
	return func(_, length int) int {
		i := whole(position(), "a slice")
		if i < 0 {
			i += length
		}
		return min(max(i, 0), length)
	}
}
