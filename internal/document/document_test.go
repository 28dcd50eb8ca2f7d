package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/braid-engine/braid/internal/document"
)

func read(source string) (documents []document.Document, problems document.Problems) {
	documents = document.Read("f", []byte(source), &problems)
	return documents, problems
}

func TestValuesAreReadAsJSON(t *testing.T) {
	for source, expected := range map[string]string{
		"[3544790567247868102123, 0.10, +1, .5, 5., -1E3, 0x1F, 0o17]": `[3544790567247868102123,0.10,1,0.5,5,-1E3,31,15]`,
		"[no, on, 2027-11-14, 1:30, 1_000, '1', !!str 2, True, ~]":     `["no","on","2027-11-14","1:30","1_000","1","2",true,null]`,
		"{承認: Ризо 👩‍💻, 1: x}":                                         `{"承認":"Ризо 👩‍💻","1":"x"}`,
		"{\n\t\"a\":\t[\n\t\t1,\"x\\/y\"\n\t]\n}":                      `{"a":[1,"x/y"]}`,
		`["\ud83d\ude00", "\\ud83d\\ude00"]`:                           `["😀","\\ud83d\\ude00"]`,
		"[\"a\u0085b \u2028 c\x7f\"]":                                  "[\"a\u0085b \u2028 c\x7f\"]",
		"a: &x [1]\nb: *x\n&k c: *k":                                   `{"a":[1],"b":[1],"c":"c"}`,
		"- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {<<: [*x, *y], a: 3}": `[{"a":1,"b":1},{"b":2,"c":2},{"a":3,"b":1,"c":2}]`,
	} {
		documents, problems := read(source)
		require.Empty(t, problems, source)
		assert.Equal(t, expected, string(documents[0].Root.JSON()), source)
	}
}

func TestEachWayOfSavingGivesTheSameDocuments(t *testing.T) {
	const source = "# one\na: Zoë\n---\n---\nb: |\n  上\n"
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(source)
		require.NoError(t, err)
		return encoded
	}
	for name, saved := range map[string]string{
		"plain": source, "BOM": "\ufeff" + source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "CR": strings.ReplaceAll(source, "\n", "\r"),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		documents, problems := read(saved)
		require.Empty(t, problems, name)
		var found []string
		for _, doc := range documents {
			found = append(found, fmt.Sprint(doc.Root.At, " ", doc.Root.JSON(), " ", doc.Line, " ", strings.Fields(doc.Source)))
		}
		assert.Equal(t, []string{`f:2:1 {"a":"Zoë"} 1 [# one a: Zoë]`, `f:5:1 {"b":"上\n"} 4 [--- b: | 上]`}, found, name)
	}
}

func TestWhatCannotBeReadNamesItsCause(t *testing.T) {
	for _, c := range []struct{ source, at, cause string }{
		{"a:\n\tb: 1", "2:1", "indent with spaces, not tabs"},
		{"```yaml\na: 1\n```", "1:1", "remove the lines of Markdown's code fence"},
		{"a:\u00a0b\nc: 1", "2:2", "line 1 has a no-break space where a space belongs"},
		{"// note\n{\"a\": 1}", "2:5", "line 1 is not a comment, which starts with #"},
		{"a: b ? 1 : 2", "1:10", `put a value that holds ": " in quotes`},
		{"a: 1\nwhen: \"x\" == y", "2:11", "a value that starts with a quote must end with it"},
		{"a: [1,\n  2\n", "3:1", "that starts on line 1"},
		{"a: 1\nb: caf\xe9 x", "2", "save the file as UTF-8 text"},
		{"a: *b", "1:4", "unknown anchor"},
		{"a: ! paid", "1:4", "YAML takes a leading ! for a tag"},
		{"a: !!binary aa", "1:4", "the tag !!binary is not supported"},
		{"a: .inf", "1:4", "JSON has no number .inf"},
		{"<<: 1", "1:5", "expected a map, found 1"},
	} {
		_, problems := read(c.source)
		require.Len(t, problems, 1, c.source)
		assert.Equal(t, "f:"+c.at, problems[0].String(), c.source)
		assert.Contains(t, problems[0].Message, c.cause, c.source)
	}
}

// laughs is a file whose last value holds 10^levels scalars.
func laughs(levels int) string {
	var source strings.Builder
	source.WriteString("- &a0 x\n")
	for i := range levels {
		fmt.Fprintf(&source, "- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	return source.String()
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func TestAFilePastALimitIsRefusedWhole(t *testing.T) {
	for _, c := range []struct{ source, problem string }{
		{strings.Repeat("#", document.MaxBytes+1), "f: the file is larger than the limit of 8 MiB"},
		{laughs(30), "f:8:16: with its aliases expanded, the file is larger than the limit of 8 MiB"},
		{"a: &a {b: *a}", "f:1:11: *a is inside the value that it stands for"},
		{"a: &a {<<: *a}", "f:1:12: *a is inside the value that it stands for"},
		{nested(document.MaxDepth+1, "x"), "f:1:122: this is nested more than 120 deep"},
		{"- &a " + nested(100, "x") + "\n- " + nested(20, "*a"), "f:2:23: this is nested more than 120 deep"},
	} {
		documents, problems := read(c.source)
		assert.Empty(t, documents)
		assert.EqualError(t, problems, c.problem)
	}
	_, problems := read(nested(1<<20, ""))
	assert.ErrorContains(t, problems, "depth")
	_, problems = read(nested(document.MaxDepth, "x"))
	assert.Empty(t, problems)
}

func TestAliasesCostWhatIsWrittenAndNotWhatTheyStandFor(t *testing.T) {
	for _, source := range []string{laughs(6), laughs(30)} {
		assert.Less(t, testing.AllocsPerRun(1, func() { _, _ = read(source) }), 10_000.0)
	}
}

func TestSuggestNamesOnlyWhatIsNear(t *testing.T) {
	valid := []string{"a", "start", "status", "integer"}
	for wrong, expected := range map[string]string{"stort": "start", "STATUS": "status", "ｓｔａｒｔ": "start", "int": "integer"} {
		assert.Equal(t, fmt.Sprintf("; did you mean %q?", expected), document.Suggest(wrong, valid))
	}
	for _, wrong := range []string{"", "b", "finish"} {
		assert.Equal(t, "; expected one of a, start, status, integer", document.SuggestOrList(wrong, valid))
	}
}
