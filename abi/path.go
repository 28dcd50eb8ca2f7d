package abi

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Path names a value: a variable or a tier, then keys into it. A key of digits
// indexes a list. In JSON it is a dotted string or an array of keys.
type Path []string

// The tiers, which a path may start with in place of a variable's name.
const (
	TierToken    = "token"
	TierInstance = "instance"
	TierSystem   = "system"
	TierGlobal   = "global"
	TierCall     = "call"
)

// AllVariables is the read of every variable, as one object.
const AllVariables = "*"

// ParsePath splits a dotted path.
func ParsePath(dotted string) Path { return strings.Split(dotted, ".") }

func (p Path) String() string { return strings.Join(p, ".") }

// MarshalJSON writes the dotted form, unless a key holds a dot.
func (p Path) MarshalJSON() ([]byte, error) {
	if slices.ContainsFunc(p, func(key string) bool { return strings.Contains(key, ".") }) {
		return json.Marshal([]string(p))
	}
	return json.Marshal(p.String())
}

// UnmarshalJSON reads either form. An index may be written as a number.
func (p *Path) UnmarshalJSON(data []byte) error {
	var dotted string
	if json.Unmarshal(data, &dotted) == nil {
		*p = ParsePath(dotted)
		return nil
	}
	var keys []json.RawMessage
	if json.Unmarshal(data, &keys) != nil || len(keys) == 0 {
		return errPathForm
	}
	*p = make(Path, len(keys))
	for i, key := range keys {
		var index uint32
		if json.Unmarshal(key, &(*p)[i]) == nil {
			continue
		}
		if json.Unmarshal(key, &index) != nil {
			return errPathForm
		}
		(*p)[i] = string(key)
	}
	return nil
}

var errPathForm = errors.New("a path is a dotted string or an array of keys")

// SystemValues are the members of system. One with no value is null.
var SystemValues = []string{
	"id", "workflow", "label", "initiator", "correlation_key", "tenant",
	"started_at", "now", "seed", "outcome", "step_key", "timezone",
}

// CallValues are the members of call that each kind can read. One with no value
// in a call, such as the payload of a signal that brought none, is sent as not
// set, and is never an error.
var CallValues = map[Kind][]string{
	KindCondition: {"node", "conditions"},
	KindSplit:     {"node", "conditions", "live"},
	KindTask:      {"node", "conditions", "event", "state", "payload", "outcome", "attempt", "woken_by", "deadline"},
	KindJoin: {
		"node", "conditions", "event", "state", "branch", "from",
		"branches", "arrived", "awaited", "flows_missing", "may_grow", "deadline",
	},
	// fired counts the timer's firings so far. fired_at is the time that the last
	// was due, or if it came late, as after downtime, the time that it came.
	KindDeadline: {"node", "conditions", "parked_at", "first_arrival_at", "fired", "fired_at"},
	// fired counts this firing too.
	KindTimeoutAction: {"node", "conditions", "parked_at", "fired"},
}

// Reserved reports whether nothing may write a variable of that name.
func Reserved(name string) bool {
	switch name {
	case TierToken, TierInstance, TierSystem, TierGlobal, TierCall, AllVariables, "secret", "error":
		return true
	}
	return strings.HasPrefix(name, "__")
}
