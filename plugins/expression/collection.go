package expression

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

var collectionFunctions = map[string]function{
	"len":         {1, 1, length},
	"indexOf":     {2, 2, position(strings.Index)},
	"lastIndexOf": {2, 2, position(strings.LastIndex)},
	"first":       {1, 1, func(c call) any { return get(c.list(0), integer(0)) }},
	"last":        {1, 1, func(c call) any { return get(c.list(0), integer(-1)) }},
	"get":         {2, 2, func(c call) any { return get(c.args[0], c.args[1]) }},
	"flatten":     {1, 1, func(c call) any { return flatten(nil, c.list(0)) }},
	"concat":      {1, many, concat},
	"uniq":        {1, 1, uniq},
	"sort":        {1, 2, func(c call) any { return sorted(c, c.list(0), c.list(0), c.args[1:]) }},
	"keys":        {1, 1, byKey(func(key string, _ any) any { return key })},
	"values":      {1, 1, byKey(func(_ string, member any) any { return member })},
	"toPairs":     {1, 1, byKey(func(key string, member any) any { return []any{key, member} })},
	"fromPairs":   {1, 1, fromPairs},
	"merge":       {2, many, merge},
}

func length(c call) any {
	switch v := c.args[0].(type) {
	case string:
		return integer(utf8.RuneCountInString(v))
	case map[string]any:
		return integer(len(v))
	case []any:
		return integer(len(v))
	}
	fail("%s needs a list, a map or a string, not %s", c.name, value.Describe(c.args[0]))
	return nil
}

// position counts characters, as len and slices do.
func position(index func(s, part string) int) func(call) any {
	return func(c call) any {
		i := index(c.text(0), c.text(1))
		if i > 0 {
			i = utf8.RuneCountInString(c.text(0)[:i])
		}
		return integer(i)
	}
}

func get(base, key any) any {
	if base == nil {
		return nil
	}
	member, _ := lookup(base, key)
	return member
}

func flatten(into, list []any) []any {
	for _, item := range list {
		if inner, ok := item.([]any); ok {
			into = flatten(into, inner)
		} else {
			into = append(into, item)
		}
	}
	return into
}

func concat(c call) any {
	var all []any
	for i := range c.args {
		all = append(all, c.list(i)...)
	}
	return all
}

func uniq(c call) any {
	var kept []any
	alike := map[any][]any{} // so that a long list is not compared item by item
	for _, item := range c.list(0) {
		mark := markOf(item)
		if !slices.ContainsFunc(alike[mark], func(other any) bool { return value.Equal(item, other) }) {
			alike[mark], kept = append(alike[mark], item), append(kept, item)
		}
	}
	return kept
}

// markOf is the same for values that are equal.
func markOf(v any) any {
	switch v := v.(type) {
	case string:
		return v
	case sdk.Number:
		f, _ := v.Float64()
		return f
	}
	return value.TypeOf(v)
}

// sorted orders items by their keys, and keeps the order of those that tie.
func sorted(c call, items, keys, direction []any) []any {
	sign := 1
	if len(direction) > 0 {
		switch as[string](direction[0], c.name) {
		case "asc":
		case "desc":
			sign = -1
		default:
			fail(`%s sorts "asc" or "desc", not %s`, c.name, value.Describe(direction[0]))
		}
	}
	positions := make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	slices.SortFunc(positions, func(i, j int) int { return cmp.Or(sign*order(keys[i], keys[j]), i-j) })
	result := make([]any, len(items))
	for i, from := range positions {
		result[i] = items[from]
	}
	return result
}

func byKey(item func(key string, member any) any) func(call) any {
	return func(c call) any {
		var list []any
		members := c.members(0)
		for _, key := range value.Keys(members) {
			list = append(list, item(key, members[key]))
		}
		return list
	}
}

func fromPairs(c call) any {
	members := map[string]any{}
	for _, item := range c.list(0) {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			fail("%s needs pairs of a key and a value, not %s", c.name, value.Describe(item))
		}
		members[keyOf(pair[0])] = pair[1]
	}
	return members
}

func merge(c call) any {
	merged := map[string]any{}
	for i := range c.args {
		maps.Copy(merged, c.members(i))
	}
	return merged
}
