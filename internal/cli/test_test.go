package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const mixed = `workflow: w
nodes: {start: {type: start}}
---
test: right
steps: [{start: {workflow: w}}, {expect: {state: completed}}]
---
test: wrong
steps:
  - start: {workflow: w}
  - expect: {state: running, visits: {start: 2}}
`

func TestTestPrintsEachDifference(t *testing.T) {
	u := newUser(t)
	file := u.write("a.test.yaml", mixed)
	assert.Equal(t, `ok    right
FAIL  wrong
      `+file+`:10:5
        state: expected "running", found "completed"
        visits.start: expected 2, found 1
1 passed, 1 failed
`, u.run(1, "test", u.directory))

	report := ask[map[string]any](u, 1, "test", file)
	assert.Equal(t, map[string]any{"passed": 1.0, "failed": 1.0, "tests": []any{
		map[string]any{"name": "right", "file": file, "line": 4.0, "passed": true},
		map[string]any{"name": "wrong", "file": file, "line": 10.0, "passed": false, "differences": []any{
			`state: expected "running", found "completed"`, "visits.start: expected 2, found 1",
		}},
	}}, report)
}

func TestTestRefusesWhatWouldPassUnchecked(t *testing.T) {
	u := newUser(t)
	u.refuse("found no test in", "test", u.directory)
	u.refuse("the test checks nothing", "test", u.write("a.test.yaml", "test: t\nsteps: [{advance: P1D}]"))
	u.refuse(`unknown key "stat"`, "test", u.write("a.test.yaml", "test: t\nsteps: [{expect: {stat: running}}]"))
	assert.Contains(t, u.run(0, "test", "../../examples/vote.test.yaml"), "2 passed, 0 failed\n")
}
