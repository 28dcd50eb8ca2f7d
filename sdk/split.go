package sdk

import (
	"strconv"

	"github.com/braid-engine/braid/abi"
)

// SplitFunc picks the flows that are taken, as positions in [Setup.Live]. One
// may repeat. The result is used before the next call, so it may be reused.
type SplitFunc func() (take []int, err error)

// Split defines a plugin for a node's split.
func Split[C any](name, summary string, configure func(C, *Setup) (SplitFunc, error)) Plugin {
	return define(abi.KindSplit, name, summary, configure, encodeSplit)
}

// Live reads the targets of the live flows, in listed order.
func (s *Setup) Live() *[]string { return readList(s, "call.live", Value.Text) }

func encodeSplit(decide SplitFunc, a *answer) error {
	take, err := decide()
	a.key("take")
	a.buf = append(a.buf, '[')
	for i, position := range take {
		if i > 0 {
			a.buf = append(a.buf, ',')
		}
		a.buf = strconv.AppendInt(a.buf, int64(position), 10)
	}
	a.buf = append(a.buf, ']')
	return err
}
