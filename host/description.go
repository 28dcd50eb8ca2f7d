package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/braid-engine/braid/abi"
)

// Neither may hold a dot or an @ where a reference, module.plugin@version, would be ambiguous.
var (
	namePattern    = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)
	versionPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}$`)
)

// parseDescription decodes and checks the answer to describe.
func parseDescription(answer []byte) (*abi.Description, error) {
	// The version comes first, since it would explain fields that are unknown.
	var versioned struct {
		ABI int `json:"abi"`
	}
	if json.Unmarshal(answer, &versioned) == nil && versioned.ABI != abi.Version {
		return nil, fmt.Errorf(`it gives "abi": %d, and this engine runs version %d`, versioned.ABI, abi.Version)
	}
	var d abi.Description
	if err := decodeStrictly(answer, &d); err != nil {
		return nil, err
	}

	if err := checkName("module", d.Name); err != nil {
		return nil, err
	}
	if !versionPattern.MatchString(d.Version) {
		return nil, fmt.Errorf(`the version is %.80q: give one such as "1.0.0", of up to 64 letters, digits and . _ + -`, d.Version)
	}
	if len(d.Provides) == 0 && len(d.Gateways) == 0 {
		return nil, errors.New("it provides no plugin and no gateway")
	}
	seen := map[[2]string]bool{}
	declare := func(what, name string) error {
		if seen[[2]string{what, name}] {
			return fmt.Errorf("it provides the %s %q twice", what, name)
		}
		seen[[2]string{what, name}] = true
		return checkName(what, name)
	}
	for _, p := range d.Provides {
		if !slices.Contains(abi.Kinds, p.Kind) {
			return nil, fmt.Errorf("the plugin %.80q is of the unknown kind %.80q: the kinds are %v", p.Name, p.Kind, abi.Kinds)
		}
		if err := declare(string(p.Kind), p.Name); err != nil {
			return nil, err
		}
	}
	for _, g := range d.Gateways {
		if err := declare("gateway", g.Name); err != nil {
			return nil, err
		}
	}
	return &d, nil
}

func checkName(what, name string) error {
	if !namePattern.MatchString(name) {
		return fmt.Errorf("the %s name %.80q is not valid: use up to 64 letters, digits, _ and -, starting with a letter or _", what, name)
	}
	return nil
}
