package workflow

import (
	"cmp"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// ForEach runs a node's task once for each item of a list.
type ForEach struct {
	// In is a task whose one write is the list.
	In *Use   `json:"in"`
	As string `json:"as"`
	// MaxParallel is how many items may be open at once, or 0 for all.
	MaxParallel int         `json:"max_parallel,omitempty"`
	Collect     []Collect   `json:"collect,omitempty"`
	Join        *Use        `json:"join"`
	OnFailure   ItemFailure `json:"on_item_failure"`
}

// ItemFailure is what an item that fails does.
type ItemFailure string

// The choices.
const (
	ItemIncident ItemFailure = "incident"
	ItemSkip     ItemFailure = "skip"
	ItemFail     ItemFailure = "fail"
)

// IndexVariable holds an item's place in its list, from 0.
const IndexVariable = "index"

// forEach reads a for_each, and returns the outcomes that its join can give.
func (p *parser) forEach(written *document.Node) (*ForEach, []string) {
	if written == nil {
		return nil, nil
	}
	f := written.Fields("in", "as", "max_parallel", "collect", "join", "on_item_failure")
	each := &ForEach{
		As: cmp.Or(variableName(f["as"]), "item"), MaxParallel: positive(f["max_parallel"]),
		OnFailure: ItemFailure(f["on_item_failure"].Choice(string(ItemIncident), string(ItemSkip), string(ItemFail))),
	}
	if each.As == IndexVariable {
		f["as"].Errorf("%s holds the item's place, so the item needs another name", IndexVariable)
	}
	for _, collect := range f["collect"].Each() {
		each.Collect = append(each.Collect, parseCollect(collect))
	}
	if in := f["in"]; in == nil {
		written.Require("in")
	} else if !in.IsList() && !in.Scalar.Is("string") {
		in.Errorf("expected an expression that gives a list, or a list")
	} else if in.Sound() {
		key := "set"
		if in.IsList() {
			key = "values"
		}
		list := value.Object([]value.Member{{Name: "in", Value: in.JSON()}})
		use := &Use{Kind: abi.KindTask, Name: "variables", Config: value.Object([]value.Member{{Name: key, Value: list}})}
		each.In, _ = p.checkWith(use, in, func(fault ConfigFault) {
			// The author wrote an expression, and knows nothing of the task that evaluates it.
			in.Errorf("%s", strings.TrimPrefix(fault.Message, "task variables: set.in: "))
		})
	}
	var setup *abi.Setup
	if each.Join, setup = p.use(abi.KindJoin, cmp.Or(f["join"].JSON(), `"matching"`), cmp.Or(f["join"], written)); setup == nil {
		return each, nil
	}
	return each, setup.Outcomes
}
