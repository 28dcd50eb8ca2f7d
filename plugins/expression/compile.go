package expression

import (
	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// node evaluates one node of the tree.
type node func() any

// compiler turns a tree into nodes. The language has no recursion, so each let
// and each closure keeps its values in slots of its own, and needs no stack.
type compiler struct {
	expression *Expression
	setup      *sdk.Setup
	source     []rune
	reads      map[ast.Node]*read
	lets       []binding // innermost last
	closure    *closure  // the innermost, if any
}

type binding struct {
	name string
	slot *any
}

func (c *compiler) compile(tree ast.Node) node {
	switch n := tree.(type) {
	case *ast.NilNode:
		return constant(nil)
	case *ast.BoolNode:
		return constant(n.Value)
	case *ast.IntegerNode:
		return constant(integer(n.Value))
	case *ast.FloatNode:
		return constant(c.fraction(n))
	case *ast.StringNode:
		return constant(n.Value)
	case *ast.ArrayNode:
		items := c.compileAll(n.Nodes)
		return func() any { return evaluateAll(items) }
	case *ast.MapNode:
		return c.mapLiteral(n)
	case *ast.IdentifierNode:
		return c.access(n, false)
	case *ast.MemberNode, *ast.ChainNode, *ast.SliceNode, *ast.CallNode:
		return orNull(c.access(n, false))
	case *ast.PointerNode:
		return c.pointer(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.BuiltinNode:
		return c.function(n.Name, n.Arguments)
	case *ast.ConditionalNode:
		return c.conditional(n)
	case *ast.VariableDeclaratorNode:
		return c.let(n)
	case *ast.SequenceNode:
		// Nothing has a side effect, so all but the last part would be dropped in silence.
		fail("; may only follow a let: join conditions with && or ||")
	}
	fail("%s is not supported: values are JSON", tree)
	return nil
}

func (c *compiler) compileAll(trees []ast.Node) []node {
	nodes := make([]node, len(trees))
	for i, tree := range trees {
		nodes[i] = c.compile(tree)
	}
	return nodes
}

func evaluateAll(nodes []node) []any {
	values := make([]any, len(nodes))
	for i, n := range nodes {
		values[i] = n()
	}
	return values
}

func constant(v any) node { return func() any { return v } }

func (c *compiler) mapLiteral(n *ast.MapNode) node {
	var keys, members []node
	for _, pair := range n.Pairs {
		pair := pair.(*ast.PairNode)
		keys, members = append(keys, c.compile(pair.Key)), append(members, c.compile(pair.Value))
	}
	return func() any {
		result := make(map[string]any, len(keys))
		for i, key := range keys {
			result[keyOf(key())] = members[i]()
		}
		return result
	}
}

func (c *compiler) conditional(n *ast.ConditionalNode) node {
	condition, then, otherwise := c.compile(n.Cond), c.compile(n.Exp1), c.compile(n.Exp2)
	return func() any {
		if truth(condition(), "a condition") {
			return then()
		}
		return otherwise()
	}
}

func (c *compiler) let(n *ast.VariableDeclaratorNode) node {
	bound, slot := c.compile(n.Value), c.expression.slot()
	c.lets = append(c.lets, binding{n.Name, slot})
	body := c.compile(n.Expr)
	c.lets = c.lets[:len(c.lets)-1]
	return func() any {
		*slot = bound()
		return body()
	}
}

// bound returns the slot of the innermost let of that name, or nil.
func (c *compiler) bound(name string) (slot *any) {
	for _, b := range c.lets {
		if b.name == name {
			slot = b.slot
		}
	}
	return slot
}

// as fails, on behalf of what, unless v is a T.
func as[T any](v any, what string) T {
	t, ok := v.(T)
	if !ok {
		fail("%s needs a %s, not %s", what, value.TypeOf(t), value.Describe(v))
	}
	return t
}

func truth(v any, what string) bool { return as[bool](v, what) }

func integer(i int) sdk.Number { return sdk.Int(int64(i)) }

func whole(v any, what string) int {
	i, ok := as[sdk.Number](v, what).Int64()
	if !ok {
		fail("%s needs a 64-bit integer, not %s", what, value.Describe(v))
	}
	return int(i)
}

// keyOf returns the string that v is as a key, since JSON has no other keys.
func keyOf(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case bool:
		return text(v)
	case sdk.Number:
		if i, ok := v.Int64(); ok {
			v = sdk.Int(i)
		}
		return v.String()
	}
	fail("a key must be a string, a number or a boolean, not %s", value.Describe(v))
	return ""
}
