package cli_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func TestSignalClaimsATokenOnce(t *testing.T) {
	u := newUser(t)
	claim := u.claim()
	args := []string{"signal", claim.ID, "--token", claim.Waiting[0].Token, "--outcome", "rejected", "--payload", "3544790567247868102"}
	first := ask[api.SignalResult](u, 0, args...)
	assert.True(t, first.Claimed)
	assert.Equal(t, new("declined"), first.Instance.Outcome)
	assert.Equal(t, api.JSON("3544790567247868102"), first.Instance.Variables["decision"])
	assert.Equal(t, api.SignalResult{Instance: first.Instance}, ask[api.SignalResult](u, 0, args...))
	assert.Contains(t, u.run(0, args...), "No token waits there, so the signal changed nothing.")
}

func TestAPayloadFileMayBeUTF16(t *testing.T) {
	u := newUser(t)
	file := u.write("payload.json", "\xff\xfe\"\x00\xeb\x00\"\x00\r\x00\n\x00")
	result := ask[api.SignalResult](u, 0, "signal", u.claim().ID, "--outcome", "approved", "--payload", "@"+file)
	assert.Equal(t, api.JSON(`"ë"`), result.Instance.Variables["decision"])
}

func TestABadSignalChangesNothing(t *testing.T) {
	u := newUser(t)
	claim := u.claim()
	for cause, flags := range map[string][]string{
		"text needs its own quotes":            {"--payload", "yes"},
		"the JSON ends too early\n":            {"--payload", `{"a": 1`},
		`the member "a" is given twice`:        {"--payload", `{"a": 1, "a": 2}`},
		"cannot read nowhere.json":             {"--payload", "@nowhere.json"},
		"100":                                  {"--payload", strings.Repeat("[", 101) + strings.Repeat("]", 101)},
		`did you mean "review"?`:               {"--node", "revuew"},
		"--node is empty":                      {"--node", ""},
		"is not the id of a token":             {"--token", "3"},
		"it holds a control character":         {"--outcome", "a\nb"},
		`unexpected argument "review": braid `: {"review"},
	} {
		u.refuse(cause, append([]string{"signal", claim.ID}, flags...)...)
	}
	assert.Equal(t, claim, ask[api.Instance](u, 0, "show", claim.ID))
}

func TestThePrintedCommandSurvivesAShell(t *testing.T) {
	u := newUser(t)
	outcomes := []string{"it's $HOME; `x` \"*\" \\", "--json", "=~ 承認 #", "right\u202eleft %s"}
	quoted := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		quoted[i] = strconv.Quote(outcome)
	}
	output := u.run(0, "run", u.write("odd.yaml", `workflow: odd
nodes:
  start: {type: start, next: [prüfen, prüfen]}
  prüfen: {type: wait, config: {payload_variable: got}, next: {to: prüfen, outcome: [`+strings.Join(quoted, ", ")+`]}}
`))
	id := uuid.FindString(output)
	var got []string
	for nth := range outcomes {
		pasted := u.paste(output, nth)
		require.Equal(t, 0, pasted.exit, pasted.stderr)
		var outcome string
		require.NoError(t, ask[api.Instance](u, 0, "show", id).Variables["got"].Decode(&outcome))
		got, output = append(got, outcome), pasted.stdout
	}
	assert.ElementsMatch(t, outcomes, got)
}

func TestCancelEndsATokenOrTheInstance(t *testing.T) {
	u := newUser(t)
	id := ask[api.Instance](u, 0, "run", vote, "--var", "proposal=x").ID
	u.refuse(id+".t3 at ben", "signal", id)
	u.refuse("--node is empty", "cancel", id, "--node", "")
	assert.Contains(t, u.run(0, "signal", id, "--node", "ana", "--outcome", "approve"), "joining    tally, from ana\n")

	one := ask[api.Instance](u, 0, "cancel", id, "--node", "ben")
	assert.Equal(t, []api.Token{{Token: id + ".t4", Node: "cho", For: "signal"}}, one.Waiting)
	assert.Contains(t, u.run(0, "cancel", id), "state      canceled\n")
	assert.Equal(t, "The instance is canceled already, so nothing changed.\n", u.try("cancel", id).stderr)
}
