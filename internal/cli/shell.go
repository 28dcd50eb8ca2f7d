package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
)

// commandLine is a braid command that a shell reads back as these words, on the database in use.
func (a *app) commandLine(words ...string) painted {
	if usual := os.Getenv("BRAID_DB"); a.database != usual && (usual != "" || a.database != defaultDatabase) {
		words = append(words, "--db", a.database)
	}
	line := []string{invocation(os.Args[0])}
	for _, word := range words {
		line = append(line, quote(word))
	}
	return a.out.paint(bold, strings.Join(line, " "))
}

// builtByGoRun matches the places where go run keeps a program: a temporary directory, or the build cache.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`)

// invocation is what to type to run the program again, since it need not be on the PATH.
func invocation(program string) string {
	if strings.TrimSuffix(filepath.Base(program), ".exe") != "braid" {
		return "braid"
	} else if !builtByGoRun.MatchString(filepath.ToSlash(program)) {
		return quote(program)
	}
	if _, err := os.Stat("cmd/braid"); err == nil {
		return "go run ./cmd/braid"
	} else if build, ok := debug.ReadBuildInfo(); ok && build.Main.Sum != "" {
		return "go run " + build.Path + "@" + build.Main.Version
	}
	return "braid"
}

var shellSafe = regexp.MustCompile(`^[\pL\pN_./:@+,-][\pL\pN_./:=@+,-]*$`)

// quote writes a word for a POSIX shell, with no character that is unsafe to print.
func quote(word string) string {
	switch {
	case shellSafe.MatchString(word):
		return word
	case plain(word) == painted(word):
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	var format strings.Builder
	for _, c := range []byte(word) {
		if c < 0x80 && c != '-' && shellSafe.Match([]byte{c}) {
			format.WriteByte(c)
		} else {
			fmt.Fprintf(&format, `\%03o`, c)
		}
	}
	return `"$(printf '` + format.String() + `')"`
}
