package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// offers is what a shell is offered for the next word, without descriptions.
func (u *user) offers(words ...string) []string {
	lines := strings.Fields(invoke(u.Context(), slices.Concat([]string{"__completeNoDesc"}, u.target, words, []string{""})...).stdout)
	return slices.DeleteFunc(lines, func(line string) bool { return line[0] == ':' })
}

func TestCompletionOffersWhatTheEngineHolds(t *testing.T) {
	u := newUser(t)
	assert.Empty(t, u.offers("start"))
	claim := u.claim()
	halted := u.claim().ID
	u.run(1, "signal", halted, "--outcome", "unsure")

	assert.Subset(t, u.offers(), []string{"run", "signal", "incident"})
	assert.Equal(t, []string{"expense"}, u.offers("start"))
	assert.Equal(t, []string{halted, claim.ID}, u.offers("show"))
	assert.Empty(t, u.offers("show", claim.ID))
	assert.Equal(t, []string{"review"}, u.offers("signal", claim.ID, "--node"))
	assert.Equal(t, []string{claim.Waiting[0].Token}, u.offers("cancel", claim.ID, "--token"))
	assert.Equal(t, []string{"approved", "rejected"}, u.offers("signal", claim.ID, "--outcome"))
	assert.Equal(t, []string{halted + ".i1"}, u.offers("incident", "retry"))
	assert.Contains(t, u.offers("list", "--state"), "canceled")
	assert.Empty(t, u.offers("signal", "7", "--node"))
}

func TestEachShellHasAScript(t *testing.T) {
	u := newUser(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		assert.Contains(t, u.run(0, "completion", shell), "__complete", shell)
	}
}
