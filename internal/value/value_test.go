package value_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/braid-engine/braid/internal/seeded"
	"github.com/braid-engine/braid/internal/value"
)

var numbers = rapid.StringMatching(`-?(0|[12][012]{0,2})(\.[012]{1,2})?([eE][-+]?0?[012])?`)

func trees(depth int) *rapid.Generator[any] {
	scalars := rapid.OneOf(rapid.Just[any](nil), rapid.Bool().AsAny(), rapid.String().AsAny(), rapid.StringMatching(`[\[\]{}"\\.]*`).AsAny(),
		rapid.Map(numbers, func(n string) any { return json.Number(n) }))
	if depth == 0 {
		return scalars
	}
	inner := trees(depth - 1)
	return rapid.OneOf(scalars, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 3).AsAny())
}

// agree checks a value against the tree that it was made of, and returns the tree's depth.
func agree(t *rapid.T, tree any, v value.JSON) (depth int) {
	switch tree := tree.(type) {
	case []any:
		for i, item := range tree {
			depth = max(depth, agree(t, item, v.At(strconv.Itoa(i))))
		}
		require.Equal(t, value.Unset, v.At(strconv.Itoa(len(tree))))
		return depth + 1
	case map[string]any:
		for name, member := range tree {
			depth = max(depth, agree(t, member, v.At(name)))
		}
		require.Equal(t, "object", v.Type())
		return depth + 1
	case nil:
		require.Equal(t, value.Null, v)
	default:
		require.Equal(t, fmt.Sprint(tree), v.Text())
		require.Equal(t, value.Unset, v.At("0"))
	}
	return 0
}

func TestAValueReadsAsEncodingJSONWroteIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := trees(3).Draw(t, "tree")
		indented, err := json.MarshalIndent(tree, " ", "\t")
		require.NoError(t, err)
		parsed, err := value.Parse(string(indented))
		require.NoError(t, err)
		require.Equal(t, agree(t, tree, parsed), parsed.Depth())

		direct, err := value.Of(tree)
		require.NoError(t, err)
		require.True(t, value.Equal(parsed, direct))
		require.Equal(t, parsed.Normal(), parsed.Normal().Normal())
	})
}

func TestNumbersCompareAsRationalsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		written := rapid.SliceOfN(numbers, 20, 20).Draw(t, "numbers")
		for _, a := range written {
			x, _ := new(big.Rat).SetString(a)
			require.Equal(t, x.IsInt(), value.JSON(a).Is("integer"), a)
			for _, b := range written {
				y, _ := new(big.Rat).SetString(b)
				require.Equal(t, x.Cmp(y) == 0, value.Equal(value.JSON(a), value.JSON(b)), "%s and %s", a, b)
			}
		}
	})
}

func TestEqualIgnoresSpellingAlone(t *testing.T) {
	assert.True(t, value.Equal(`{"a":[1.0],"\u0062":"\u00e9"}`, `{"b":"é","a":[1]}`))
	assert.True(t, value.Equal("10e99999999999999999999", "1e100000000000000000000"))
	for a, b := range map[value.JSON]value.JSON{"3544790567247868102": "3544790567247868103", "1": `"1"`, "[1,2]": "[2,1]", "null": "", "{}": "[]"} {
		assert.False(t, value.Equal(a, b), "%s and %s", a, b)
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for text, cause := range map[string]string{
		"": "ends too early", `{"a":`: "ends too early", `{"a":1,"\u0061":2}`: `the member "a" is given twice`,
		"1 2": "at byte 3", "[1,]": "at byte 4", "\"\xff\"": "UTF-8", `"\ud800x     "`: "surrogate", "NaN": "at byte 1",
	} {
		_, err := value.Parse(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestShortenCutsBetweenCharacters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, size := rapid.String().Draw(t, "text"), rapid.IntRange(0, 20).Draw(t, "size")
		short := value.Shorten(text, size)
		if len(text) <= size {
			require.Equal(t, text, short)
			return
		}
		kept := strings.TrimSuffix(short, "…")
		require.True(t, utf8.ValidString(kept) && strings.HasPrefix(text, kept), short)
		require.LessOrEqual(t, len(kept), size)
		require.Greater(t, len(kept), size-utf8.UTFMax)
	})
}
