package document

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v4"
)

const quoteNot = `YAML takes a leading ! for a tag, so put the value in quotes, as in when: "!paid"`

// slips are the usual causes of a syntax error, by the look of its line. The first that fits is given.
var slips = []struct {
	looks  *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^ *```"), "remove the lines of Markdown's code fence"},
	{regexp.MustCompile(`(^|[:-] +)![^! ]`), quoteNot},
	{regexp.MustCompile(`^[ -]*\w+: +("[^"]*"|'[^']*') *[^\s#,}\]]`), "a value that starts with a quote must end with it, so put all of it in other quotes"},
	{regexp.MustCompile(`^[ -]*\w+: +[^\s"'{\[&][^#]*: `), `put a value that holds ": " in quotes`},
}

var (
	noBreakSpace = regexp.MustCompile(`^[ -]*(\w+:)?\x{a0}`)
	slashComment = regexp.MustCompile(`^\s*/[/*]`)
)

func reportSyntax(file string, content []byte, err error, problems *Problems) {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		problems.Add(Position{File: file}, "%v", err)
		return
	}
	at, message := Position{file, syntax.Mark.Line, syntax.Mark.Column}, syntax.Message
	if at.Line == 0 && syntax.Stage == yaml.ReaderStage {
		at.Line = bytes.Count(content[:min(syntax.Mark.Index, len(content))], []byte("\n")) + 1
		problems.Add(at, "%s; save the file as UTF-8 text", message)
		return
	}
	if start := syntax.ContextMark.Line; syntax.ContextMsg != "" && start > 0 && start != at.Line {
		message += fmt.Sprintf(", %s that starts on line %d", syntax.ContextMsg, start)
	}
	if lines := splitLines(string(content)); at.Line >= 1 && at.Line <= len(lines) {
		message += advise(lines[:at.Line])
	}
	problems.Add(at, "%s", message)
}

// advise names the likely cause of a syntax error on the last of these lines.
func advise(lines []string) string {
	// YAML reads these two as text, and stumbles only on a later line.
	for i, line := range lines {
		if noBreakSpace.MatchString(line) {
			return fmt.Sprintf("; line %d has a no-break space where a space belongs", i+1)
		} else if slashComment.MatchString(line) {
			return fmt.Sprintf("; line %d is not a comment, which starts with #", i+1)
		}
	}
	for _, slip := range slips {
		if slip.looks.MatchString(lines[len(lines)-1]) {
			return "; " + slip.advice
		}
	}
	return ""
}
