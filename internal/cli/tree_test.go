package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

const family = `workflow: top
nodes:
  start: {type: start, status: begun, next: each}
  each: {type: subprocess, status: asking, for_each: {in: "1..n", as: i}, config: {process: middle}, next: done}
  done: {type: end}
---
workflow: middle
nodes:
  start: {type: start, next: inner}
  inner: {type: subprocess, config: {process: ask, initiator_source: current_user}}
---
` + asking

const asking = `workflow: ask
nodes:
  start: {type: start, next: review}
  review: {type: wait, next: [{to: fine, outcome: approved}]}
  fine: {type: end}
`

func (u *user) instances(flags ...string) []api.Summary {
	return ask[api.Page[api.Summary]](u, 0, append([]string{"list"}, flags...)...).Items
}

func TestShowDrawsTheTreeAndTheStatuses(t *testing.T) {
	u := newUser(t)
	id := u.begin(family, "--var", "n=2", "--user", "ana").ID
	output := u.steady(u.run(0, "show", id))
	assert.Contains(t, output, "each[1]  launched middle ID")
	assert.Contains(t, output, "statuses   TIME  begun\n           TIME  asking\n")
	assert.Contains(t, output, `
top               ID  running  asking
├─ each: middle   ID  running
│  └─ inner: ask  ID  running
└─ each: middle   ID  running
   └─ inner: ask  ID  running

Waiting at review in ask. Next:
  braid signal ID --node review --outcome approved
`)
	leaf := u.instances("--workflow", "ask")[0]
	assert.Equal(t, "ana", leaf.Initiator)
	output = u.run(0, "show", leaf.ID)
	assert.Regexp(t, `parent +`+leaf.Parent.Instance+`, at inner\nroot +`+id+`, of top`, output)
	assert.Contains(t, u.steady(output), "   └─ inner: ask  ID  running  ← this one\n")

	u.claim()
	for filter, expected := range map[string]int{"--top-level": 2, "--root-workflow=top": 5, "--parent=" + id: 2, "--status=asking": 1} {
		assert.Len(t, u.instances(filter), expected, filter)
	}
}

func TestAWideTreeIsSummedUp(t *testing.T) {
	u := newUser(t)
	output := u.steady(u.run(0, "run", u.write("w.yaml", family), "--var", "n=25"))
	assert.Contains(t, output, "└─ 15 more: 15 running; see: braid list --parent ID\n")
	assert.Contains(t, output, "There are 5 more waiting tokens")
}

func TestAnIncidentInAnAwaitedChildIsTrouble(t *testing.T) {
	u := newUser(t)
	id := u.begin(family, "--var", "n=1").ID
	u.run(1, "signal", u.instances("--workflow", "ask")[0].ID, "--outcome", "unsure")
	assert.Contains(t, u.try("show", id, "--json").stderr, "has an open incident")
	output := u.run(1, "show", id)
	assert.Contains(t, output, "Incident no_route at review in ask:")
	assert.Regexp(t, `\ntop +`+id+`  completed: done`, u.paste(output, 0).stdout)
}

func TestTheFailureOfAnAwaitedChildIsTrouble(t *testing.T) {
	u := newUser(t)
	output := u.steady(u.run(1, "run", u.write("w.yaml", `workflow: top
nodes:
  start: {type: start, next: child}
  child: {type: subprocess, config: {process: doomed}}
---
workflow: doomed
nodes:
  start: {type: start, next: lost}
  lost: {type: end, config: {fail: true}}
`)))
	assert.Contains(t, output, "the child failed, incident child_failed")
	assert.Contains(t, output, "└─ child: doomed  ID  failed: lost\n")
}

func TestAChildsEndDrivesItsParent(t *testing.T) {
	u := newUser(t)
	id := u.begin(`workflow: top
nodes:
  start: {type: start, next: child}
  child: {type: subprocess, config: {process: ask}, next: nap}
  nap: {type: subprocess, config: {process: nap, input: [length]}}
---
`+asking+"---\n"+nap, "--var", "length=20ms").ID
	u.run(0, "signal", u.instances("--parent", id)[0].ID, "--outcome", "approved")
	assert.Equal(t, api.Completed, ask[api.Instance](u, 0, "show", id).State)
}

func TestAChildsEndLeavesItsSiblingsAlone(t *testing.T) {
	u := newUser(t)
	u.begin(family, "--var", "n=2")
	leaves := u.instances("--workflow", "ask")
	u.run(1, "signal", leaves[0].ID, "--outcome", "unsure")
	assert.NotContains(t, u.run(0, "signal", leaves[1].ID, "--outcome", "approved"), "Incident")
}

func TestAnEmbeddedNodeOffersItsOutcomes(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", u.write("w.yaml", `workflow: top
nodes:
  start: {type: start, next: check}
  check: {type: subprocess, config: {process: ask, child_mode: embedded}}
---
`+asking))
	assert.Contains(t, u.steady(output), "  braid signal ID --node check/review --outcome approved\n")
	assert.Equal(t, []string{"approved"}, u.offers("signal", uuid.FindString(output), "--outcome"))
	assert.Contains(t, u.paste(output, 0).stdout, "signaled approved → check/fine")
}
