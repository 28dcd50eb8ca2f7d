package sdk_test

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/sdk"
)

func TestNumbersAgreeWithBigRat(t *testing.T) {
	written := rapid.OneOf(
		rapid.StringMatching(`-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,4})?([eE][+-]?[0-9]{1,2})?`),
		rapid.StringMatching(`-?(922337203685477580[6-9]|1844674407370955161[5-7]|9{19}|0)`),
		rapid.StringMatching(`-?[01](\.[01]0?)?(e-?[01])?`),
	)
	rapid.Check(t, func(t *rapid.T) {
		var numbers [2]sdk.Number
		var exact [2]big.Rat
		for i := range numbers {
			text := written.Draw(t, "number")
			n, err := sdk.ParseNumber(text)
			require.NoError(t, err)
			require.Equal(t, text, n.String())
			numbers[i] = n
			exact[i].SetString(text)

			whole, ok := n.Int64()
			require.Equal(t, exact[i].IsInt() && exact[i].Num().IsInt64(), ok)
			if ok {
				require.Equal(t, exact[i].Num().Int64(), whole)
			}
		}
		require.Equal(t, exact[0].Cmp(&exact[1]), numbers[0].Cmp(numbers[1]))
	})
}

func TestParseNumberTakesOnlyJSON(t *testing.T) {
	for _, text := range []string{"", "-", "01", "1.", "NaN", "0x1", `"1"`, "1 2"} {
		_, err := sdk.ParseNumber(text)
		assert.ErrorContains(t, err, "is not a number", text)
	}
}

func TestTextAgreesWithEncodingJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		var got string
		require.NoError(t, json.Unmarshal(sdk.Text(s).JSON(), &got))
		require.Equal(t, string([]rune(s)), got)

		quoted := rapid.StringMatching(`"([a-zé]|\\["\\/bfnrt]|\\u(00e9|d83d|de00|0000))*"`).Draw(t, "quoted")
		var want string
		require.NoError(t, json.Unmarshal([]byte(quoted), &want))
		got, err := sdk.Raw([]byte(quoted)).Text()
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

func TestItemsAndMembers(t *testing.T) {
	var seen []string
	err := sdk.Raw([]byte(" { \"a\" : [ 1 , \"]\\\"\" , { \"b\" : [] } ] ,\n\"\":[] } ")).Members(func(key string, v sdk.Value) error {
		seen = append(seen, key)
		return v.Items(func(item sdk.Value) error {
			seen = append(seen, string(item.JSON()))
			return nil
		})
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "1", `"]\""`, `{ "b" : [] }`, ""}, seen)
}

func TestBriefCutsBetweenCharacters(t *testing.T) {
	brief := sdk.Text(strings.Repeat("é", 100)).Brief()
	assert.True(t, utf8.ValidString(brief))
	assert.Less(t, len(brief), 70)
}
