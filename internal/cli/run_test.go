package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

func TestRunShowsTheTraceAndTheNextCommands(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", expense, "--var", "requester=ana", "--var", "amount=250")
	assert.Equal(t, `Deployed expense version 1.
expense v1  ID  Claim by ana
  start   → route
  route   → review  (amount < 100 is false)
  review  waiting

state      running
status     in review
variables  amount = 250
           requester = "ana"

Waiting at review. Next:
  braid signal ID --node review --outcome approved
  braid signal ID --node review --outcome rejected
`, u.steady(output))

	signaled := u.paste(output, 0)
	assert.Equal(t, result{stdout: `expense v1  ID  Claim by ana
  review  signaled approved, decision = "approved" → pay
  pay     cents = 25000 → paid
  paid    end: paid

state      completed: paid
status     settled
variables  amount = 250
           cents = 25000
           decision = "approved"
           requester = "ana"
`}, result{signaled.exit, u.steady(signaled.stdout), signaled.stderr})
}

func TestAnInstanceAsJSONHasItsFixedMembers(t *testing.T) {
	u := newUser(t)
	id := u.claim("--initiator", "ben", "--correlation-key", "claim-7").ID
	shown := ask[map[string]any](u, 0, "show", id)
	for name, expected := range map[string]any{
		"id": id, "workflow": "expense", "version": 1.0, "state": "running", "outcome": nil,
		"initiator": "ben", "correlation_key": "claim-7", "incidents": []any{},
		"variables": map[string]any{"amount": 250.0, "requester": "ana"},
		"waiting":   []any{map[string]any{"token": id + ".t3", "node": "review", "for": "signal"}},
	} {
		assert.Contains(t, shown, name)
		assert.Equal(t, expected, shown[name], name)
	}
}

func TestVarIsJSONOrElseText(t *testing.T) {
	u := newUser(t)
	file := u.write("vars.yaml", "amount: 1\nzip: '01234'\nrate: 0.10\n")
	args := []string{"run", expense, "--var-file", file}
	for _, assignment := range []string{
		"requester=1.50", "amount=250.00", "big=3544790567247868102", "flag=true", "nothing=null", `quoted="12"`,
		`list=[1, {"a": 0.1}]`, "word=a=b,c", "padded=007", "empty=", "broken={a", "html=<a&b>",
	} {
		args = append(args, "--var", assignment)
	}
	variables := ask[api.Instance](u, 0, args...).Variables
	assert.JSONEq(t, `[1, {"a": 0.1}]`, string(variables["list"]))
	delete(variables, "list")
	assert.Equal(t, map[string]api.JSON{
		"requester": `"1.50"`, "amount": "250.00", "big": "3544790567247868102", "flag": "true", "nothing": "null", "quoted": `"12"`,
		"word": `"a=b,c"`, "padded": `"007"`, "empty": `""`, "broken": `"{a"`, "html": `"<a&b>"`, "zip": `"01234"`, "rate": "0.10",
	}, variables)
}

func TestDeployPublishesOnlyWhatChanged(t *testing.T) {
	u := newUser(t)
	const nodes = "workflow: w\nnodes: {start: {type: start}}\n"
	assert.Equal(t, "Deployed w version 1.\nDeployed vote version 1.\n", u.run(0, "deploy", u.write("w.yaml", nodes), vote))
	assert.Equal(t, "w is unchanged, at version 1.\n", u.run(0, "deploy", u.write("w.yaml", nodes+"# a comment\n")))
	deployment := ask[api.Deployment](u, 0, "deploy", u.write("w.yaml", nodes+"label: new\n"))
	assert.Equal(t, 2, deployment.Workflows[0].Version)

	started := ask[api.Instance](u, 0, "start", "w", "--idempotency-key", "k")
	assert.Equal(t, 2, started.Version)
	again := u.try("start", "--idempotency-key", "k", "w")
	assert.Contains(t, again.stdout, started.ID)
	assert.Contains(t, again.stderr, "That idempotency key has been used.")
	u.refuse(`no workflow "vot" is deployed; did you mean "vote"?`, "start", "vot")
}

func TestALongTraceKeepsItsEnds(t *testing.T) {
	u := newUser(t)
	output := u.steady(u.run(0, "run", u.write("loop.yaml", `workflow: loop
variables: {n: 0}
nodes:
  start: {type: start, next: add}
  add: {type: variables, config: {set: {n: n + 1}}, next: [{to: add, when: n < 100}, {to: done, else: true}]}
  done: {type: end}
`)))
	assert.Contains(t, output, "n = 39 → add  (n < 100 is true)\n  …      42 more steps; see: braid history ID\n  add    n = 82 → add")
	assert.Contains(t, output, "n = 100 → done  (n < 100 is false)\n  done   end: done\n")
}

func TestOnlyAColdCacheBringsTheNoteOnCompiling(t *testing.T) {
	u := newUser(t)
	assert.Equal(t, result{0, "Deployed expense version 1.\n", "Compiling the built-in plugins; this is needed only once.\n"}, firstRun)
	assert.Equal(t, result{0, firstRun.stdout, ""}, u.try("deploy", expense))
}

func TestControlCharactersInUsersTextDoNotReachTheTerminal(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", expense, "--var", "requester=a\x1b[2J\r\n\u009b\u202eb", "--var", "amount=250")
	id := uuid.FindString(output)
	assert.Contains(t, output, `Claim by a\x1b[2J\r\n\u009b\u202eb`)
	for _, text := range []string{output, u.run(0, "list"), u.run(0, "history", id), u.try("deploy", "no\x1b[2J\x9b.yaml").stderr} {
		assert.Contains(t, text, "[2J")
		assert.NotRegexp(t, "[\x1b\r\u009b\u202e]", text)
		assert.NotContains(t, text, "\x9b")
	}
}
