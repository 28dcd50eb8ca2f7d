package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

const nap = `workflow: nap
nodes:
  start: {type: start, next: nap}
  nap: {type: sleep, config: {after: "{{ length }}"}, next: rested}
  rested: {type: end}
`

const reminded = `workflow: reminded
nodes:
  start: {type: start, next: answer}
  answer:
    type: wait
    timers:
      - {after: "{{ remind }}", action: {type: notify, tag: reminder, message: "Well\e?"}}
      - {after: "{{ limit }}"}
    next: [{to: answered}, {to: late, outcome: timeout}]
  answered: {type: end}
  late: {type: end}
`

func TestAShortSleepIsWaitedOutAndALongOneExplained(t *testing.T) {
	u := newUser(t)
	assert.Equal(t, api.Completed, u.begin(nap, "--var", "length=50ms").State)
	assert.Equal(t, api.Running, u.begin(nap, "--var", "length=4s", "--wait", "0").State)

	output := u.run(0, "start", "nap", "--var", "length=P3D")
	assert.Contains(t, u.steady(output), `
Waiting at nap until TIME (in 3 days). Next:
  braid work  # goes on when the time has come
  braid timer fire ID --node nap  # goes on now
`)
	assert.Contains(t, u.paste(output, 1).stdout, "woke → rested")
	u.refuse("it cannot be negative", "start", "nap", "--wait", "-1s")
}

func TestATimeoutIsNotWaitedOut(t *testing.T) {
	u := newUser(t)
	assert.Equal(t, api.Running, u.begin(reminded, "--var", "remind=20s", "--var", "limit=30s", "--wait", "1m").State)
}

func TestAJoinsDeadlineIsWaitedOut(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", u.write("w.yaml", `workflow: w
nodes:
  start: {type: start, next: [slow, both]}
  slow: {type: wait, next: both}
  both: {join: {type: timeout, after: 50ms}, next: done}
  done: {type: end}
`))
	assert.Contains(t, output, "its deadline passed")
	assert.Contains(t, output, "completed: done")
}

func TestAPollingLoopDoesNotHoldTheCommand(t *testing.T) {
	u := newUser(t)
	r := u.try("run", "--max-wait", "300ms", u.write("w.yaml", `workflow: w
nodes:
  start: {type: start, next: nap}
  nap: {type: sleep, config: {after: 20ms}, next: nap}
`))
	assert.Equal(t, 0, r.exit)
	assert.Contains(t, r.stderr, "--max-wait has been reached")
	assert.Contains(t, r.stdout, "Waiting at nap until")
}

func TestAQueuedWorkflowIsFollowedUntilItRests(t *testing.T) {
	u := newUser(t)
	assert.Equal(t, api.Completed, u.begin(nap+"execution: queued\n", "--var", "length=10ms").State)
}

func TestTimersAreListedAndFiredByHand(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", u.write("w.yaml", reminded), "--var", "remind=P2D", "--var", "limit=P7D")
	assert.Contains(t, u.steady(output), `
Waiting at answer. Next:
  braid signal ID --node answer
  braid timer fire ID --node answer --index 0  # due TIME (in 2 days)
  braid timer fire ID --node answer --index 1  # due TIME (in 7 days)
`)
	id := uuid.FindString(output)
	assert.Contains(t, u.run(0, "timer", "fire", id), `timer 0 fired, notified reminder  (Well\x1b?)`)
	assert.Regexp(t, id+` +reminded +answer +reminder +Well\\x1b\?\n`, u.run(0, "notifications"))
	u.refuse("--index counts from 0", "timer", "fire", id, "--index=-1")
	assert.Contains(t, u.paste(output, 2).stdout, "completed: late")
	assert.Regexp(t, `answer +armed +timer 1 due 2`, u.run(0, "history", id))
}

func TestASuspendedInstanceIsLeftAloneUntilItIsResumed(t *testing.T) {
	u := newUser(t)
	id := u.begin(nap, "--var", "length=P1D").ID
	output := u.run(0, "suspend", id)
	assert.Contains(t, u.steady(output), "Suspended at nap. Next:\n  braid resume ID\n")
	assert.Equal(t, []string{id}, u.offers("resume"))
	u.refuse("resume it first", "timer", "fire", id)
	assert.Contains(t, u.paste(output, 0).stdout, "the instance is running")
}

func TestCleanUpOffersOnlyWhatIsNotFrozen(t *testing.T) {
	u := newUser(t)
	id := u.begin(`workflow: w
on_cancel: tidy
nodes:
  start: {type: start, next: book}
  book: {compensate: unbook, next: work}
  unbook: {type: passthrough}
  work: {type: wait}
  tidy: {type: wait}
`).ID
	output := u.run(0, "cancel", id)
	assert.Contains(t, output, "Waiting at tidy")
	assert.NotContains(t, output, "Waiting at work")
	assert.Regexp(t, `(?s)unbook +undoing.*book +undone.*state +canceled`, u.paste(output, 2).stdout)
}

func TestSpawnStartsAFurtherToken(t *testing.T) {
	u := newUser(t)
	id := u.claim().ID
	assert.Contains(t, u.offers("spawn", id, "--node"), "review")
	assert.Len(t, ask[api.Instance](u, 0, "spawn", id, "--node", "review").Waiting, 2)
	u.refuse("--node is missing", "spawn", id)
}
