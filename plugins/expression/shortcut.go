package expression

import (
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser/operator"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// Most expressions are arithmetic on variables, or comparisons of that:
// n + 1, amount < 100. These nodes evaluate them without boxing a value, so
// that a guest makes no garbage. They only ever agree with the general nodes or
// give up, by reporting false; the general nodes then find the answer or the error.
type (
	numberNode func() (n sdk.Number, ok bool)
	testNode   func() (holds, ok bool)
)

// numberNode returns nil unless tree, which is already compiled, is plain arithmetic.
func (c *compiler) numberNode(tree ast.Node) numberNode {
	if r := c.reads[tree]; r != nil && !r.guarded {
		return func() (sdk.Number, bool) {
			if r.sent.Type() != sdk.TypeNumber {
				return sdk.Number{}, false
			}
			n, err := r.sent.Number()
			return n, err == nil
		}
	}
	switch n := tree.(type) {
	case *ast.IntegerNode:
		return numberConstant(integer(n.Value))
	case *ast.FloatNode:
		return numberConstant(c.fraction(n))
	case *ast.BinaryNode:
		operate, left, right := numberOperators[n.Operator], c.numberNode(n.Left), c.numberNode(n.Right)
		if operate == nil || left == nil || right == nil {
			return nil
		}
		return func() (sdk.Number, bool) {
			a, aOK := left()
			b, bOK := right()
			result, err := operate(a, b)
			return result, aOK && bOK && err == nil
		}
	}
	return nil
}

func numberConstant(n sdk.Number) numberNode { return func() (sdk.Number, bool) { return n, true } }

// testNode returns nil unless tree, which is already compiled, compares plain arithmetic.
func (c *compiler) testNode(tree ast.Node) testNode {
	n, ok := tree.(*ast.BinaryNode)
	switch {
	case !ok:
		return nil
	case operator.IsBoolean(n.Operator):
		return logicNode(n.Operator == "||" || n.Operator == "or", c.testNode(n.Left), c.testNode(n.Right))
	case !operator.IsComparison(n.Operator) && n.Operator != "==" && n.Operator != "!=":
		return nil
	}
	holds, left, right := value.Ordering(n.Operator), c.numberNode(n.Left), c.numberNode(n.Right)
	if left == nil || right == nil {
		return nil
	}
	return func() (bool, bool) {
		a, aOK := left()
		b, bOK := right()
		return holds(a.Cmp(b)), aOK && bOK
	}
}

// logicNode is && or ||, which a left side equal to decisive settles.
func logicNode(decisive bool, left, right testNode) testNode {
	if left == nil || right == nil {
		return nil
	}
	return func() (bool, bool) {
		if holds, ok := left(); !ok || holds == decisive {
			return holds, ok
		}
		return right()
	}
}
