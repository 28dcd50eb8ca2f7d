package expression

import (
	"github.com/expr-lang/expr/builtin"
)

// borrowed are the functions that expr-lang's own code carries out, once their
// arguments are known to be of the right types.
var borrowed = map[string]function{
	"trim":       borrow("trim", 1, aString, aString),
	"trimPrefix": borrow("trimPrefix", 1, aString, aString),
	"trimSuffix": borrow("trimSuffix", 1, aString, aString),
	"upper":      borrow("upper", 1, aString),
	"lower":      borrow("lower", 1, aString),
	"split":      borrow("split", 2, aString, aString, anInteger),
	"splitAfter": borrow("splitAfter", 2, aString, aString, anInteger),
	"replace":    borrow("replace", 3, aString, aString, aString, anInteger),
	"repeat":     borrow("repeat", 2, aString, anInteger),
	"join":       borrow("join", 1, aListOfStrings, aString),
	"hasPrefix":  borrow("hasPrefix", 2, aString, aString),
	"hasSuffix":  borrow("hasSuffix", 2, aString, aString),
	"toBase64":   borrow("toBase64", 1, aString),
	"fromBase64": borrow("fromBase64", 1, aString),
	"date":       borrow("date", 1, aString, aString, aString),
	"duration":   borrow("duration", 1, aString),
	"timezone":   borrow("timezone", 1, aString),
	"take":       borrow("take", 2, aList, anInteger),
	"reverse":    borrow("reverse", 1, aList),
	"bitand":     borrow("bitand", 2, anInteger, anInteger),
	"bitor":      borrow("bitor", 2, anInteger, anInteger),
	"bitxor":     borrow("bitxor", 2, anInteger, anInteger),
	"bitnand":    borrow("bitnand", 2, anInteger, anInteger),
	"bitshr":     borrow("bitshr", 2, anInteger, anInteger),
	"bitushr":    borrow("bitushr", 2, anInteger, anInteger),
	"bitnot":     borrow("bitnot", 1, anInteger),
}

// parameter checks an argument, and gives it the Go type that expr-lang expects.
type parameter func(c call, i int) any

func aString(c call, i int) any   { return c.text(i) }
func anInteger(c call, i int) any { return c.whole(i) }
func aList(c call, i int) any     { return c.list(i) }

func aListOfStrings(c call, i int) any {
	for _, item := range c.list(i) {
		as[string](item, c.name)
	}
	return c.args[i]
}

func borrow(name string, least int, parameters ...parameter) function {
	f := builtin.Builtins[builtin.Index[name]]
	return function{least, len(parameters), func(c call) any {
		for i := range c.args {
			c.args[i] = parameters[i](c, i)
		}
		result, err := invoke(f, c.args)
		if err != nil {
			fail("%s: %s", c.name, oneLine(err.Error()))
		}
		return adopt(result)
	}}
}

func invoke(f *builtin.Function, args []any) (any, error) {
	switch {
	case f.Fast != nil:
		return f.Fast(args[0]), nil
	case f.Safe != nil:
		result, _, err := f.Safe(maxLength, args...)
		return result, err
	}
	return f.Func(args...)
}

// adopt makes a value of a result.
func adopt(result any) any {
	switch result := result.(type) {
	case int:
		return integer(result)
	case []string:
		return listOf(result)
	}
	return result
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}
