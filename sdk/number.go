package sdk

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Number is a JSON number of any size, with its digits as written. The zero
// Number is 0. Compare numbers with Cmp, since == tells 1 from 1.0.
type Number struct {
	small int64
	text  string // empty when the number is written just as small prints
}

// Int returns i as a number.
func Int(i int64) Number { return Number{small: i} }

// ParseNumber reads a number in JSON's notation.
func ParseNumber(text string) (Number, error) {
	if v := Raw([]byte(text)); v.Type() == TypeNumber && json.Valid(v.raw) {
		return numberOf(v.raw), nil
	}
	return Number{}, fmt.Errorf("%s is not a number", Text(text).Brief())
}

// numberOf takes a valid JSON number. Integers cost no allocation.
func numberOf(raw []byte) Number {
	const int64Digits = 19
	digits, sign := raw, int64(1)
	if raw[0] == '-' {
		digits, sign = raw[1:], -1
	}
	var small int64
	for _, c := range digits {
		if c < '0' || c > '9' {
			return Number{text: string(raw)}
		}
		small = small*10 + sign*int64(c-'0')
	}
	// Nineteen digits wrap at most once, which changes the sign.
	if len(digits) <= int64Digits && (small < 0) == (sign < 0) {
		return Number{small: small}
	}
	return Number{text: string(raw)}
}

// Append appends the number as written.
func (n Number) Append(dst []byte) []byte {
	if n.text != "" {
		return append(dst, n.text...)
	}
	return strconv.AppendInt(dst, n.small, 10)
}

func (n Number) String() string {
	if n.text != "" {
		return n.text
	}
	return strconv.FormatInt(n.small, 10)
}

// Value returns the number as a value.
func (n Number) Value() Value { return Value{raw: n.Append(nil)} }

// Int64 returns the number if it is whole and fits, as 3, 3.0 and 3e2 do.
func (n Number) Int64() (int64, bool) {
	if n.text == "" {
		return n.small, true
	}
	return n.parseInt64()
}

func (n Number) parseInt64() (int64, bool) {
	if n.text[len(n.text)-1] != '0' && isPlainFraction(n.text) {
		return 0, false
	}
	sign, digits, exponent := n.Parts()
	if exponent < 0 || exponent > 18 {
		return 0, false
	}
	prefix := "0"
	if sign < 0 {
		prefix = "-"
	}
	i, err := strconv.ParseInt(prefix+digits+strings.Repeat("0", int(exponent)), 10, 64)
	return i, err == nil
}

// isPlainFraction reports whether a number has a point and no exponent.
func isPlainFraction(text string) bool {
	i := len(text) - 1
	for i > 0 && text[i] >= '0' && text[i] <= '9' {
		i--
	}
	return text[i] == '.'
}

// Float64 returns the nearest float64, or false if the number is beyond them all.
func (n Number) Float64() (float64, bool) {
	if n.text == "" {
		return float64(n.small), true
	}
	f, err := strconv.ParseFloat(n.text, 64)
	return f, err == nil
}

// Parts returns the number as sign × digits × 10^exponent. The digits neither
// start nor end with 0, and zero has none.
func (n Number) Parts() (sign int, digits string, exponent int64) {
	digits, sign = n.String(), 1
	if digits[0] == '-' {
		digits, sign = digits[1:], -1
	}
	if e := max(strings.IndexByte(digits, 'e'), strings.IndexByte(digits, 'E')); e >= 0 {
		// ParseInt saturates, and 62 bits leave room for the sums below.
		exponent, _ = strconv.ParseInt(digits[e+1:], 10, 62)
		digits = digits[:e]
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	all := strings.TrimLeft(whole+fraction, "0")
	if digits = strings.TrimRight(all, "0"); digits == "" {
		return 0, "", 0
	}
	return sign, digits, exponent + int64(len(all)-len(digits)-len(fraction))
}

// Cmp returns -1, 0 or 1 as n is less than, equal to or more than m. It is exact.
func (n Number) Cmp(m Number) int {
	if n.text == "" && m.text == "" {
		return cmp.Compare(n.small, m.small)
	}
	nSign, nDigits, nExponent := n.Parts()
	mSign, mDigits, mExponent := m.Parts()
	if nSign != mSign {
		return cmp.Compare(nSign, mSign)
	}
	if order := cmp.Compare(nExponent+int64(len(nDigits)), mExponent+int64(len(mDigits))); order != 0 {
		return nSign * order
	}
	return nSign * strings.Compare(nDigits, mDigits)
}

// UnmarshalJSON lets a config hold a number.
func (n *Number) UnmarshalJSON(data []byte) (err error) {
	*n, err = Raw(data).Number()
	return err
}

// JSONSchema allows any number.
func (Number) JSONSchema() string { return `{"type":"number"}` }
