package wasi

import (
	"bytes"
	"strings"
	"unicode"
)

// MaxOutput bounds the bytes that an Output reports.
const MaxOutput = 1 << 10

// Output keeps the end of what a guest printed. If that holds the report of a
// crash of Go's runtime it keeps the start of the report instead, since the
// rest is stack traces.
type Output struct {
	text    []byte
	crashed bool // text starts with the report
}

var crashPrefixes = [][]byte{[]byte("panic: "), []byte("fatal error: "), []byte("runtime: out of memory")}

// Reset forgets what was printed.
func (o *Output) Reset() { o.text, o.crashed = o.text[:0], false }

func (o *Output) add(text []byte) {
	const window = 4 * MaxOutput
	for len(text) > 0 && (!o.crashed || len(o.text) < MaxOutput) {
		n := min(len(text), window-len(o.text))
		o.text, text = append(o.text, text[:n]...), text[n:]
		if len(o.text) == window {
			o.trim()
		}
	}
}

// trim cuts the text down to MaxOutput.
func (o *Output) trim() {
	start := max(0, len(o.text)-MaxOutput)
	if at := crashStart(o.text); at >= 0 {
		start, o.crashed = at, true
	}
	kept := o.text[start:min(len(o.text), start+MaxOutput)]
	o.text = o.text[:copy(o.text, kept)]
}

// crashStart is the position of the first line that begins a report, or -1.
func crashStart(text []byte) int {
	first := -1
	for _, prefix := range crashPrefixes {
		for from := 0; ; {
			at := bytes.Index(text[from:], prefix)
			if at < 0 {
				break
			}
			if at += from; at == 0 || text[at-1] == '\n' {
				first, text = at, text[:at]
				break
			}
			from = at + len(prefix)
		}
	}
	return first
}

// String is valid UTF-8, with no control characters but newlines and tabs.
func (o *Output) String() string {
	o.trim()
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(o.text), "?"))
	return strings.TrimSpace(printable)
}
