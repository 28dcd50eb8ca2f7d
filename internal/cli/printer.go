package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// printer writes for people. Users' text stays text: no control character in
// it reaches the terminal.
type printer struct {
	w      *bufio.Writer
	colour bool
	used   bool
	err    error
}

func newPrinter(w io.Writer) *printer {
	file, isFile := w.(*os.File)
	onTerminal := isFile && term.IsTerminal(int(file.Fd()))
	return &printer{w: bufio.NewWriter(w), colour: onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// painted is text that is safe to print, and may hold colours.
type painted string

type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

func (p *printer) paint(s style, text string) painted {
	if !p.colour || text == "" {
		return plain(text)
	}
	return "\x1b[" + painted(s) + "m" + plain(text) + "\x1b[0m"
}

// plain escapes the characters that would move the cursor, or change how the text around them reads.
func plain(text string) painted {
	text = strings.ToValidUTF8(text, "\ufffd")
	odd := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	if !strings.ContainsFunc(text, odd) {
		return painted(text)
	}
	var b strings.Builder
	for _, r := range text {
		if odd(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return painted(b.String())
}

// sprint formats text, escaping each argument that is not painted already.
func sprint(format string, args ...any) painted {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case painted, int:
			safe[i] = arg
		default:
			safe[i] = plain(fmt.Sprint(arg))
		}
	}
	return painted(fmt.Sprintf(format, safe...))
}

func (p *printer) line(format string, args ...any) {
	p.used = true
	fmt.Fprintln(p.w, strings.TrimRight(string(sprint(format, args...)), " "))
}

// text prints a message that may have several lines, each after an indent.
func (p *printer) text(indent, message string) {
	for line := range strings.Lines(message) {
		p.line("%s%s", indent, strings.TrimRight(line, "\r\n"))
	}
}

var colours = regexp.MustCompile("\x1b\\[[0-9]*m")

func width(cell painted) int { return uniseg.StringWidth(colours.ReplaceAllString(string(cell), "")) }

// table prints rows with their columns lined up, whatever their scripts and colours.
func (p *printer) table(indent string, rows [][]painted) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell))
		}
	}
	for _, row := range rows {
		line := painted(indent)
		for i, cell := range row[:len(row)-1] {
			line += cell + painted(strings.Repeat(" ", widths[i]-width(cell)+2))
		}
		p.line("%s%s", line, row[len(row)-1])
	}
}

// header is the first row of a table.
func (p *printer) header(names ...string) [][]painted {
	row := make([]painted, len(names))
	for i, name := range names {
		row[i] = p.paint(dim, name)
	}
	return [][]painted{row}
}

// document prints a value as JSON.
func (p *printer) document(v any) {
	encoder := json.NewEncoder(p.w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	p.used, p.err = true, encoder.Encode(v)
}

func (p *printer) flush() error {
	if err := p.w.Flush(); err != nil {
		return err
	}
	return p.err
}
