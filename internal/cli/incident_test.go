package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

const pricing = `workflow: pricing
nodes:
  start: {type: start, next: price}
  price:
    type: variables
    config: {set: {total: net * 2}}
    next: [{to: priced}, {to: by_hand, outcome: manual}]
  priced: {type: end}
  by_hand: {type: end}
`

func TestEachActionResolvesAnIncident(t *testing.T) {
	for action, c := range map[string]struct {
		flags   []string
		exit    int
		state   api.State
		outcome *string
		total   api.JSON
	}{
		"retry":    {[]string{"--var", "net=4"}, 0, api.Completed, new("priced"), "8"},
		"complete": {[]string{"--var", "total=1", "--outcome", "manual"}, 0, api.Completed, new("by_hand"), "1"},
		"skip":     {nil, 0, api.Completed, new("priced"), ""},
		"cancel":   {nil, 0, api.Canceled, nil, ""},
		"fail":     {nil, 1, api.Failed, nil, ""},
	} {
		t.Run(action, func(t *testing.T) {
			u := newUser(t)
			halted := ask[api.Instance](u, 1, "run", u.write("w.yaml", pricing))
			require.Len(t, halted.Incidents, 1)
			after := ask[api.Instance](u, c.exit, append([]string{"incident", action, halted.Incidents[0].ID}, c.flags...)...)
			assert.Equal(t, c.state, after.State)
			assert.Equal(t, c.outcome, after.Outcome)
			assert.Equal(t, c.total, after.Variables["total"])
		})
	}
}

func TestIncidentsAreListedUntilTheyAreResolved(t *testing.T) {
	u := newUser(t)
	halted := ask[api.Instance](u, 1, "run", u.write("w.yaml", pricing))
	assert.Equal(t, halted.Incidents, ask[api.Page[api.Incident]](u, 0, "incident", "list", halted.ID).Items)
	assert.Regexp(t, `\nID.i1 +pricing +price +step_failed +.*net`, u.steady(u.run(0, "incident", "list")))
	assert.Contains(t, u.run(1, "show", halted.ID), "Incident step_failed at price:")

	assert.Contains(t, u.run(0, "incident", "skip", halted.ID), "price   resolved by skip → priced\n")
	assert.Equal(t, "No incident is open.\n", u.run(0, "incident", "list"))
	u.refuse("has 0 open incidents", "incident", "skip", halted.ID)
}

func TestAMistypedOutcomeIsMendedByAPrintedCommand(t *testing.T) {
	u := newUser(t)
	output := u.run(1, "signal", u.claim().ID, "--outcome", "apprved")
	assert.Contains(t, u.steady(output), `Next:
  braid incident complete ID.i1 --outcome approved
  braid incident complete ID.i1 --outcome rejected
  braid incident retry ID.i1  # or complete, skip, cancel or fail
`)
	assert.Contains(t, u.paste(output, 0).stdout, "completed: paid")
}

func TestAnIncidentClosesWithItsToken(t *testing.T) {
	u := newUser(t)
	id := ask[api.Instance](u, 0, "run", vote, "--var", "proposal=x").ID
	u.run(1, "signal", id, "--node", "ben", "--outcome", "abstain")
	u.run(1, "signal", id, "--node", "ana", "--outcome", "reject")
	assert.Contains(t, u.run(0, "signal", id, "--node", "cho", "--outcome", "reject"), "ben       incident closed, canceled  (tally fired without it)\n")
}
