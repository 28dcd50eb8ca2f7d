package expression

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/braid-engine/braid/sdk"
)

func parse(source string) ast.Node {
	if strings.TrimSpace(source) == "" {
		fail("an expression cannot be empty")
	}
	refuseDates(source)
	tree, err := parser.Parse(source)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		fail("%s at character %d", oneLine(syntax.Message), syntax.From+1)
	}
	return must(tree, err).Node
}

// Patterns are compiled on first use, to keep the start of an instance short.
var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d{4}-\d\d?-\d\d?(?:T[\d:.]+(?:Z|[+-][\d:]+)?|\b)`)
})

// refuseDates looks at tokens rather than at the tree, in which the parts of a
// date may be far apart, and which a date with a time does not have.
func refuseDates(source string) {
	runes, tokens := []rune(source), lexer.New()
	tokens.Reset(file.NewSource(source))
	for token, err := tokens.Next(); err == nil; token, err = tokens.Next() {
		if token.Kind != lexer.Number || len(token.Value) != len("2027") {
			continue
		}
		const longestDate = 40
		if date := datePattern().FindString(string(runes[token.From:min(token.From+longestDate, len(runes))])); date != "" {
			fail(`%[1]s reads as a date but is a subtraction: write "%[1]s" for a string, date("%[1]s") for a time, or spaces around each - to subtract`, date)
		}
	}
}

// fraction takes a literal's digits from the source, since the tree has it as a float64.
func (c *compiler) fraction(literal *ast.FloatNode) sdk.Number {
	at := literal.Location()
	return must(parseNumber(strings.ReplaceAll(string(c.source[at.From:at.To]), "_", "")))
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:(\.\d+)|\.)?([eE][+-]?\d+)?$`)
})

// parseNumber also takes the spellings that JSON does not: +1, 007, .5 and 5.
func parseNumber(text string) (sdk.Number, error) {
	parts := numberPattern().FindStringSubmatch(text)
	if parts == nil || !strings.ContainsAny(strings.TrimSuffix(text, parts[4]), "0123456789") {
		return sdk.ParseNumber(text)
	}
	if parts[2] == "" {
		parts[2] = "0"
	}
	return sdk.ParseNumber(strings.Join(parts[1:], ""))
}

func oneLine(text string) string {
	const most = 200
	if strings.ContainsAny(text, "\r\n") {
		text = strings.Join(strings.Fields(text), " ")
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
