package wasi

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOutput(t *testing.T) {
	chatter, trace := strings.Repeat("chatter\n", 2000), strings.Repeat("x", 20_000)
	const report = "panic: broken\n\ngoroutine 1\n"
	for name, c := range map[string]struct{ printed, want string }{
		"short":                  {"hello\n", "hello"},
		"the tail":               {chatter + trace + "end", trace[:MaxOutput-3] + "end"},
		"the start of a crash":   {chatter + report + trace, (report + trace)[:MaxOutput]},
		"the first of two lines": {"a\nruntime: out of memory\nfatal error: b", "runtime: out of memory\nfatal error: b"},
		"not a crash":            {"do not panic: all is well", "do not panic: all is well"},
		"a character cut in two": {"é" + trace[:MaxOutput-1], "?" + trace[:MaxOutput-1]},
		"terminal controls":      {"\x1b[2Ja\x00\tb", "[2Ja\tb"},
	} {
		for _, size := range []int{1, 7, 5000, 1 << 20} {
			var output Output
			for piece := range slices.Chunk([]byte(c.printed), size) {
				output.add(piece)
			}
			assert.Equal(t, c.want, output.String(), "%s, in pieces of %d", name, size)
			output.Reset()
			assert.Empty(t, output.String())
		}
	}
}
