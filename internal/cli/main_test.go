package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/cli"
)

const (
	expense = "../../examples/expense.yaml"
	vote    = "../../examples/vote.yaml"
)

// firstRun is the command that found the cache of compiled plugins empty.
var firstRun result

func TestMain(m *testing.M) {
	directory, err := os.MkdirTemp("", "braid-cli-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	os.Setenv("BRAID_CACHE", filepath.Join(directory, "cache"))
	for _, name := range []string{"BRAID_DB", "BRAID_ALLOW_HTTP", "BRAID_SECRETS"} {
		os.Unsetenv(name)
	}
	firstRun = invoke(context.Background(), "deploy", expense, "--db", filepath.Join(directory, "braid.db"))
	m.Run()
}

type result struct {
	exit           int
	stdout, stderr string
}

func invoke(ctx context.Context, args ...string) result {
	var stdout, stderr bytes.Buffer
	exit := cli.Main(ctx, args, &stdout, &stderr)
	return result{exit, stdout.String(), stderr.String()}
}

// user types commands at an engine of its own.
type user struct {
	*testing.T
	directory string
	// target is the flags that name the engine. Only the tests in
	// database_test.go know that it is a file.
	target []string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	directory := t.TempDir()
	return &user{t, directory, []string{"--db", filepath.Join(directory, "braid.db")}}
}

// try runs a command, with the target after its arguments.
func (u *user) try(args ...string) result {
	return invoke(u.Context(), slices.Concat(args, u.target)...)
}

// run runs a command that must end with that exit code, and returns what it printed.
func (u *user) run(exit int, args ...string) string {
	u.Helper()
	r := u.try(args...)
	require.Equal(u, exit, r.exit, "braid %q\n%s%s", args, r.stdout, r.stderr)
	return r.stdout
}

// refuse runs a command that must be refused with a message that contains the cause.
func (u *user) refuse(cause string, args ...string) {
	u.Helper()
	r := u.try(args...)
	require.Contains(u, r.stderr, cause, "braid %q", args)
	require.Equal(u, result{2, "", r.stderr}, r, "braid %q", args)
}

// ask runs a command with --json.
func ask[T any](u *user, exit int, args ...string) T {
	u.Helper()
	return decode[T](u.T, u.run(exit, append(args, "--json")...))
}

// decode reads output that must be exactly one JSON document.
func decode[T any](t *testing.T, output string) (document T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(output))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&document), output)
	require.ErrorIs(t, decoder.Decode(new(any)), io.EOF, output)
	return document
}

func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.directory, name)
	require.NoError(u, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// begin runs the first workflow of a text, which must rest with no trouble.
func (u *user) begin(workflows string, flags ...string) api.Instance {
	u.Helper()
	return ask[api.Instance](u, 0, append([]string{"run", u.write("w.yaml", workflows)}, flags...)...)
}

// claim starts an expense that waits for review.
func (u *user) claim(flags ...string) api.Instance {
	u.Helper()
	return ask[api.Instance](u, 0, append([]string{"run", expense, "--var", "requester=ana", "--var", "amount=250"}, flags...)...)
}

var (
	uuid           = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	timeOfDay      = regexp.MustCompile(`(\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d`)
	printedCommand = regexp.MustCompile(`(?m)^  braid .*`)
)

// steady is output without what differs between runs.
func (u *user) steady(output string) string {
	output = timeOfDay.ReplaceAllString(output, "TIME")
	return uuid.ReplaceAllString(strings.ReplaceAll(output, " "+strings.Join(u.target, " "), ""), "ID")
}

// paste gives a shell the nth command that was printed, and runs what the shell makes of it.
func (u *user) paste(output string, nth int) result {
	u.Helper()
	commands := printedCommand.FindAllString(output, -1)
	require.Greater(u, len(commands), nth, output)
	shell := exec.CommandContext(u.Context(), "sh", "-c", `braid() { printf '%s\000' "$@"; };`+commands[nth])
	shell.Dir = u.directory
	words, err := shell.Output()
	require.NoError(u, err, commands[nth])
	return invoke(u.Context(), strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")...)
}
