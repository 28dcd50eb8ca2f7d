package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 returns a file's text without its byte order mark, decoding UTF-16 if the mark says so.
func UTF8(content []byte) []byte {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return content
	}
	return text
}

// splitLines cuts text after each character that the YAML parser counts as a line's end.
func splitLines(text string) []string {
	var lines []string
	start := 0
	for i, r := range text {
		if r == '\n' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			end := i + len(string(r))
			lines, start = append(lines, text[start:end]), end
		}
	}
	return append(lines, text[start:])
}

var notYAML = regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|[\x{7f}-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// escapeForYAML rewrites what a JSON string may hold and a YAML parser refuses or
// misreads: a character escaped as a UTF-16 pair, which is how many programs
// write emoji, and the controls and line separators beyond ASCII.
func escapeForYAML(content []byte) []byte {
	if !json.Valid(content) {
		return content
	}
	return notYAML.ReplaceAllFunc(content, func(found []byte) []byte {
		switch {
		case found[0] != '\\':
			return fmt.Appendf(nil, `\u%04x`, bytes.Runes(found)[0])
		case len(found) == 2:
			return found
		}
		high, _ := strconv.ParseUint(string(found[2:6]), 16, 16)
		low, _ := strconv.ParseUint(string(found[8:12]), 16, 16)
		return fmt.Appendf(nil, `\U%08x`, utf16.DecodeRune(rune(high), rune(low)))
	})
}
