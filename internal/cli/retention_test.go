package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

const brief = "workflow: brief\nnodes: {start: {type: start, next: done}, done: {type: end}}\n"

func TestRetentionDeletesWhatIsNotHeld(t *testing.T) {
	u := newUser(t)
	held := u.begin(brief).ID
	u.begin(brief)
	assert.Contains(t, u.run(0, "retention", "show"), "No policy is set")
	u.run(0, "retention", "set", "failed=forever", "canceled=P1D", "--site")
	u.run(0, "retention", "set", "canceled=unset", "--site")
	assert.Equal(t, "FOR     STATE      KEEP\nsite    failed     forever\ntenant  completed  1ms\n", u.run(0, "retention", "set", "completed=1ms"))
	u.refuse("expected STATE=KEEP", "retention", "set", "completed=")
	u.refuse(`not for "running"`, "retention", "set", "running=P1D")

	u.run(0, "hold", held)
	assert.Equal(t, "Would delete 1 instance.\n  brief  1\n1 stays for a hold, or for a parent or a child that has not ended.\n", u.run(0, "retention", "run", "--dry-run"))
	assert.Len(t, u.instances(), 2)
	assert.Equal(t, api.Swept{Deleted: map[string]int{"brief": 1}, Spared: 1}, ask[api.Swept](u, 0, "retention", "run"))
	assert.Contains(t, u.run(0, "list"), "(held)")

	u.refuse("is held", "delete", held)
	assert.False(t, ask[api.Instance](u, 0, "release", held).Held)
	assert.Equal(t, "Deleted 1 instance.\n", u.run(0, "delete", held))
	assert.Empty(t, u.instances())
}
