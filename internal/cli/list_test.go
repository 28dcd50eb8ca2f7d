package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

func TestListFiltersAndPages(t *testing.T) {
	u := newUser(t)
	assert.JSONEq(t, `{"items": []}`, u.run(0, "list", "--json"))
	claim := u.claim("--correlation-key", "k").ID
	ballot := ask[api.Instance](u, 0, "run", vote, "--var", "proposal=ロゴ").ID
	u.run(0, "cancel", ballot)
	list := func(flags ...string) (ids []string, next string) {
		page := ask[api.Page[api.Summary]](u, 0, append([]string{"list"}, flags...)...)
		for _, item := range page.Items {
			ids = append(ids, item.ID)
		}
		return ids, page.Next
	}
	for filter, expected := range map[string]string{"--workflow=vote": ballot, "--state=running": claim, "--correlation-key=k": claim} {
		ids, _ := list(filter)
		assert.Equal(t, []string{expected}, ids, filter)
	}
	first, cursor := list("--limit", "1")
	second, end := list("--limit", "1", "--cursor", cursor)
	assert.Equal(t, []string{ballot, claim}, append(first, second...))
	assert.Empty(t, end)
	assert.Regexp(t, `^ID +WORKFLOW +STATE +STATUS +STARTED +LABEL\n`+ballot+`  vote v1   canceled +[-0-9 :]{19}  Vote on ロゴ\nThere are more; add: --cursor `+cursor+`\n$`,
		u.run(0, "list", "--limit", "1"))
	u.refuse(`did you mean "running"?`, "list", "--state", "runnng")
}

func TestHistoryHasEachPluginsAnswer(t *testing.T) {
	u := newUser(t)
	id := u.claim().ID
	u.run(0, "signal", id, "--outcome", "rejected")
	assert.Regexp(t, `t2 +route +decided +condition expression@\S+ \(pay\) \{"live":false\}\n`, u.run(0, "history", id))

	records := ask[api.Page[api.Record]](u, 0, "history", id).Items
	require.NotEmpty(t, records)
	assert.Equal(t, "start", records[0].Command)
	events := records[len(records)-1].Events
	assert.Equal(t, api.Completed, events[len(events)-1].State)
	u.refuse(`there is no instance "7"`, "history", "7")
}
