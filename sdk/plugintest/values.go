package plugintest

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/abi"
)

// Values are what a call can read. A key is the name of an instance variable,
// or a tier and a name, such as "token.x", "system.seed" or "call.event".
// Values are written by encoding/json; use [JSON] to keep a number's digits.
// A member of system that is not given is null, except that the timezone is UTC.
type Values map[string]any

// JSON is a value that is sent as written.
type JSON string

// MarshalJSON returns j itself.
func (j JSON) MarshalJSON() ([]byte, error) { return []byte(j), nil }

type (
	members = map[string]json.RawMessage
	tiers   map[string]members
)

func (v Values) tiers() (tiers, error) {
	t := tiers{abi.TierInstance: {}, abi.TierToken: {}, abi.TierSystem: {}, abi.TierGlobal: {}, abi.TierCall: {}}
	for _, name := range abi.SystemValues {
		t[abi.TierSystem][name] = json.RawMessage("null")
	}
	t[abi.TierSystem]["timezone"] = json.RawMessage(`"UTC"`)
	for key, value := range v {
		tier, name, dotted := strings.Cut(key, ".")
		if !dotted {
			tier, name = abi.TierInstance, key
		}
		if t[tier] == nil {
			return nil, fmt.Errorf("%s: %s is not a tier: give the whole variable", key, tier)
		}
		var err error
		if t[tier][name], err = json.Marshal(value); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return t, nil
}

// find returns nil for a path that is not set.
func (t tiers) find(path abi.Path) json.RawMessage {
	scope := t[path[0]]
	if scope == nil {
		scope = maps.Clone(t[abi.TierInstance])
		maps.Copy(scope, t[abi.TierToken])
	}
	if t[path[0]] != nil || path[0] == abi.AllVariables {
		path = path[1:]
	}
	value, _ := json.Marshal(scope) // its members are valid JSON
	for _, key := range path {
		value = member(value, key)
	}
	return value
}

func member(value json.RawMessage, key string) json.RawMessage {
	var object members
	if json.Unmarshal(value, &object) == nil {
		return object[key]
	}
	var list []json.RawMessage
	if i, err := strconv.ParseUint(key, 10, 32); err == nil && json.Unmarshal(value, &list) == nil && i < uint64(len(list)) {
		return list[i]
	}
	return nil
}
