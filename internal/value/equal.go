package value

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
)

// Equal reports whether two values mean the same: 1.0 equals 1, and the order
// of an object's members does not matter. Numbers are compared exactly.
func Equal(a, b JSON) bool { return a == b || a.Normal() == b.Normal() }

// Normal returns the one spelling that all equal values share.
func (v JSON) Normal() JSON {
	switch v.Type() {
	case "number":
		return JSON(normalNumber(string(v)))
	case "string":
		return Text(v.Text())
	case "array":
		var items []JSON
		for _, item := range v.Members {
			items = append(items, item.Normal())
		}
		return List(items)
	case "object":
		var members []Member
		for name, member := range v.Members {
			members = append(members, Member{name, member.Normal()})
		}
		slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.Name, b.Name) })
		return Object(members)
	}
	return v
}

// normalNumber writes a number as digits with no zero at either end, and an
// exponent. It never expands the exponent, which may be huge.
func normalNumber(number string) string {
	sign := ""
	if number[0] == '-' {
		sign, number = "-", number[1:]
	}
	mantissa, power, _ := strings.Cut(strings.ToLower(number), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	exponent := new(big.Int)
	if power != "" {
		exponent.SetString(power, 10)
	}
	exponent.Add(exponent, big.NewInt(int64(len(padded)-len(digits)-len(fraction))))
	return sign + digits + "e" + exponent.String()
}
