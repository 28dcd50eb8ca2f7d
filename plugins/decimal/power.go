package decimal

import (
	"math"

	"github.com/braid-engine/braid/sdk"
)

// Pow returns a to the power b.
func Pow(a, b sdk.Number) (sdk.Number, error) {
	base, err := exactOf(a)
	if err != nil {
		return sdk.Number{}, err
	}
	if Sign(a) == 0 && Sign(b) < 0 {
		return sdk.Number{}, ErrDivisionByZero
	}
	n, whole := b.Int64()
	if !whole {
		return root(a, b)
	}
	power, ok := base.power(n)
	if n < 0 && ok {
		power = exactInt(1).over(power)
	}
	result, err := sdk.Number{}, ErrRange
	if ok {
		result, err = power.number()
	}
	if _, ofInteger := a.Int64(); ofInteger && n >= 0 {
		i, fits := result.Int64()
		return integer(i, fits && err == nil)
	}
	return result, err
}

// power raises x to the size of n, by squaring. It works with far more digits
// than a result keeps, and reports false once it is out of range.
func (x exact) power(n int64) (exact, bool) {
	result := exactInt(1)
	for ; n != 0; n /= 2 {
		if !inRange(int64(x.magnitude())) {
			return result, false
		}
		if n%2 != 0 {
			result = result.times(x).shortened()
		}
		x = x.times(x).shortened()
	}
	return result, true
}

func (x exact) shortened() exact {
	x, _ = x.round(x.magnitude()-maxDigits, Nearest)
	return x
}

// root raises a to a power that is not whole.
func root(a, b sdk.Number) (sdk.Number, error) {
	if _, err := exactOf(b); err != nil {
		return sdk.Number{}, err
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	result := math.Pow(x, y)
	if result == 0 && x != 0 {
		return sdk.Number{}, ErrRange
	}
	return FromFloat(result)
}
