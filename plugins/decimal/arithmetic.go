package decimal

import (
	"errors"
	"math"
	"strconv"

	"github.com/braid-engine/braid/sdk"
)

// Add returns a + b.
func Add(a, b sdk.Number) (sdk.Number, error) {
	if x, y, ok := integers(a, b); ok {
		sum := x + y
		return integer(sum, (sum > x) == (y > 0))
	}
	return apply(a, b, exact.plus)
}

// Sub returns a - b.
func Sub(a, b sdk.Number) (sdk.Number, error) {
	if x, y, ok := integers(a, b); ok {
		difference := x - y
		return integer(difference, (difference < x) == (y > 0))
	}
	return apply(a, b, func(x, y exact) exact { return x.plus(y.negated()) })
}

// Mul returns a × b.
func Mul(a, b sdk.Number) (sdk.Number, error) {
	if x, y, ok := integers(a, b); ok {
		product := x * y
		return integer(product, x == 0 || product/x == y && (x != -1 || y != math.MinInt64))
	}
	return apply(a, b, exact.times)
}

// Div returns a / b, which is a fraction if b does not divide a.
func Div(a, b sdk.Number) (sdk.Number, error) {
	if Sign(b) == 0 {
		return sdk.Number{}, ErrDivisionByZero
	}
	if x, y, ok := integers(a, b); ok && x%y == 0 {
		return integer(x/y, x != math.MinInt64 || y != -1)
	}
	return apply(a, b, exact.over)
}

// Rem returns the remainder of a / b, with the sign of a.
func Rem(a, b sdk.Number) (sdk.Number, error) {
	x, y, ok := integers(a, b)
	if !ok {
		return sdk.Number{}, errors.New("% takes 64-bit integers")
	}
	if y == 0 {
		return sdk.Number{}, ErrDivisionByZero
	}
	return sdk.Int(x % y), nil
}

// Neg returns -a. It keeps every digit of a fraction.
func Neg(a sdk.Number) (sdk.Number, error) {
	if x, ok := a.Int64(); ok {
		return integer(-x, x != math.MinInt64)
	}
	text := a.String()
	if text[0] == '-' {
		return sdk.ParseNumber(text[1:])
	}
	return sdk.ParseNumber("-" + text)
}

// Sign returns -1, 0 or 1.
func Sign(a sdk.Number) int { return a.Cmp(sdk.Number{}) }

// Mean returns the average of one or more numbers. It rounds once, and their sum need not fit.
func Mean(numbers []sdk.Number) (sdk.Number, error) {
	sum := exactInt(0)
	for _, n := range numbers {
		x, err := exactOf(n)
		if err != nil {
			return sdk.Number{}, err
		}
		sum = sum.plus(x)
	}
	return sum.over(exactInt(int64(len(numbers)))).number()
}

// Mode is a direction of rounding.
type Mode int

// The modes.
const (
	Nearest Mode = iota // halves away from zero
	Floor
	Ceiling
	Truncate
)

// Round rounds to so many places after the point, or before it if places is negative.
func Round(a sdk.Number, places int, mode Mode) (sdk.Number, error) {
	x, err := exactOf(a)
	if err != nil {
		return sdk.Number{}, err
	}
	const beyondAnyDigit = maxMagnitude + maxDigits
	x, _ = x.round(-min(max(places, -beyondAnyDigit), beyondAnyDigit), mode)
	return x.number()
}

// FromFloat rounds the result of a function that has no exact decimal form.
func FromFloat(f float64) (sdk.Number, error) {
	switch {
	case math.IsNaN(f):
		return sdk.Number{}, errors.New("the result is not a real number")
	case math.IsInf(f, 0):
		return sdk.Number{}, ErrRange
	case math.Abs(f) >= math.Pow10(precision):
		return sdk.Number{}, ErrInexact
	}
	n, err := sdk.ParseNumber(strconv.FormatFloat(f, 'e', precision-1, 64))
	if err != nil {
		return n, err
	}
	return apply(n, sdk.Number{}, exact.plus)
}

func integers(a, b sdk.Number) (x, y int64, ok bool) {
	if x, ok = a.Int64(); ok {
		y, ok = b.Int64()
	}
	return x, y, ok
}

func integer(i int64, fits bool) (sdk.Number, error) {
	if !fits {
		return sdk.Number{}, ErrOverflow
	}
	return sdk.Int(i), nil
}

func apply(a, b sdk.Number, operation func(x, y exact) exact) (sdk.Number, error) {
	x, err := exactOf(a)
	if err != nil {
		return sdk.Number{}, err
	}
	y, err := exactOf(b)
	if err != nil {
		return sdk.Number{}, err
	}
	return operation(x, y).number()
}
