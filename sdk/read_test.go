package sdk_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

func TestTypedReads(t *testing.T) {
	p := plugintest.Configure(t, conditionOf(func(s *sdk.Setup) sdk.ConditionFunc {
		n, i, f, text := s.Number("n"), s.Int("i"), s.Float("token.f"), s.Text("order.lines.1")
		b, at, v, o, why := s.Bool("b"), s.Time("system.now"), s.Value("v"), s.Optional("o"), s.Why()
		return func() (bool, error) {
			*why = fmt.Sprintln(n, *i, *f, *text, *b, at.Year(), v.Brief(), o.IsSet())
			return true, nil
		}
	}), abi.KindCondition, "p", "")
	good := plugintest.Values{
		"n": plugintest.JSON("1.50e400"), "i": plugintest.JSON("3.0"), "token.f": 0.5, "b": true, "v": nil,
		"order": plugintest.JSON(`{"lines":["a","b"]}`), "system.now": "2027-01-04T09:00:00Z",
	}
	assert.Equal(t, "1.50e400 3 0.5 b true 2027 null false\n", p.Call(good).Why)

	for want, bad := range map[string]plugintest.Values{
		`n is "5", not a number`:                                   {"n": "5"},
		`n is null, not a number`:                                  {"n": nil},
		`i is 1.5, not a 64-bit integer`:                           {"i": 1.5},
		`i is 9223372036854775808, not a 64-bit integer`:           {"i": uint64(1 << 63)},
		`token.f is 1e400, not a number in the range of a float64`: {"token.f": plugintest.JSON("1e400")},
		`order.lines.1 is 2, not a string`:                         {"order": plugintest.JSON(`{"lines":[1,2]}`)},
		`order.lines.1 is not set`:                                 {"order": 1},
		`b is 0, not a boolean`:                                    {"b": 0},
		`system.now is "noon", not an RFC 3339 time`:               {"system.now": "noon"},
	} {
		values := maps.Clone(good)
		maps.Copy(values, bad)
		assert.Equal(t, abi.Answer{Error: want}, p.Call(values))
	}
}

func TestAPathIsSentOnceAndIsOptionalOnlyIfAlways(t *testing.T) {
	p := plugintest.Configure(t, conditionOf(func(s *sdk.Setup) sdk.ConditionFunc {
		s.Optional("a")
		s.Int("a")
		s.OptionalPath(abi.Path{"b", "c.d"})
		return holds
	}), abi.KindCondition, "p", "")
	assert.Equal(t, []abi.Path{{"a"}, {"b", "c.d"}}, p.Setup.Reads)
	assert.Equal(t, []abi.Path{{"b", "c.d"}}, p.Setup.Optional)
}

func TestAReadCannotBeDeclaredDuringACall(t *testing.T) {
	p := plugintest.Configure(t, conditionOf(func(s *sdk.Setup) sdk.ConditionFunc {
		return func() (bool, error) { return *s.Bool("late"), nil }
	}), abi.KindCondition, "p", "")
	assert.Contains(t, p.Call(plugintest.Values{"late": true}).Error, "late is declared during a call")
}

func TestAJoinSeesNothingOfAnEarlierCall(t *testing.T) {
	p := plugintest.Configure(t, moduleOf(sdk.Join("p", "", func(_ sdk.NoConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
		event, weight, from := s.Event(), s.Int("weight"), s.Text("call.from")
		return func() (sdk.Verdict, error) {
			return sdk.Verdict{Do: abi.DoFire, Outcome: fmt.Sprintf("%s,%d,%s", *event, *weight, *from)}, nil
		}, nil
	})), abi.KindJoin, "p", "")
	assert.Equal(t, "arrived,3,a", p.Call(plugintest.Values{"call.event": "arrived", "weight": 3, "call.from": "a"}).Outcome)
	assert.Equal(t, "opened,0,", p.Call(plugintest.Values{"call.event": "opened"}).Outcome)
	assert.Equal(t, "weight is not set", p.Call(plugintest.Values{"call.event": "arrived"}).Error)
}

func TestAMisspelledMemberIsNamed(t *testing.T) {
	p := plugintest.Configure(t, conditionOf(func(s *sdk.Setup) sdk.ConditionFunc {
		customer := s.Value("customer")
		return func() (bool, error) {
			vip, err := customer.Member("vip")
			if err != nil {
				return false, err
			}
			return vip.Bool()
		}
	}), abi.KindCondition, "p", "")
	for customer, want := range map[plugintest.JSON]string{
		`{"vip":true}`:          "",
		`{"v\u0069p":true}`:     "",
		`{"VIP":true,"name":1}`: "customer.vip is not set: customer has VIP, name",
		`{}`:                    "customer.vip is not set: customer has no members",
		`{"vip":"yes"}`:         `customer.vip is "yes", not a boolean`,
		`[1]`:                   "customer is [1], not a map",
	} {
		assert.Equal(t, want, p.Call(plugintest.Values{"customer": customer}).Error)
	}
}
