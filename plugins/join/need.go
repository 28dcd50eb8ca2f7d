package join

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/sdk"
)

// need is the size of a quorum: a count, a majority, or else a share.
type need struct {
	count    int64
	majority bool
	share    uint64 // of wholeShare
}

// A percentage has at most six decimals, so every share is a whole number.
const (
	shareDecimals = 6
	wholeShare    = 100_000_000
)

func (need) JSONSchema() string { return `{"type":["integer","string"],"minimum":1}` }

func (n *need) UnmarshalJSON(data []byte) error {
	v := sdk.Raw(data)
	if count, err := v.Int(); err == nil && count >= 1 {
		*n = need{count: count}
		return nil
	}
	if text, err := v.Text(); err == nil {
		share, isShare := parseShare(text)
		if *n = (need{majority: text == "majority", share: share}); n.majority || isShare {
			return nil
		}
	}
	return fmt.Errorf(`%s is not a whole number from 1, a percentage up to "100%%" or majority`, v.Brief())
}

func parseShare(text string) (uint64, bool) {
	number, isPercentage := strings.CutSuffix(text, "%")
	whole, decimals, _ := strings.Cut(number, ".")
	if !isPercentage || whole == "" || len(decimals) > shareDecimals {
		return 0, false
	}
	share, err := strconv.ParseUint(whole+decimals+strings.Repeat("0", shareDecimals-len(decimals)), 10, 64)
	return share, err == nil && share <= wholeShare
}

// read returns how many a call needs, which is never fewer than one.
func (n need) read(s *sdk.Setup) func() int64 {
	if n.count > 0 {
		return func() int64 { return n.count }
	}
	branches := s.Int("call.branches")
	if n.majority {
		return func() int64 { return *branches/2 + 1 }
	}
	return func() int64 {
		high, low := bits.Mul64(uint64(*branches), n.share)
		needed, remainder := bits.Div64(high, low, wholeShare)
		return max(int64(needed+min(remainder, 1)), 1)
	}
}
