package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// MaxNameLength is the most characters in a name, an outcome or a key.
const MaxNameLength = 255

// CheckText returns an error if text cannot be an outcome, a key or a person's name.
func CheckText(text string) error {
	switch {
	case !utf8.ValidString(text):
		return errors.New("it is not UTF-8")
	case len(text) > MaxNameLength && utf8.RuneCountInString(text) > MaxNameLength:
		return fmt.Errorf("it is longer than the limit of %d characters", MaxNameLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		return errors.New("it holds a control character")
	}
	return nil
}

// CheckVariable returns an error if nothing may write a variable of that name.
func CheckVariable(name string) error {
	err := CheckText(name)
	switch {
	case name == "":
		return errors.New("a variable needs a name")
	case abi.Reserved(name):
		err = errors.New("it is reserved")
	case strings.Contains(name, "."):
		err = errors.New("a dot reads a member, so a name cannot hold one")
	}
	if err != nil {
		return fmt.Errorf("%q cannot be a variable's name: %w", value.Shorten(name, 60), err)
	}
	return nil
}

// checkID vets the name of a workflow or a node. What it leaves out has a
// meaning in branch names (~, @), paths of nodes (/) or on a command line.
func checkID(id string) error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-.", r)
	}
	if id == "" || strings.ContainsFunc(id, odd) || id[0] == '-' || id[0] == '.' {
		return errors.New(`use letters, digits, "_", "-" and ".", and start with a letter, a digit or "_"`)
	}
	return CheckText(id)
}

// checkPath vets a path that the workflow itself reads, outside any plugin.
func checkPath(path abi.Path) error {
	if slices.ContainsFunc(path, func(key string) bool { return key == "" || strings.ContainsAny(key, " \t\n()[]{}|+*") }) {
		return errors.New("expected a variable's name, or a path such as customer.city")
	}
	if path[0] == abi.TierCall {
		return errors.New("only a plugin can read call")
	}
	return CheckRead("", path)
}

// CheckRead returns an error if a plugin of that kind cannot read the path.
func CheckRead(kind abi.Kind, path abi.Path) error {
	members := abi.SystemValues
	switch path[0] {
	case "":
		return errors.New("a read needs a name")
	case "secret":
		return errors.New("secrets cannot be read")
	case abi.TierCall:
		members = abi.CallValues[kind]
	case abi.TierSystem:
	default:
		return nil
	}
	if len(path) == 1 {
		return fmt.Errorf("name a member of %s: %s", path[0], strings.Join(members, ", "))
	} else if !slices.Contains(members, path[1]) {
		return fmt.Errorf("there is no %s.%s%s", path[0], path[1], document.SuggestOrList(path[1], members))
	}
	return nil
}
