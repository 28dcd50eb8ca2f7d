package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBadInputLeavesNoDatabase(t *testing.T) {
	u := newUser(t)
	data := t.TempDir()
	u.target = []string{"--db", filepath.Join(data, "braid.db")}
	bad, junk := u.write("bad.yaml", "workflow: w\nnodes: {start: {type: start, next: stort}}"), u.write("junk.wasm", "junk")
	good := []string{"run", expense, "--var", "requester=ana", "--var", "amount=1"}
	for cause, args := range map[string][]string{
		bad + `:2:36: unknown node "stort"; did you mean "start"?`: {"deploy", expense, bad},
		"cannot read nowhere.yaml: no such file":                   {"run", "nowhere.yaml"},
		"amount must be of type number":                            {"run", expense, "--var", "requester=ana", "--var", "amount=1,5"},
		"requester is required":                                    {"run", expense, "--var", "amount=1"},
		"--var note: expected NAME=VALUE":                          append(good, "--var", "note"),
		"--var amount is given twice":                              append(good, "--var", "amount=2"),
		"it is reserved":                                           append(good, "--var", "system=2"),
		"the text is not UTF-8":                                    append(good, "--var", "note=\xff"),
		"vars.yaml:1:1: expected a map, found a list":              append(good, "--var-file", u.write("vars.yaml", "[1]")),
		"not a WebAssembly module":                                 append(good, "--plugin", junk),
		"there is no workflow to run":                              {"run", junk},
		"There is no database at " + u.target[1]:                   {"start", "expense"},
	} {
		u.refuse(cause, args...)
		left, err := os.ReadDir(data)
		require.NoError(t, err)
		require.Empty(t, left, cause)
	}
	assert.Contains(t, u.run(0, "list"), "Found no instance")
	assert.NoFileExists(t, u.target[1])
}

func TestARunThatIsRefusedDeploysNothing(t *testing.T) {
	u := newUser(t)
	u.run(0, "deploy", vote)
	u.refuse("amount is required", "run", expense, "--var", "requester=ana")
	u.refuse(`no workflow "expense" is deployed`, "start", "expense")
}

func TestABadDatabaseIsNamedAndLeftAlone(t *testing.T) {
	u := newUser(t)
	notes := u.write("notes.txt", "not a database")
	for path, cause := range map[string]string{
		notes:       "it is not a SQLite database",
		u.directory: "it is a directory",
		"":          "expected the path of a SQLite file",
		filepath.Join(u.directory, "absent", "braid.db"): "does not exist",
	} {
		u.target = []string{"--db", path}
		u.refuse(cause, "deploy", expense)
	}
	content, err := os.ReadFile(notes)
	require.NoError(t, err)
	assert.Equal(t, "not a database", string(content))
	left, err := os.ReadDir(u.directory)
	require.NoError(t, err)
	assert.Len(t, left, 1)
}

func TestThePrintedCommandFindsADatabaseWithAnOddName(t *testing.T) {
	for name, file := range map[string]string{"quotes": `it's a "$db"?x=1#%41.db`, "controls": "a\tb\n\x1b'.db"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.target = []string{"--db", filepath.Join(u.directory, file)}
			output := u.run(0, "run", expense, "--var", "requester=ana", "--var", "amount=250")
			assert.Contains(t, u.paste(output, 1).stdout, "completed: declined")
			assert.FileExists(t, u.target[1])
		})
	}
}

func TestTheEnvironmentNamesTheDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "elsewhere.db")
	t.Setenv("BRAID_DB", path)
	r := invoke(t.Context(), "run", expense, "--var", "requester=ana", "--var", "amount=250")
	assert.Contains(t, r.stdout, "--outcome approved\n")
	assert.FileExists(t, path)
}
