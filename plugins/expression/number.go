package expression

import (
	"math"
	"slices"

	"github.com/braid-engine/braid/plugins/decimal"
	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

var numberFunctions = map[string]function{
	"abs":    {1, 1, abs},
	"ceil":   {1, 2, rounding(decimal.Ceiling)},
	"floor":  {1, 2, rounding(decimal.Floor)},
	"round":  {1, 2, rounding(decimal.Nearest)},
	"log2":   {1, 1, log2},
	"bitshl": {2, 2, shiftLeft},
	"min":    {1, many, func(c call) any { return slices.MinFunc(c.sample(), order) }},
	"max":    {1, many, func(c call) any { return slices.MaxFunc(c.sample(), order) }},
	"mean":   {1, many, func(c call) any { return must(decimal.Mean(c.numbers(c.sample()))) }},
	"median": {1, many, median},
}

func order(a, b any) int { return must(value.Compare(a, b)) }

// sample returns the arguments, with lists opened at any depth. It is not empty.
func (c call) sample() []any {
	items := flatten(nil, c.args)
	if len(items) == 0 {
		fail("%s of an empty list has no value", c.name)
	}
	order(items[0], items[0]) // a lone item must be of a type that has an order too
	return items
}

func (c call) numbers(items []any) []sdk.Number {
	var numbers []sdk.Number
	for _, item := range items {
		numbers = append(numbers, as[sdk.Number](item, c.name))
	}
	return numbers
}

func abs(c call) any {
	n := c.number()
	if decimal.Sign(n) < 0 {
		return must(decimal.Neg(n))
	}
	return n
}

func rounding(mode decimal.Mode) func(call) any {
	return func(c call) any {
		places := 0
		if len(c.args) > 1 {
			places = c.whole(1)
		}
		return must(decimal.Round(c.number(), places, mode))
	}
}

func truncate(n sdk.Number) (int64, error) {
	n, err := decimal.Round(n, 0, decimal.Truncate)
	i, fits := n.Int64()
	if err == nil && !fits {
		err = decimal.ErrOverflow
	}
	return i, err
}

func log2(c call) any {
	if decimal.Sign(c.number()) <= 0 {
		fail("%s needs a number above zero, not %s", c.name, c.number())
	}
	f, _ := c.number().Float64() // one out of range gives an infinite result, which fails
	return must(decimal.FromFloat(math.Log2(f)))
}

func shiftLeft(c call) any {
	n, by := c.whole(0), c.whole(1)
	if by < 0 {
		fail("%s cannot shift by %d", c.name, by)
	}
	if n<<by>>by != n {
		panic(failure{decimal.ErrOverflow})
	}
	return integer(n << by)
}

func median(c call) any {
	sample := c.sample()
	numbers := c.numbers(sorted(c, sample, sample, nil))
	middle := len(numbers) / 2
	if len(numbers)%2 == 1 {
		return numbers[middle]
	}
	return must(decimal.Mean(numbers[middle-1 : middle+1]))
}
