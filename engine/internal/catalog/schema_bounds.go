package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/braid-engine/braid/internal/value"
)

// A config schema comes from a module, and is applied outside the sandbox, where no
// fuel runs out. Within these bounds a check costs at most the product of the
// config's size and the schema's.
const (
	maxSchemaBytes = 64 << 10
	// These two hold with each $ref replaced by what it refers to.
	maxSchemaValues = 10_000
	maxSchemaDepth  = 64
	// The validator computes with numbers exactly, whatever their exponents.
	maxSchemaDigits   = 40
	maxSchemaExponent = 308
)

// expansion walks a schema as if each $ref were replaced by what it refers to. It
// does not tell keywords from data, so it may refuse a $ref in a default, but misses none.
type expansion struct {
	root   any
	values int
	// rebasing are the keywords that would change what a $ref below them means.
	rebasing []string
}

// checkBounds returns an error unless a schema is cheap to compile and to apply.
func checkBounds(schema any) error {
	e := expansion{root: schema, rebasing: []string{"$id", "$schema"}}
	root, _ := schema.(map[string]any)
	if draft, _ := root["$schema"].(string); strings.Contains(draft, "draft-04") {
		e.rebasing = append(e.rebasing, "id")
	}
	return e.walk(schema, 0)
}

func (e *expansion) walk(node any, depth int) error {
	if e.values++; e.values > maxSchemaValues {
		return fmt.Errorf("with each $ref expanded, it has more values than the limit of %d", maxSchemaValues)
	} else if depth > maxSchemaDepth {
		return fmt.Errorf("with each $ref expanded, it is nested deeper than the limit of %d; it cannot be recursive", maxSchemaDepth)
	}
	var within []any
	switch node := node.(type) {
	case json.Number:
		digits, exponent, has := strings.Cut(strings.ToLower(string(node)), "e")
		if n, err := strconv.Atoi(exponent); len(digits) > maxSchemaDigits || has && (err != nil || n > maxSchemaExponent || n < -maxSchemaExponent) {
			return fmt.Errorf("the number %s is out of range", value.Shorten(string(node), maxSchemaDigits))
		}
	case []any:
		within = node
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			member, err := e.member(key, node[key], depth)
			if err != nil {
				return err
			}
			within = append(within, member)
		}
	}
	for _, member := range within {
		if err := e.walk(member, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// member returns what a member of an object stands for.
func (e *expansion) member(key string, written any, depth int) (any, error) {
	switch text, isText := written.(string); {
	case !isText:
	case key == "$ref":
		return e.resolve(text)
	case key == "$dynamicRef" || key == "$recursiveRef":
		return nil, fmt.Errorf("it cannot have a %s", key)
	case depth > 0 && slices.Contains(e.rebasing, key):
		return nil, fmt.Errorf("it can have %s only at its top, and no $ref can lead there", key)
	}
	return written, nil
}

func (e *expansion) resolve(ref string) (any, error) {
	pointer, err := url.PathUnescape(ref)
	if err != nil || ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil, fmt.Errorf("the $ref %q is not a pointer into the schema itself, such as #/$defs/name", value.Shorten(ref, 200))
	}
	node := e.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
		object, _ := node.(map[string]any)
		list, _ := node.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			node = list[i]
		} else if node = object[step]; node == nil {
			return nil, fmt.Errorf("the $ref %q leads nowhere", value.Shorten(ref, 200))
		}
	}
	return node, nil
}
