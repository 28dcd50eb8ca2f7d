package setting

import (
	"errors"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/abi"
)

// Scoped is the config of every task that writes variables. It has no default,
// because the engine's depends on where the node runs.
type Scoped struct {
	Scope abi.Scope `json:"completion_scope" enum:"instance token" doc:"Where variables are written: to the instance, which is the default, or to the branch and its descendants."`
}

// CheckVariable refuses a name that no variable can have.
func CheckVariable(name string) error {
	switch {
	case name == "":
		return errors.New("a variable's name cannot be empty")
	case abi.Reserved(name):
		return fmt.Errorf("%q is reserved: choose another name for the variable", name)
	case strings.Contains(name, "."):
		return fmt.Errorf("%q has a dot: a variable is written whole, under a name without one", name)
	}
	return nil
}
