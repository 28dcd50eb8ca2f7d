package sdk

import (
	"fmt"
	"strconv"
	"strings"
)

// Items calls visit with each item of a list, until it returns an error.
func (v Value) Items(visit func(item Value) error) error {
	if v.Type() != TypeList {
		return v.mismatch("a list")
	}
	for item, rest := nextToken(v.raw[1:]); item != nil; item, rest = nextToken(rest) {
		if err := visit(Value{raw: item, name: v.name, inner: true}); err != nil {
			return err
		}
	}
	return nil
}

// Members calls visit with each member of a map, as written, until it returns an error.
func (v Value) Members(visit func(key string, member Value) error) error {
	if v.Type() != TypeMap {
		return v.mismatch("a map")
	}
	for key, member, rest := nextMember(v.raw[1:]); key != nil; key, member, rest = nextMember(rest) {
		if err := visit(unquote(key), Value{raw: member, name: v.name, inner: true}); err != nil {
			return err
		}
	}
	return nil
}

// Lookup returns a member, which is not set unless v is a map that has it.
func (v Value) Lookup(key string) Value {
	found := Value{name: v.label() + "." + key}
	if v.Type() != TypeMap {
		return found
	}
	for quoted, member, rest := nextMember(v.raw[1:]); quoted != nil; quoted, member, rest = nextMember(rest) {
		if spells(quoted, key) {
			found.raw = member
		}
	}
	return found
}

// Member returns a member that must be there. If it is not, the error lists those that are.
func (v Value) Member(key string) (Value, error) {
	member := v.Lookup(key)
	if member.IsSet() {
		return member, nil
	}
	const most = 12
	var keys []string
	err := v.Members(func(key string, _ Value) error {
		if len(keys) < most {
			keys = append(keys, key)
		} else {
			keys = append(keys[:most], "…")
		}
		return nil
	})
	if err != nil {
		return member, err
	}
	if keys == nil {
		keys = []string{"no members"}
	}
	return member, fmt.Errorf("%s is not set: %s has %s", member.name, v.label(), strings.Join(keys, ", "))
}

// At returns what must be at a path into v, in which a key of digits indexes a list.
func (v Value) At(path ...string) (_ Value, err error) {
	for _, key := range path {
		if v.Type() == TypeList {
			v, err = v.item(key)
		} else {
			v, err = v.Member(key)
		}
		if err != nil {
			break
		}
	}
	return v, err
}

func (v Value) item(key string) (Value, error) {
	found, length := Value{name: v.label() + "." + key}, 0
	index, err := strconv.ParseUint(key, 10, 31)
	for item, rest := nextToken(v.raw[1:]); item != nil; item, rest = nextToken(rest) {
		if err == nil && length == int(index) {
			found.raw = item
			return found, nil
		}
		length++
	}
	return found, fmt.Errorf("%s is not set: %s is a list of length %d", found.name, v.label(), length)
}

// nextToken takes the next key or value off the inside of a list or a map, and
// returns nil at its end. It relies on the JSON being valid.
func nextToken(data []byte) (token, rest []byte) {
	start := 0
	for start < len(data) && (data[start] <= ' ' || data[start] == ',' || data[start] == ':') {
		start++
	}
	depth, end := 0, start
	for ; end < len(data); end++ {
		c := data[end]
		if depth == 0 && (c <= ' ' || c == ',' || c == ':' || c == ']' || c == '}') {
			break
		}
		switch c {
		case '"':
			for end++; data[end] != '"'; end++ {
				if data[end] == '\\' {
					end++
				}
			}
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
	}
	if end == start {
		return nil, nil
	}
	return data[start:end], data[end:]
}

func nextMember(data []byte) (key, member, rest []byte) {
	key, rest = nextToken(data)
	member, rest = nextToken(rest)
	return key, member, rest
}

func trimSpace(data []byte) []byte {
	for len(data) > 0 && data[0] <= ' ' {
		data = data[1:]
	}
	for len(data) > 0 && data[len(data)-1] <= ' ' {
		data = data[:len(data)-1]
	}
	return data
}
