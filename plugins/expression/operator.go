package expression

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/decimal"
	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// maxLength bounds what a range or a function may make from little, in items or bytes.
const maxLength = 1_000_000

func (c *compiler) unary(n *ast.UnaryNode) node {
	operand, operator := c.compile(n.Node), n.Operator
	switch operator {
	case "+":
		return func() any { return as[sdk.Number](operand(), operator) }
	case "-":
		return func() any {
			v := operand()
			if d, ok := v.(time.Duration); ok {
				return timeArithmetic("-", time.Duration(0), d)
			}
			return must(decimal.Neg(as[sdk.Number](v, operator)))
		}
	}
	return func() any { return !truth(operand(), operator) }
}

func (c *compiler) binary(n *ast.BinaryNode) node {
	operator := n.Operator
	if operator == "??" {
		return orNull(c.coalesce(n, false))
	}
	left, right := c.compile(n.Left), c.compile(n.Right)
	switch operator {
	case "&&", "and":
		return func() any { return truth(left(), operator) && truth(right(), operator) }
	case "||", "or":
		return func() any { return truth(left(), operator) || truth(right(), operator) }
	case "==", "!=":
		want := operator == "=="
		return func() any { return equal(left(), right()) == want }
	case "<", "<=", ">", ">=":
		holds := value.Ordering(operator)
		return func() any { return holds(must(value.Compare(left(), right()))) }
	case "in":
		return func() any { return within(left(), right()) }
	case "..":
		return func() any { return span(whole(left(), operator), whole(right(), operator)) }
	case "contains", "startsWith", "endsWith", "matches":
		test := textTest(n)
		return func() any { return test(as[string](left(), operator), as[string](right(), operator)) }
	}
	calculate := arithmetic(operator)
	return func() any { return calculate(left(), right()) }
}

func arithmetic(operator string) func(a, b any) any {
	onNumbers := numberOperators[operator]
	if onNumbers == nil {
		fail("the operator %s is not supported", operator)
	}
	return func(a, b any) any {
		switch a := a.(type) {
		case sdk.Number:
			if b, ok := b.(sdk.Number); ok {
				return must(onNumbers(a, b))
			}
		case string:
			if b, ok := b.(string); ok && operator == "+" {
				return a + b
			}
		}
		return timeArithmetic(operator, a, b)
	}
}

var numberOperators = map[string]func(a, b sdk.Number) (sdk.Number, error){
	"+": decimal.Add, "-": decimal.Sub, "*": decimal.Mul, "/": decimal.Div,
	"%": decimal.Rem, "**": decimal.Pow, "^": decimal.Pow,
}

// equal fails on values that could never be equal, such as "5" and 5.
func equal(a, b any) bool {
	if value.Equal(a, b) {
		return true
	}
	if mismatched(a, b) {
		panic(failure{value.Incomparable(a, b)})
	}
	return false
}

func mismatched(a, b any) bool {
	return value.TypeOf(a) != value.TypeOf(b) && !standsIn(a) && !standsIn(b)
}

// standsIn reports whether v may take the place of a value of any type: null,
// or one of the engine's markers, such as "__timeout__" in place of a payload.
func standsIn(v any) bool {
	s, _ := v.(string)
	return v == nil || strings.HasPrefix(s, "__") && strings.HasSuffix(s, "__")
}

// within fails if the list has items and none is of a type that could equal v.
func within(v, collection any) bool {
	if members, ok := collection.(map[string]any); ok {
		if v == nil {
			return false
		}
		_, found := members[keyOf(v)]
		return found
	}
	list := as[[]any](collection, "in")
	if slices.ContainsFunc(list, func(item any) bool { return value.Equal(v, item) }) {
		return true
	}
	if len(list) > 0 && !slices.ContainsFunc(list, func(item any) bool { return !mismatched(v, item) }) {
		panic(failure{value.Incomparable(v, list[0])})
	}
	return false
}

func span(first, last int) []any {
	if last < first {
		return nil
	}
	if uint64(last)-uint64(first) >= maxLength {
		fail("the range %d..%d has more than %d items", first, last, maxLength)
	}
	list := make([]any, last-first+1)
	for i := range list {
		list[i] = integer(first + i)
	}
	return list
}

func textTest(n *ast.BinaryNode) func(s, part string) bool {
	switch n.Operator {
	case "contains":
		return strings.Contains
	case "startsWith":
		return strings.HasPrefix
	case "endsWith":
		return strings.HasSuffix
	}
	var last *regexp.Regexp
	if literal, ok := n.Right.(*ast.StringNode); ok {
		last = must(regexp.Compile(literal.Value))
	}
	return func(s, pattern string) bool {
		if last == nil || last.String() != pattern {
			last = must(regexp.Compile(pattern))
		}
		return last.MatchString(s)
	}
}
