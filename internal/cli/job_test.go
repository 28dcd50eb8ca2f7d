package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

const charged = `workflow: charged
variables: {amount: 5}
nodes:
  start: {type: start, next: charge}
  charge:
    type: job
    config: {topic: payments}
    retry: {max_attempts: 3, backoff: 10ms}
    next: [{to: paid}, {to: unpaid, outcome: declined}]
  paid: {type: end}
  unpaid: {type: end}
`

func TestAJobIsLeasedFailedAndCompleted(t *testing.T) {
	u := newUser(t)
	token := u.begin(charged).Waiting[0].Token
	assert.Equal(t, []string{"payments"}, u.offers("job", "lease"))
	job := ask[api.Page[api.Job]](u, 0, "job", "lease", "payments", "--worker", "ben").Items[0].ID
	assert.Regexp(t, token+` +payments +charge +1 +leased by ben until`, u.run(0, "job", "list"))
	assert.Equal(t, "No job of payments is on offer.\n", u.run(0, "job", "lease", "payments"))
	u.refuse("needs the id that its lease gave", "job", "complete", token)
	assert.Contains(t, u.run(0, "job", "heartbeat", job, "--lease", "P2D"), "(in 2 days)")

	assert.Contains(t, u.run(0, "job", "fail", job, "--message", "the bank is down"), "(the bank is down)")
	u.refuse("has run out", "job", "complete", job)
	output := u.run(0, "job", "lease", "payments")
	assert.Regexp(t, `(?s)attempt 2.*amount = 5`, output)
	assert.Contains(t, u.paste(output, 0).stdout, "completed: paid")
	assert.Equal(t, "No job is open.\n", u.run(0, "job", "list"))
}

func TestAJobIsAnsweredByItsToken(t *testing.T) {
	u := newUser(t)
	token := u.begin(charged).Waiting[0].Token
	u.refuse("a business error needs a code", "job", "fail", token, "--business")
	declined := ask[api.Instance](u, 0, "job", "fail", token, "--business", "--code", "declined", "--var", "why=expired")
	assert.Equal(t, new("unpaid"), declined.Outcome)
	assert.Equal(t, api.JSON(`"expired"`), declined.Variables["why"])
	u.refuse("waits for no job", "job", "complete", token)

	assert.Contains(t, u.run(1, "job", "fail", u.begin(charged).Waiting[0].Token, "--final"), "Incident step_failed")
	assert.Contains(t, u.run(0, "job", "fail", u.begin(charged).Waiting[0].Token, "--retry-after", "3h"), "(in 3 hours)")
	assert.Contains(t, u.paste(u.run(0, "start", "charged"), 1).stdout, "completed: unpaid")
}
