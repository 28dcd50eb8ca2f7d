package cli

import (
	"bufio"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestColumnsLineUpAcrossScriptsAndColours(t *testing.T) {
	var out strings.Builder
	p := &printer{w: bufio.NewWriter(&out), colour: true}
	p.table("", [][]painted{{"承認", "a"}, {p.paint(red, "e\u0301"), "b"}})
	require.NoError(t, p.flush())
	assert.Equal(t, "承認  a\n\x1b[31me\u0301\x1b[0m     b\n", out.String())
}

func TestTheNextCommandStartsAsThisOneDid(t *testing.T) {
	t.Chdir("../..")
	for program, expected := range map[string]string{
		"braid":                           "braid",
		"./bin/braid":                     "./bin/braid",
		"/my tools/braid":                 "'/my tools/braid'",
		"/tmp/go-build123/b001/exe/braid": "go run ./cmd/braid",
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/braid": "go run ./cmd/braid",
	} {
		assert.Equal(t, expected, invocation(program))
	}
}
