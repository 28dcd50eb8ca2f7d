package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/testguest"
)

func (u *user) buildExample(name string) string {
	u.Helper()
	path := filepath.Join(u.directory, name+".wasm")
	build := exec.CommandContext(u.Context(), "go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", path, "../../examples/"+name)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=")
	output, err := build.CombinedOutput()
	require.NoError(u, err, "%s", output)
	return path
}

func TestAddingAModuleReroutesAnInstanceThatWaits(t *testing.T) {
	u := newUser(t)
	v1, v2 := u.buildExample("fraud"), u.buildExample("fraud-v2")
	run := []string{"run", "../../examples/screening.yaml", "--var", "requester=ana", "--var", "amount=300"}
	u.refuse("add a module named fraud that provides it", run...)

	before, after, undone := u.run(0, append(run, "--plugin", v1)...), u.run(0, run...), u.run(0, run...)
	assert.Contains(t, u.paste(before, 0).stdout, "→ paid  (fraud.risky@1.0.0 is false)")

	assert.Contains(t, u.run(0, "plugin", "add", v2), "fraud 2.0.0 is active.\n  condition  fraud.risky")
	assert.Contains(t, u.paste(after, 0).stdout, "→ flagged  (fraud.risky@2.0.0 is true: the limit for ana is 250)")
	assert.Regexp(t, `fraud 1.0.0  not active  \w{12}\nfraud 2.0.0  active`, u.run(0, "plugin", "list"))

	u.run(0, "plugin", "add", v1)
	assert.Contains(t, u.paste(undone, 0).stdout, "completed: paid")
}

func TestAnInactiveModuleIsStoredAndNotUsed(t *testing.T) {
	u := newUser(t)
	module := u.write("spare.wasm", string(testguest.Condition("spare").Bytes()))
	assert.False(t, ask[api.Deployment](u, 0, "plugin", "add", module, "--inactive").Modules[0].Active)
	modules := ask[api.Page[api.Module]](u, 0, "plugin", "list").Items
	require.Len(t, modules, 2)
	assert.True(t, modules[0].BuiltIn)
	assert.Equal(t, "spare", modules[1].Name)

	workflow := u.write("w.yaml", "workflow: w\nnodes: {start: {type: start, next: {to: a, when: {type: spare.check}}}, a: {}}")
	u.refuse(`unknown condition "spare.check"`, "deploy", workflow)
	assert.Contains(t, u.run(0, "deploy", workflow, module), "Deployed w version 1.")
}
