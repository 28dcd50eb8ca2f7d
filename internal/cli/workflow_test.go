package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

func TestAWorkflowIsManagedFromDraftToDeletion(t *testing.T) {
	u := newUser(t)
	u.run(0, "deploy", u.write("w.yaml", brief))
	second := u.write("w.yaml", brief+"label: second\n")
	output := u.run(0, "deploy", "--draft", second)
	assert.Regexp(t, `brief +1 +enabled, has a draft`, u.run(0, "workflow", "list"))
	assert.Contains(t, u.run(0, "workflow", "show", "brief", "--draft"), "  label: second\n")
	assert.Equal(t, "Discarded the draft of brief.\n", u.run(0, "workflow", "discard", "brief"))
	u.refuse("brief has no draft", "workflow", "show", "brief", "--draft")
	u.run(0, "deploy", "--draft", second)
	assert.Equal(t, "Published the draft of brief. The latest is version 2.\n", u.paste(output, 0).stdout)

	assert.Equal(t, []string{"1", "2"}, u.offers("workflow", "retire", "brief"))
	assert.Equal(t, "Retired version 2 of brief. The latest is version 1.\n", u.run(0, "workflow", "retire", "brief", "2"))
	assert.Contains(t, u.steady(u.run(0, "workflow", "show", "brief")), "  v2  TIME  retired\n\nVersion 1:\n  workflow: brief\n")
	assert.Equal(t, 2, ask[api.Workflow](u, 0, "workflow", "restore", "brief", "v2").Version)
	u.refuse(`"last" is not a version`, "workflow", "retire", "brief", "last")

	assert.Equal(t, "brief is disabled.\n", u.run(0, "workflow", "disable", "brief"))
	u.refuse("disabled", "start", "brief")
	assert.Equal(t, "brief is enabled.\n", u.run(0, "workflow", "enable", "brief"))
	assert.Equal(t, "Deleted brief.\n", u.run(0, "workflow", "delete", "brief"))
	assert.JSONEq(t, `{"items": []}`, u.run(0, "workflow", "list", "--json"))
}
