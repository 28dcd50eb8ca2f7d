package scenario_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/internal/scenario"
	"github.com/braid-engine/braid/internal/testguest"
)

// started leaves an instance with a token parked at ask, one at the join and
// two halted. The step after it stands on line 14.
const started = `workflow: w
label: Mine
nodes:
  start: {type: start, status: open, next: [ask, meet, bad, worse]}
  ask: {type: wait, next: meet}
  meet: {join: matching}
  bad: {type: variables, config: {set: {x: apples}}}
  worse: {type: variables, config: {set: {x: pears}}}
---
test: t
steps:
  - start: {workflow: w, variables: {n: 3544790567247868102}, initiator: ana, correlation_key: k, as: mine}
  - expect: {waiting: [ask], joining: [meet], incidents: [{kind: step_failed}, {node: bad, message: apples}]}
  - `

func TestEachExpectationFailsWithItsDifference(t *testing.T) {
	for step, difference := range map[string]string{
		"expect: {state: completed}":                    `state: expected "completed", found "running"`,
		"expect: {outcome: paid}":                       `outcome: expected "paid", found none`,
		"expect: {label: Yours}":                        `label: expected "Yours", found "Mine"`,
		"expect: {status: null}":                        `status: expected none, found "open"`,
		"expect: {version: 2}":                          `version: expected "2", found "1"`,
		"expect: {initiator: ben}":                      `initiator: expected "ben", found "ana"`,
		"expect: {correlation_key: j}":                  `correlation_key: expected "j", found "k"`,
		"expect: {variables: {n: 3544790567247868103}}": "variables.n: expected 3544790567247868103, found 3544790567247868102",
		"expect: {variables: {m: null}}":                "variables.m: expected null, found it unset",
		"expect: {unset: [n]}":                          "unset.n: expected it unset, found 3544790567247868102",
		"expect: {unset: [instance.n]}":                 "unset.instance.n: expected it unset, found 3544790567247868102",
		"expect: {waiting: [ask, ask]}":                 "waiting: expected [ask ask], found [ask]",
		"expect: {joining: []}":                         "joining: expected [], found [meet]",
		"expect: {visits: {ask: 0}}":                    "visits.ask: expected 0, found 1",
		"expect: {visits: {meat: 0}}":                   `visits: there is no node "meat"; did you mean "meet"?`,
		"expect: {incidents: []}":                       "incidents: expected [], found these:\n  step_failed at bad: ",
		"expect: {incidents: [node: bad, node: bad]}":   `incidents: expected [{"node":"bad"},{"node":"bad"}], found these:`,
		"expect: {incidents: [{}, kind: no_route]}":     `incidents: expected [{},{"kind":"no_route"}], found these:`,
		"expect: {incidents: [{}, message: plums]}":     `incidents: expected [{},{"message":"plums"}], found these:`,
		"signal: {node: meet}":                          "claimed: expected true, found false; the instance was running, waiting at [ask]",
		"signal: {node: ask, nth: 1}":                   "claimed: expected true, found false",
		"signal: {node: ask, claimed: false}":           "claimed: expected false, found true",
		"cancel: {node: ask, nth: 1}":                   "nth is 1, and 1 tokens wait at ask",
		"resolve: {node: ask, action: skip}":            "the step was refused: there is no such open incident; there are:",
		"start: {workflow: x}":                          `the step was refused: no workflow "x" is deployed`,
		"{start: {workflow: x}, error: busy}":           `error: expected a message that contains "busy", found: no workflow "x"`,
		"{start: {workflow: w}, error: busy}":           `error: expected the step to be refused with "busy", and it was not`,
		"{cancel: {}, of: mien}":                        `no instance was started as "mien"; did you mean "mine"?`,
	} {
		tests, err := load(t, started+step)
		require.NoError(t, err, step)
		var failure *scenario.Failure
		require.ErrorAs(t, tests[0].Run(t.Context(), plugins), &failure, step)
		assert.Equal(t, "a.test.yaml:14:5", failure.At.String(), step)
		assert.True(t, strings.HasPrefix(failure.Differences[0], difference), "%s\n%s", step, failure.Differences[0])
	}
}

func TestAFailureShowsTheIncidentsThatMayExplainIt(t *testing.T) {
	tests, err := load(t, started+"expect: {state: completed}")
	require.NoError(t, err)
	assert.ErrorContains(t, tests[0].Run(t.Context(), plugins), "the instance has the incidents:\n  step_failed at bad: ")
}

func TestStepsAddModulesAndMoveTheClock(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("spare.wasm", testguest.Condition("spare").Bytes(), 0o600))
	require.NoError(t, os.WriteFile("a.test.yaml", []byte(`test: t
steps:
  - deploy: &w
      workflow: w
      nodes:
        start: {type: start, next: {to: note, when: {type: spare.check}}}
        note: {type: variables, config: {set: {at: system.now}}}
    error: unknown condition "spare.check"
  - plugin: {add: spare.wasm}
  - deploy: *w
  - advance: P1M
  - restart: {down: 90m}
  - start: {workflow: w}
  - expect: {state: completed, variables: {at: 2027-02-04T10:30:00Z}}
`), 0o600))
	tests, err := scenario.Load([]string{"."})
	require.NoError(t, err)
	assert.NoError(t, tests[0].Run(t.Context(), plugins))
}
