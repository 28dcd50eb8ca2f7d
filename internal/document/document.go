// Package document reads YAML and JSON files into trees that remember where
// each value was written, so that every problem can name its line and column.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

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
	// Line is the first of those lines.
	Line int
}

// Read parses a file into its documents, leaving out empty ones. What is wrong
// goes to problems; a file that cannot be parsed has no documents.
func Read(file string, content []byte, problems *Problems) []Document {
	if len(content) > MaxBytes {
		problems.Add(Position{File: file}, "the file is larger than the limit of %s", value.Size(MaxBytes))
		return nil
	}
	roots, err := load(joinSurrogates(content))
	if err != nil {
		reportSyntax(file, content, err, problems)
		return nil
	}
	lines := strings.SplitAfter(string(content), "\n")
	build := builder{file: file, problems: problems, room: MaxBytes}
	var documents []Document
	for i, root := range roots {
		first, last := min(root.Line-1, len(lines)), len(lines)
		if i == 0 {
			first = 0
		}
		if i+1 < len(roots) {
			last = min(roots[i+1].Line-1, last)
		}
		if node := build.node(root.Content[0], 0); node.Scalar != value.Null {
			documents = append(documents, Document{node, strings.Join(lines[first:last], ""), first + 1})
		}
	}
	if build.gaveUp {
		return nil
	}
	return documents
}

func load(content []byte) ([]*yaml.Node, error) {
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

var escapes = regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)

// joinSurrogates rewrites the one thing in JSON that YAML parsers refuse: a
// character escaped as a UTF-16 pair, which is how many programs write emoji.
func joinSurrogates(content []byte) []byte {
	if !bytes.Contains(content, []byte(`\u`)) || !json.Valid(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		return content
	}
	return escapes.ReplaceAllFunc(content, func(escape []byte) []byte {
		if len(escape) == 2 {
			return escape
		}
		high, _ := strconv.ParseUint(string(escape[2:6]), 16, 16)
		low, _ := strconv.ParseUint(string(escape[8:12]), 16, 16)
		return fmt.Appendf(nil, `\U%08x`, utf16.DecodeRune(rune(high), rune(low)))
	})
}

var startsWithNot = regexp.MustCompile(`(^|[:-] +)![^! ]`)

func reportSyntax(file string, content []byte, err error, problems *Problems) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		problems.Add(Position{File: file}, "%v", err)
		return
	}
	at, message := Position{file, syntax.Mark.Line, syntax.Mark.Column}, syntax.Message
	if syntax.ContextMsg != "" && syntax.ContextMark.Line > 0 {
		message += fmt.Sprintf(", %s that starts on line %d", syntax.ContextMsg, syntax.ContextMark.Line)
	}
	before, line := content[:min(syntax.Mark.Index, len(content))], ""
	if lines := bytes.Split(content, []byte("\n")); at.Line >= 1 && at.Line <= len(lines) {
		line = string(lines[at.Line-1])
	}
	switch {
	case at.Line == 0 && syntax.Stage == yaml.ReaderStage:
		at.Line = bytes.Count(before, []byte("\n")) + 1
		message += "; save the file as UTF-8 text"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		message += "; indent with spaces, not tabs"
	case startsWithNot.MatchString(line):
		message += "; " + quoteNot
	}
	problems.Add(at, "%s", message)
}

const quoteNot = `YAML takes a leading ! for a tag, so put the value in quotes, as in when: "!paid"`
