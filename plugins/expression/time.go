package expression

import (
	"time"
	_ "time/tzdata" // a guest has no files to read zones from

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/plugins/decimal"
	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

func (c *compiler) now(arguments []ast.Node) node {
	if len(arguments) > 0 {
		fail("now() takes no arguments: write now().In(timezone(NAME))")
	}
	now := c.setup.Optional("system.now")
	return func() any { return must(now.Time()) }
}

// timeArithmetic applies an operator to times and durations, and fails on anything else.
func timeArithmetic(operator string, a, b any) any {
	type form struct {
		a        value.Type
		operator string
		b        value.Type
	}
	switch (form{value.TypeOf(a), operator, value.TypeOf(b)}) {
	case form{value.Time, "+", value.Duration}:
		return a.(time.Time).Add(b.(time.Duration))
	case form{value.Time, "-", value.Duration}:
		return a.(time.Time).Add(durationOf(must(decimal.Neg(nanoseconds(b)))))
	case form{value.Time, "-", value.Time}:
		return between(a.(time.Time), b.(time.Time))
	case form{value.Duration, "+", value.Time}, form{value.Number, "*", value.Duration}:
		return timeArithmetic(operator, b, a)
	case form{value.Duration, "+", value.Duration}:
		return durationOf(must(decimal.Add(nanoseconds(a), nanoseconds(b))))
	case form{value.Duration, "-", value.Duration}:
		return durationOf(must(decimal.Sub(nanoseconds(a), nanoseconds(b))))
	case form{value.Duration, "*", value.Number}:
		return scale(a, decimal.Mul, b)
	case form{value.Duration, "/", value.Number}:
		return scale(a, decimal.Div, b)
	case form{value.Duration, "/", value.Duration}:
		return must(decimal.Div(nanoseconds(a), nanoseconds(b)))
	}
	fail("cannot apply %s to %s and %s", operator, value.Describe(a), value.Describe(b))
	return nil
}

func nanoseconds(duration any) sdk.Number { return sdk.Int(int64(duration.(time.Duration))) }

func durationOf(nanoseconds sdk.Number) time.Duration {
	return time.Duration(must(truncate(nanoseconds)))
}

// scale works in seconds, since a year has more nanoseconds than a fraction has digits.
func scale(duration any, operate func(a, b sdk.Number) (sdk.Number, error), by any) time.Duration {
	second := nanoseconds(time.Second)
	seconds := must(operate(must(decimal.Div(nanoseconds(duration), second)), by.(sdk.Number)))
	return durationOf(must(decimal.Mul(seconds, second)))
}

func between(later, earlier time.Time) time.Duration {
	d := later.Sub(earlier)
	if !earlier.Add(d).Equal(later) {
		fail("overflow: a duration is at most 292 years")
	}
	return d
}

func (c *compiler) method(callee *ast.MemberNode, arguments []ast.Node, guarded bool) node {
	name := callee.Property.(*ast.StringNode).Value
	m, ok := methods[name]
	if !ok {
		fail("unknown method %s(): only times and durations have methods", name)
	}
	name += "()"
	m.checkCount(name, len(arguments))
	nodes := c.compileAll(arguments)
	return c.link(callee.Node, guarded, func(receiver any) any {
		return m.apply(call{name: name, receiver: receiver, args: evaluateAll(nodes)})
	})
}

// methods are those of Go's time.Time and time.Duration, which expr-lang reaches by reflection.
var methods = map[string]function{
	"Year":      timePart(time.Time.Year),
	"Month":     timePart(time.Time.Month),
	"Day":       timePart(time.Time.Day),
	"Hour":      timePart(time.Time.Hour),
	"Minute":    timePart(time.Time.Minute),
	"Second":    timePart(time.Time.Second),
	"Weekday":   timePart(time.Time.Weekday),
	"YearDay":   timePart(time.Time.YearDay),
	"Unix":      timePart(time.Time.Unix),
	"UnixMilli": timePart(time.Time.UnixMilli),
	"UTC":       {0, 0, func(c call) any { return c.time().UTC() }},
	"In":        timeMethod(time.Time.In),
	"Format":    timeMethod(time.Time.Format),
	"Add":       timeMethod(time.Time.Add),
	"Sub":       timeMethod(between),
	"Truncate":  timeMethod(time.Time.Truncate),
	"Round":     timeMethod(time.Time.Round),
	"Before":    timeMethod(time.Time.Before),
	"After":     timeMethod(time.Time.After),
	"Equal":     timeMethod(time.Time.Equal),
	"AddDate":   {3, 3, addDate},

	"Hours":        durationIn(time.Hour),
	"Minutes":      durationIn(time.Minute),
	"Seconds":      durationIn(time.Second),
	"Milliseconds": durationIn(time.Millisecond),
}

func (c call) time() time.Time { return as[time.Time](c.receiver, c.name) }

func timePart[I ~int | ~int64](part func(time.Time) I) function {
	return function{0, 0, func(c call) any { return sdk.Int(int64(part(c.time()))) }}
}

func timeMethod[A, R any](method func(time.Time, A) R) function {
	return function{1, 1, func(c call) any { return method(c.time(), as[A](c.args[0], c.name)) }}
}

func durationIn(unit time.Duration) function {
	return function{0, 0, func(c call) any { return timeArithmetic("/", as[time.Duration](c.receiver, c.name), unit) }}
}

func addDate(c call) any {
	const most = 10_000 * 366 // far below where the calendar's arithmetic wraps
	for i := range c.args {
		if n := c.whole(i); n < -most || n > most {
			fail("overflow: %d is too much for %s", n, c.name)
		}
	}
	return c.time().AddDate(c.whole(0), c.whole(1), c.whole(2))
}
