// Package document reads YAML and JSON files into trees that remember where
// each value was written, so that every problem can name its line and column.
package document

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/braid-engine/braid/internal/value"
)

// Limits on one file.
const (
	MaxBytes = 8 << 20 // as written, and with its aliases expanded
	MaxDepth = 120     // a value nested 100 deep, and the keys that lead to it
)

// Document is one document of a file.
type Document struct {
	Root *Node
	// Source is the document's lines, comments included.
	Source string
	// Line is the first of those lines, and Lines how many there are.
	Line, Lines int
}

// Read parses a file into its documents, leaving out empty ones. What is wrong
// goes to problems; a file that cannot be parsed, or passes a limit, has no documents.
func Read(file string, content []byte, problems *Problems) []Document {
	if len(content) > MaxBytes {
		problems.Add(Position{File: file}, "the file is larger than the limit of %s", value.Size(MaxBytes))
		return nil
	}
	content = UTF8(content)
	escaped := escapeForYAML(content)
	roots, err := load(escaped)
	if err != nil {
		reportSyntax(file, escaped, err, problems)
		return nil
	} else if !fits(file, roots, problems) {
		return nil
	}
	lines := splitLines(string(content))
	build := builder{file: file, problems: problems, anchors: map[*yaml.Node]*Node{}}
	var documents []Document
	for i, root := range roots {
		first, last := min(root.Line-1, len(lines)), len(lines)
		if i == 0 {
			first = 0
		}
		if i+1 < len(roots) {
			last = min(roots[i+1].Line-1, last)
		}
		if node := build.node(root.Content[0]); node.Scalar != value.Null {
			documents = append(documents, Document{node, strings.Join(lines[first:last], ""), first + 1, last - first})
		}
	}
	return documents
}

var version12 = regexp.MustCompile(`(?m)^(\x{feff}?%YAML +1\.)2`)

func load(content []byte) ([]*yaml.Node, error) {
	if bytes.Contains(content, []byte("%YAML")) {
		// The parser takes only 1.1 in a directive. What differs in 1.2 is the scalars, which resolve reads.
		content = version12.ReplaceAll(content, []byte("${1}1"))
	}
	loader, err := yaml.NewLoader(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	var roots []*yaml.Node
	for {
		root := new(yaml.Node)
		if err := loader.Load(root); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
}
