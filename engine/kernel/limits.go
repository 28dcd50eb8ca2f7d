package kernel

import (
	"fmt"

	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Limits bound a tree.
type Limits struct {
	Steps         int // that a branch takes without waiting
	Tokens        int // live at once
	VariableBytes int
	Depth         int // of a value's nesting
}

// checkValue returns an error if a variable or a payload is past a limit.
func (l Limits) checkValue(what string, v value.JSON) error {
	if len(v) > l.VariableBytes {
		return fmt.Errorf("%s is larger than the limit of %s", what, value.Size(l.VariableBytes))
	} else if len(v) > l.Depth && v.Depth() > l.Depth {
		return fmt.Errorf("%s is nested deeper than the limit of %d", what, l.Depth)
	}
	return nil
}

// CheckPayload refuses a payload that is past a limit.
func (l Limits) CheckPayload(payload value.JSON) error {
	if err := l.checkValue("the payload", payload); err != nil {
		return refuse(Invalid, "%v", err)
	}
	return nil
}

// CheckWrites refuses variables that have a name that none can, or are past a limit.
func (l Limits) CheckWrites(writes []value.Member) error {
	for _, write := range writes {
		if err := workflow.CheckVariable(write.Name); err != nil {
			return refuse(Invalid, "%v", err)
		} else if err := l.checkValue(write.Name, write.Value); err != nil {
			return refuse(Invalid, "%v", err)
		}
	}
	return nil
}
