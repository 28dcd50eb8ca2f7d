package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

const environment = "$env"

// read is a variable, or a path of plain keys into one.
//
// Usually the engine follows the path, and sends only what is at its end. It
// cannot tell a member that is not set from a member of something that has none,
// and a guard must forgive only the first. So a guarded read is sent the variable.
type read struct {
	path    abi.Path
	guarded bool
	sent    *sdk.Value
	depth   int // the keys of path that the engine has followed
	decoded *any
}

// read declares tree as a read, or returns nil if it is not one.
func (c *compiler) read(tree ast.Node, guarded bool) *read {
	if member, ok := tree.(*ast.MemberNode); ok {
		guarded = guarded || member.Optional
	}
	path, chained := c.pathOf(tree)
	if path == nil || chained && !guarded {
		return nil
	}
	variable := 1 // the keys that name it
	switch path[0] {
	case abi.TierToken, abi.TierInstance, abi.TierSystem, abi.TierGlobal:
		if variable++; len(path) < variable {
			fail("%[1]s cannot be read whole: write %[1]s.NAME", path[0])
		}
	case abi.TierCall, "secret":
		fail("an expression cannot read %s", path[0])
	case "null":
		fail("null would be a variable: write nil")
	case environment:
		path = environmentPath(path)
		if path == nil {
			return nil
		}
	}
	r := &read{path: path, guarded: guarded, depth: len(path), decoded: c.expression.slot()}
	if guarded {
		r.depth = variable
	}
	r.sent = c.setup.OptionalPath(path[:r.depth])
	c.reads[tree] = r
	return r
}

// environmentPath returns nil if the engine would not take the key for a variable's name.
func environmentPath(path abi.Path) abi.Path {
	if len(path) == 1 {
		return abi.Path{abi.AllVariables}
	}
	if abi.Reserved(path[1]) {
		return nil
	}
	return path[1:]
}

// pathOf returns the path that tree spells, if it does, and whether it has a ?. in it.
func (c *compiler) pathOf(tree ast.Node) (path abi.Path, chained bool) {
	for {
		switch n := tree.(type) {
		case *ast.IdentifierNode:
			if c.bound(n.Value) != nil {
				return nil, false
			}
			path = append(path, n.Value)
			slices.Reverse(path)
			return path, chained
		case *ast.ChainNode:
			tree = n.Node
		case *ast.MemberNode:
			// In a path a key of digits would also index a list.
			key, ok := n.Property.(*ast.StringNode)
			if !ok || strings.Trim(key.Value, "0123456789") == "" {
				return nil, false
			}
			tree, path, chained = n.Node, append(path, key.Value), chained || n.Optional
		default:
			return nil, false
		}
	}
}

// json is not set only if the read is guarded.
func (r *read) json() sdk.Value {
	v := *r.sent
	for _, key := range r.path[r.depth:] {
		if t := v.Type(); t != sdk.TypeMap && t != sdk.TypeNull && t != sdk.TypeUnset {
			fail("cannot read %s: %s has no members", r.path, value.Describe(value.Decode(v)))
		}
		v = v.Lookup(key)
	}
	if !v.IsSet() && !r.guarded {
		fail("%s is not set", r.path)
	}
	return v
}

// value decodes once in each evaluation, however often a closure comes to it.
func (r *read) value() any {
	if *r.decoded == nil {
		v := r.json()
		if !v.IsSet() {
			return absent{}
		}
		*r.decoded = value.Decode(v)
	}
	return *r.decoded
}

// length counts the items of a list without decoding them.
func (r *read) length() any {
	list, count := r.json(), 0
	if list.Type() != sdk.TypeList {
		return length(call{name: "len()", args: []any{r.value()}})
	}
	_ = list.Items(func(sdk.Value) error { // it fails only on another type
		count++
		return nil
	})
	return integer(count)
}
