package document

import (
	"math/big"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/braid-engine/braid/internal/value"
)

// builder turns YAML's nodes into a tree of JSON values. An alias shares what
// is below it with its anchor, so it costs one node however much it stands for.
type builder struct {
	file     string
	problems *Problems
	anchors  map[*yaml.Node]*Node
}

func (b *builder) node(y *yaml.Node) *Node {
	at := Position{b.file, y.Line, y.Column}
	if y.Kind == yaml.AliasNode {
		anchor := b.anchors[y.Alias]
		if anchor == nil { // it is on a key
			anchor = b.node(y.Alias)
		}
		alias := *anchor
		alias.At = at
		return &alias
	}
	n := &Node{At: at, problems: b.problems}
	switch {
	case !strings.HasPrefix(y.Tag, "!!"):
		n.reject("unexpected %s: %s", value.Shorten(y.Tag, 60), quoteNot)
	case y.Kind == yaml.SequenceNode:
		n.kind = list
		for _, item := range y.Content {
			n.items = append(n.items, b.node(item))
		}
	case y.Kind == yaml.MappingNode:
		b.mapping(n, y)
	default:
		resolve(n, y)
	}
	if y.Anchor != "" {
		b.anchors[y] = n
	}
	return n
}

func (b *builder) mapping(n *Node, y *yaml.Node) {
	n.kind = mapping
	seen := make(map[string]*Node, len(y.Content)/2)
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		written := y.Content[i]
		for written.Kind == yaml.AliasNode {
			written = written.Alias
		}
		key := &Node{At: Position{b.file, y.Content[i].Line, y.Content[i].Column}, problems: b.problems}
		member := b.node(y.Content[i+1])
		switch first := seen[written.Value]; {
		case written.Kind != yaml.ScalarNode:
			n.reject(`a key must be plain text; put a value that starts with {{ in quotes`)
			return
		case written.Tag == "!!merge":
			merged = append(merged, member.Each()...)
		case first != nil:
			key.Errorf("%q is given twice, first on line %d", written.Value, first.At.Line)
		default:
			seen[written.Value] = key
			n.entries = append(n.entries, Entry{written.Value, key, member})
		}
	}
	for _, source := range merged {
		for _, entry := range source.Entries() {
			if seen[entry.Name] == nil {
				seen[entry.Name] = entry.Key
				n.entries = append(n.entries, entry)
			}
		}
	}
}

// The numbers of YAML 1.2's core schema.
var (
	decimal   = regexp.MustCompile(`^([-+]?)(?:([0-9]+)(?:\.([0-9]*))?|\.([0-9]+))([eE][-+]?[0-9]+)?$`)
	based     = regexp.MustCompile(`^0(?:x[[:xdigit:]]{1,64}|o[0-7]{1,86})$`)
	notFinite = regexp.MustCompile(`^[-+]?\.(?:inf|Inf|INF|nan|NaN|NAN)$`)
)

// resolve gives a scalar its JSON value. Numbers keep their digits, and dates,
// "yes" and "no" stay text.
func resolve(n *Node, y *yaml.Node) {
	text := y.Value
	n.written = text
	if y.Style&yaml.TaggedStyle != 0 && y.Tag != "!!str" {
		n.reject("the tag %s is not supported; leave it out", y.Tag)
		return
	}
	if y.Style != 0 {
		n.Scalar = value.Text(text)
		return
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		n.Scalar = value.Null
		return
	case "true", "True", "TRUE", "false", "False", "FALSE":
		n.Scalar = value.JSON(strings.ToLower(text))
		return
	}
	n.Scalar = value.Text(text)
	if !strings.ContainsRune("+-.0123456789", rune(text[0])) {
		return
	}
	switch part := decimal.FindStringSubmatch(text); {
	case part != nil && len(part[2]) > 1 && part[2][0] == '0':
		n.reject("%s could be text, decimal or octal; put it in quotes, or drop the leading zero", text)
	case part != nil:
		n.Scalar = number(part[1], part[2], part[3]+part[4], part[5])
	case based.MatchString(text):
		integer, _ := new(big.Int).SetString(text, 0)
		n.Scalar = value.JSON(integer.String())
	case notFinite.MatchString(text):
		n.reject("JSON has no number %s; put it in quotes if it is text", text)
	}
}

func number(sign, whole, fraction, exponent string) value.JSON {
	if whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return value.JSON(strings.TrimPrefix(sign, "+") + whole + fraction + exponent)
}
