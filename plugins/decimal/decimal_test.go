package decimal_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/plugins/decimal"
	"github.com/braid-engine/braid/sdk"
)

var numbers = rapid.OneOf(
	rapid.Map(rapid.Int64(), sdk.Int),
	rapid.Map(rapid.SampledFrom([]int64{0, 1, -1, 2, math.MaxInt64, math.MinInt64}), sdk.Int),
	rapid.Map(rapid.StringMatching(`-?(0|[1-9][0-9]{0,16})\.[0-9]{1,18}(e-?[0-9])?`), func(text string) sdk.Number {
		n, _ := sdk.ParseNumber(text)
		return n
	}),
)

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func isInt64(r *big.Rat) bool { return r.IsInt() && r.Num().IsInt64() }

// expected states the package's rules on the exact result. Nil stands for a failure.
func expected(exact *big.Rat, ofIntegers bool) *big.Rat {
	if isInt64(exact) {
		return exact
	}
	if ofIntegers && exact.IsInt() {
		return nil
	}
	ten, unit := rat("10"), rat("1")
	size := func() *big.Rat { return new(big.Rat).Quo(new(big.Rat).Abs(exact), unit) }
	for size().Cmp(rat("1e15")) >= 0 {
		unit.Mul(unit, ten)
	}
	for size().Cmp(rat("1e14")) < 0 {
		unit.Quo(unit, ten)
	}
	rounded := rat(new(big.Rat).Quo(exact, unit).FloatString(0))
	if rounded.Mul(rounded, unit).Cmp(exact) != 0 && unit.Cmp(rat("1")) > 0 {
		return nil
	}
	return rounded
}

func check(t *rapid.T, want *big.Rat, got sdk.Number, err error) {
	if want == nil {
		require.ErrorContains(t, err, "overflow")
		return
	}
	require.NoError(t, err)
	require.Equal(t, want.String(), rat(got.String()).String())
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	for name, c := range map[string]struct {
		operate func(a, b sdk.Number) (sdk.Number, error)
		model   func(z, x, y *big.Rat) *big.Rat
	}{
		"add": {decimal.Add, (*big.Rat).Add}, "sub": {decimal.Sub, (*big.Rat).Sub},
		"mul": {decimal.Mul, (*big.Rat).Mul}, "div": {decimal.Div, (*big.Rat).Quo},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
			x, y := rat(a.String()), rat(b.String())
			got, err := c.operate(a, b)
			if name == "div" && y.Sign() == 0 {
				require.ErrorIs(t, err, decimal.ErrDivisionByZero)
				return
			}
			check(t, expected(c.model(new(big.Rat), x, y), isInt64(x) && isInt64(y)), got, err)
		}))
	}
}

func TestPowAgreesWithBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, n := numbers.Filter(func(n sdk.Number) bool { return decimal.Sign(n) != 0 }).Draw(t, "a"), rapid.Int64Range(-6, 6).Draw(t, "n")
		x, exact := rat(a.String()), rat("1")
		for range max(n, -n) {
			exact.Mul(exact, x)
		}
		if n < 0 {
			exact.Inv(exact)
		}
		got, err := decimal.Pow(a, sdk.Int(n))
		check(t, expected(exact, isInt64(x)), got, err)
	})
}

func TestRoundAgreesWithBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, places := numbers.Draw(t, "a"), rapid.IntRange(0, 4).Draw(t, "places")
		x := rat(a.String())
		got, err := decimal.Round(a, places, decimal.Nearest)
		check(t, expected(rat(x.FloatString(places)), false), got, err)

		got, err = decimal.Round(a, 0, decimal.Floor)
		check(t, expected(new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())), false), got, err)
	})
}
