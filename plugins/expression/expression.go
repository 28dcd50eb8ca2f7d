// Package expression is the expression language of workflows: expr-lang, made
// strict, since a wrong route is worse than a stopped one. docs/expressions.md
// is the reference.
//
// expr-lang parses an expression, and supplies the functions on strings, lists
// and dates that are sound as they come. The syntax tree is compiled here, to
// closures over the values of package value. expr-lang's own machine would
// need every read, operator and numeric function replaced by a call, and would
// add a megabyte to the module and several microseconds to each evaluation.
package expression

import (
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// Expression is a compiled expression. It is evaluated during a call of the
// plugin that compiled it, on that call's values.
type Expression struct {
	source string
	root   node
	copied *read      // set if the expression is nothing but this read
	number numberNode // set if it is plain arithmetic
	test   testNode   // set if it compares plain arithmetic
	slots  []*any     // what one evaluation remembers
	json   []byte
}

// Compile checks source, and declares on s what it reads. The reads are all
// optional, because only one that is reached and not guarded is an error.
func Compile(source string, s *sdk.Setup) (_ *Expression, err error) {
	e := &Expression{source: source}
	defer e.finish(&err)
	c := &compiler{expression: e, setup: s, source: []rune(source), reads: map[ast.Node]*read{}}
	tree := parse(source)
	if e.copied = c.read(tree, false); e.copied != nil {
		e.root = e.copied.value
	} else {
		e.root, e.number, e.test = c.compile(tree), c.numberNode(tree), c.testNode(tree)
	}
	return e, nil
}

// Bool evaluates a condition.
func (e *Expression) Bool() (bool, error) {
	if e.test != nil {
		if holds, ok := e.test(); ok {
			return holds, nil
		}
	}
	return e.evaluateBool()
}

func (e *Expression) evaluateBool() (_ bool, err error) {
	defer e.finish(&err)
	return truth(e.root(), "a condition"), nil
}

// Value evaluates the expression. The result is valid until the call returns.
func (e *Expression) Value() (sdk.Value, error) {
	if e.number != nil {
		if n, ok := e.number(); ok {
			e.json = n.Append(e.json[:0])
			return sdk.Raw(e.json), nil
		}
	}
	return e.evaluateValue()
}

func (e *Expression) evaluateValue() (_ sdk.Value, err error) {
	defer e.finish(&err)
	if e.copied != nil {
		return e.copied.json(), nil
	}
	e.json = must(value.Append(e.json[:0], e.root()))
	return sdk.Raw(e.json), nil
}

// failure is the panic that ends a compilation or an evaluation. It never leaves the package.
type failure struct{ err error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func must[T any](result T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return result
}

// finish forgets the values of a call, and turns a failure into an error. It must be deferred.
func (e *Expression) finish(err *error) {
	for _, slot := range e.slots {
		*slot = nil
	}
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = fmt.Errorf("%w, in `%s`", cause.err, oneLine(e.source))
	default:
		panic(cause)
	}
}

// slot returns a place that is nil at the start of each evaluation.
func (e *Expression) slot() *any {
	slot := new(any)
	e.slots = append(e.slots, slot)
	return slot
}
