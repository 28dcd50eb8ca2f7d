package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/internal/value"
)

// Node is a value in a document. An accessor that finds the wrong shape
// reports a problem at the node and returns a zero value, so a reader goes on
// and finds every problem of a file. A nil Node is a key that was left out: its
// accessors return zero values and report nothing.
type Node struct {
	At Position
	// Scalar is Unset for a list or a map.
	Scalar value.JSON

	kind     kind
	written  string
	items    []*Node
	entries  []Entry
	problems *Problems
	// misshapen says that an accessor has reported the node's shape.
	misshapen bool
	// meant are the keys that the map's unknown keys seem to be slips for.
	meant []string
}

type kind uint8

const (
	scalar kind = iota
	list
	mapping
	rejected // already reported
)

// Entry is one key of a map, with its value.
type Entry struct {
	Name       string
	Key, Value *Node
}

// Errorf reports a problem at the node, unless it could not be read or has the
// wrong shape, from which any other problem would follow.
func (n *Node) Errorf(format string, args ...any) {
	if n.kind != rejected && !n.misshapen {
		n.problems.Add(n.At, format, args...)
	}
}

func (n *Node) reject(format string, args ...any) {
	n.Errorf(format, args...)
	n.kind, n.Scalar, n.entries = rejected, value.Unset, nil
}

// IsMap reports whether the node is a map.
func (n *Node) IsMap() bool { return n != nil && n.kind == mapping }

// IsList reports whether the node is a list.
func (n *Node) IsList() bool { return n != nil && n.kind == list }

// Sound reports whether the node and all below it could be read.
func (n *Node) Sound() bool {
	return n == nil || n.kind != rejected &&
		!slices.ContainsFunc(n.items, func(item *Node) bool { return !item.Sound() }) &&
		!slices.ContainsFunc(n.entries, func(e Entry) bool { return !e.Value.Sound() })
}

func (n *Node) expected(what string) {
	found := n.Scalar.Brief()
	switch {
	case n.kind == list:
		found = "a list"
	case n.kind == mapping:
		found = "a map"
	case n.Scalar == value.Null:
		found = "nothing"
	}
	n.Errorf("expected %s, found %s", what, found)
	n.misshapen = true
}

// ExpectMap reports a node that is neither a map nor nothing, with an example of what belongs there.
func (n *Node) ExpectMap(example string) {
	if n != nil && n.kind != mapping && n.Scalar != value.Null {
		n.expected("a map such as " + example)
	}
}

// Text returns a scalar as it was written.
func (n *Node) Text() string {
	if n != nil && (n.kind != scalar || n.Scalar == value.Null) {
		n.expected("text")
	} else if n != nil {
		return n.written
	}
	return ""
}

// Bool returns true or false.
func (n *Node) Bool() bool {
	if n != nil && !n.Scalar.Is("boolean") {
		n.expected("true or false")
	}
	return n != nil && n.Scalar == value.True
}

// Count returns a whole number that is not negative.
func (n *Node) Count() int {
	if n == nil {
		return 0
	}
	count, err := strconv.ParseUint(string(n.Scalar), 10, 31)
	if err != nil {
		n.expected("a whole number, 0 or more")
		return 0
	}
	return int(count)
}

// Choice returns one of the choices, or the first for a key that was left out.
func (n *Node) Choice(choices ...string) string {
	if text := n.Text(); slices.Contains(choices, text) {
		return text
	} else if n != nil && n.kind == scalar && n.Scalar != value.Null {
		n.Errorf("%q is not one of %s%s", text, strings.Join(choices, ", "), Suggest(text, choices))
	}
	return choices[0]
}

// Each returns a list's items, and any other value as a list of one.
func (n *Node) Each() []*Node {
	if n == nil {
		return nil
	} else if n.kind == list {
		return n.items
	}
	return []*Node{n}
}

// Entries returns a map's entries, as written. Nothing counts as an empty map.
func (n *Node) Entries() []Entry {
	if n == nil || n.Scalar == value.Null {
		return nil
	} else if n.kind != mapping {
		n.expected("a map")
	}
	return n.entries
}

// Fields returns a map's values by key, and reports each key that is not known.
func (n *Node) Fields(known ...string) map[string]*Node {
	fields := map[string]*Node{}
	for _, entry := range n.Entries() {
		if slices.Contains(known, entry.Name) {
			fields[entry.Name] = entry.Value
		} else {
			entry.Key.Errorf("unknown key %q%s", entry.Name, SuggestOrList(entry.Name, known))
			if key := nearest(entry.Name, known); !slices.Contains(n.meant, key) {
				n.meant = append(n.meant, key)
			}
		}
	}
	return fields
}

// Lacks reports whether a key was left out, and not just lost to a slip that Fields has reported.
func (n *Node) Lacks(key string) bool {
	return n.kind != rejected && !n.misshapen && n.Find(key).Key == nil && !slices.Contains(n.meant, key)
}

// Require reports each of the keys that the map Lacks.
func (n *Node) Require(keys ...string) {
	for _, key := range keys {
		if n.Lacks(key) {
			n.Errorf("the key %q is missing", key)
		}
	}
}

// Find returns the entry that has that name, with a nil Key and Value if there is none.
func (n *Node) Find(name string) Entry {
	if n != nil {
		for _, entry := range n.entries {
			if entry.Name == name {
				return entry
			}
		}
	}
	return Entry{Name: name}
}

// Nearest follows keys and list indexes as far as they lead.
func (n *Node) Nearest(path []string) *Node {
	for _, key := range path {
		if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(n.items) {
			n = n.items[index]
		} else if next := n.Find(key).Value; next != nil {
			n = next
		} else {
			break
		}
	}
	return n
}

// JSON returns the node's value, or Unset for a key that was left out.
func (n *Node) JSON() value.JSON {
	switch {
	case n == nil:
		return value.Unset
	case n.kind == list:
		items := make([]value.JSON, len(n.items))
		for i, item := range n.items {
			items[i] = item.JSON()
		}
		return value.List(items)
	case n.kind == mapping:
		members := make([]value.Member, len(n.entries))
		for i, entry := range n.entries {
			members[i] = value.Member{Name: entry.Name, Value: entry.Value.JSON()}
		}
		return value.Object(members)
	case n.kind == rejected:
		return value.Null
	}
	return n.Scalar
}
