package cli_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func TestBadUsageIsRefusedInTextAndInJSON(t *testing.T) {
	u := newUser(t)
	for cause, args := range map[string][]string{
		`unknown command "lst"; did you mean "list"?`:   {"lst"},
		`unknown command "rety"; did you mean "retry"?`: {"incident", "rety"},
		`unknown command "nothing"`:                     {"help", "nothing"},
		`unknown command "csh"`:                         {"completion", "csh"},
		"unknown flag: --bogus\nSee: braid list --help": {"list", "--bogus"},
		"an argument is missing: braid show ID":         {"show"},
		`invalid argument "many" for "--limit"`:         {"list", "--limit", "many"},
	} {
		u.refuse(cause, args...)
		refusal := ask[map[string]api.Error](u, 2, args...)["error"]
		assert.Equal(t, api.Invalid, refusal.Code)
		assert.Contains(t, refusal.Message, cause)
	}
	assert.Contains(t, ask[map[string]api.Error](u, 2, "plugin")["error"].Message, "a command is missing")
}

func TestProblemsInJSONHaveTheirPlaces(t *testing.T) {
	u := newUser(t)
	file := u.write("w.yaml", "workflow: w\nnodes: {start: {type: start, nxt: a}}")
	assert.Equal(t, []api.Problem{{File: file, Line: 2, Column: 30, Message: `unknown key "nxt"; did you mean "next"?`}},
		ask[map[string]api.Error](u, 2, "deploy", file)["error"].Problems)
}

func TestHelpIsNoError(t *testing.T) {
	u := newUser(t)
	assert.Contains(t, u.run(0), "Instances:\n  cancel")
	assert.Contains(t, u.run(0, "help", "incident", "retry"), "braid incident retry INCIDENT")
	assert.Contains(t, u.run(0, "--version"), "braid version")
}

func TestAnInterruptHasItsOwnExitCode(t *testing.T) {
	u := newUser(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	r := invoke(ctx, append([]string{"deploy", expense}, u.target...)...)
	require.Equal(t, result{130, "", "braid: interrupted\n"}, r)
}
