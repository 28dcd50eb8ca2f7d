// Package expression is the expression language of workflows: expr-lang, made
// strict, since a wrong route is worse than a stopped one. docs/expressions.md
// is the reference.
//
// expr-lang parses an expression, and supplies the functions on strings, lists
// and dates that are sound as they come. The syntax tree is compiled here, to
// closures over the values of package value. expr-lang's own machine would
// need every read, operator and numeric function replaced by a call, and is
// several times slower in a guest.
package expression

import (
	"fmt"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

// Expression is a compiled expression. It is evaluated during a call of the
// plugin that compiled it, on that call's values.
type Expression struct {
	source string
	root   node
	copied *read  // set if the expression is nothing but this read
	slots  []*any // what one evaluation remembers
	json   []byte
}

// Compile checks source, and declares on s what it reads. The reads are all
// optional, because only one that is reached and not guarded is an error.
func Compile(source string, s *sdk.Setup) (_ *Expression, err error) {
	e := &Expression{source: source}
	defer e.finish(&err)
	c := &compiler{expression: e, setup: s, source: []rune(source)}
	tree := parse(source)
	if e.copied = c.read(tree, false); e.copied != nil {
		e.root = e.copied.value
	} else {
		e.root = c.compile(tree)
	}
	return e, nil
}

// Bool evaluates a condition.
func (e *Expression) Bool() (_ bool, err error) {
	defer e.finish(&err)
	return truth(e.root(), "a condition"), nil
}

// Value evaluates the expression. The result is valid until the call returns.
func (e *Expression) Value() (_ sdk.Value, err error) {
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
