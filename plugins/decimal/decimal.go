// Package decimal is the arithmetic of expressions.
//
// A result that is whole and fits 64 bits is exact. Any other is rounded to 15
// significant digits, halves away from zero. An operation fails if it takes
// integers out of 64 bits, or if rounding would change digits before the point.
package decimal

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/sdk"
)

const (
	precision = 15
	// maxMagnitude is the largest power of ten that a number may reach, up or
	// down. It keeps every result within what a float64 can hold.
	maxMagnitude = 308
	// maxDigits bounds the work of one operation.
	maxDigits = 100
)

// The ways in which arithmetic fails.
var (
	ErrOverflow       = errors.New("integer overflow: the result does not fit 64 bits")
	ErrRange          = errors.New("overflow: the result is too large or too small to hold")
	ErrInexact        = errors.New("overflow: the result needs more than 15 significant digits before the point")
	ErrDivisionByZero = errors.New("division by zero")
)

// exact is coefficient × 10^exponent. Operations never change their operands.
type exact struct {
	coefficient *big.Int
	exponent    int
}

func exactInt(i int64) exact { return exact{big.NewInt(i), 0} }

func exactOf(n sdk.Number) (exact, error) {
	if i, ok := n.Int64(); ok {
		return exactInt(i), nil
	}
	if !strings.ContainsAny(n.String(), ".eE") {
		return exact{}, fmt.Errorf("cannot compute with %s: it does not fit 64 bits", n.Value().Brief())
	}
	sign, digits, exponent := n.Parts()
	if len(digits) > maxDigits || !inRange(exponent+int64(len(digits))) {
		return exact{}, fmt.Errorf("cannot compute with %s: it is too large, too small or too long", n.Value().Brief())
	}
	coefficient := new(big.Int)
	if small, err := strconv.ParseInt(digits, 10, 64); err == nil {
		coefficient.SetInt64(small)
	} else {
		coefficient.SetString(digits, 10)
	}
	if sign < 0 {
		coefficient.Neg(coefficient)
	}
	return exact{coefficient, int(exponent)}, nil
}

func inRange(magnitude int64) bool { return -maxMagnitude < magnitude && magnitude <= maxMagnitude }

// commonPowers are the powers of ten that most operations need.
var commonPowers = func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for len(powers) < 64 {
		powers = append(powers, new(big.Int).Mul(powers[len(powers)-1], big.NewInt(10)))
	}
	return powers
}()

// tenTo returns 10^n, which must not be changed.
func tenTo(n int) *big.Int {
	if n < len(commonPowers) {
		return commonPowers[n]
	}
	return new(big.Int).Exp(tenTo(1), big.NewInt(int64(n)), nil)
}

// shifted returns a new integer, the coefficient × 10^n.
func (x exact) shifted(n int) *big.Int { return new(big.Int).Mul(x.coefficient, tenTo(n)) }

func (x exact) digits() int {
	n := max(x.coefficient.BitLen()*3/10, 1) // never too many, as 2^10 is above 10^3
	for x.coefficient.CmpAbs(tenTo(n)) >= 0 {
		n++
	}
	return n
}

// magnitude is the number of digits before the point, or minus the zeros after it.
func (x exact) magnitude() int { return x.digits() + x.exponent }

func (x exact) negated() exact { return exact{new(big.Int).Neg(x.coefficient), x.exponent} }

func (x exact) plus(y exact) exact {
	if x.exponent < y.exponent {
		x, y = y, x
	}
	sum := x.shifted(x.exponent - y.exponent)
	return exact{sum.Add(sum, y.coefficient), y.exponent}
}

func (x exact) times(y exact) exact {
	return exact{new(big.Int).Mul(x.coefficient, y.coefficient), x.exponent + y.exponent}
}

// over divides by a y that is not zero. A quotient that does not end is cut
// well beyond the precision and given a last digit of 1, so that it rounds as
// the true one does and never passes for exact.
func (x exact) over(y exact) exact {
	shift := y.digits() + 2*precision
	quotient, remainder := new(big.Int).QuoRem(x.shifted(shift), y.coefficient, new(big.Int))
	quotient.Mul(quotient, tenTo(1))
	if remainder.Sign() != 0 {
		quotient.Add(quotient, big.NewInt(int64(quotient.Sign())))
	}
	return exact{quotient, x.exponent - y.exponent - shift - 1}
}

// round returns a multiple of 10^exponent, and whether that is x itself.
func (x exact) round(exponent int, mode Mode) (exact, bool) {
	if x.exponent >= exponent {
		return x, true
	}
	unit := tenTo(exponent - x.exponent)
	quotient, remainder := new(big.Int).QuoRem(x.coefficient, unit, new(big.Int))
	sign := remainder.Sign()
	if mode == Floor && sign < 0 || mode == Ceiling && sign > 0 ||
		mode == Nearest && remainder.Lsh(remainder, 1).CmpAbs(unit) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(sign)))
	}
	return exact{quotient, exponent}, sign == 0
}

// number applies the package's rules to a result.
func (x exact) number() (sdk.Number, error) {
	if x.coefficient.Sign() == 0 {
		return sdk.Int(0), nil
	}
	magnitude := x.magnitude()
	if !inRange(int64(magnitude)) {
		return sdk.Number{}, ErrRange
	}
	if whole, same := x.round(0, Truncate); same {
		if i := whole.shifted(whole.exponent); i.IsInt64() {
			return sdk.Int(i.Int64()), nil
		}
	}
	rounded, same := x.round(magnitude-precision, Nearest)
	if !same && magnitude > precision {
		return sdk.Number{}, ErrInexact
	}
	return sdk.ParseNumber(rounded.String())
}

// String uses an exponent only for a very small number, or one beyond 64 bits.
func (x exact) String() string {
	all, sign := x.coefficient.String(), ""
	if all[0] == '-' {
		all, sign = all[1:], "-"
	}
	digits, point := strings.TrimRight(all, "0"), len(all)+x.exponent
	switch {
	case point > 18 || point < -6:
		return sign + strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "e" + strconv.Itoa(point-1)
	case point <= 0:
		return sign + "0." + strings.Repeat("0", -point) + digits
	case point >= len(digits):
		return sign + digits + strings.Repeat("0", point-len(digits))
	}
	return sign + digits[:point] + "." + digits[point:]
}
