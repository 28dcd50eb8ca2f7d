package scenario_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/internal/scenario"
)

// busy leaves an instance that has emitted once, and waits for a job, a call and a child.
const busy = `workflow: w
variables: {n: 1}
nodes:
  start: {type: start, status: open, next: [tell, work, call, sub]}
  tell: {type: notify, config: {tag: hello, message: hi}}
  work: {type: job, config: {topic: t}}
  call: {type: http, config: {method: POST, url: "https://shop.test/a", headers: {X-A: b}, body: {n: 1}}}
  sub: {type: subprocess, config: {process: c}}
---
workflow: c
nodes:
  start: {type: start, next: hold}
  hold: {type: wait}
---
test: t
steps:
  - start: {workflow: w}
  - expect: {waiting: [work, call, sub]}
  - `

func TestEachStepForTheOutsideWorldFailsWithItsDifference(t *testing.T) {
	for step, difference := range map[string]string{
		"job: {as: j, expect: {topic: u}}":      `job.topic: expected "u", found "t"`,
		"job: {as: j, expect: {attempt: 2}}":    "job.attempt: expected 2, found 1",
		"job: {as: j, expect: {variables: {}}}": `job.variables: expected {}, found {"n":1}`,
		"job: {as: j, expect: {parameters: 1}}": "job.parameters: expected 1, found none",
		"job: {node: call, complete: {}}":       "the step was refused: no such job is open; the instance is running, waiting at [call sub work]",
		"job: {nth: 1, complete: {}}":           "the step was refused: no such job is open",
		"job: {with: j, complete: {}}":          `no job was leased as "j"`,
		"http: {expect: {method: GET}}":         `http.method: expected "GET", found "POST"`,
		"http: {expect: {url: x}}":              `http.url: expected "x", found "https://shop.test/a"`,
		"http: {expect: {headers: {X-A: c}}}":   `http.headers: expected {"X-A":"c"}, found {"X-A":"b"}`,
		"http: {expect: {body: {n: 2}}}":        `http.body: expected {"n":2}, found {"n":1}`,
		"http: {node: work}":                    "the step was refused: no such http is open",
		"sweep: {deleted: 1}":                   "deleted: expected 1, found 0",
		"expect: {children: {sub: 2}}":          "children.sub: expected 2, found 1",
		"expect: {notifications: {tell: 0}}":    "notifications.tell: expected 0, found 1",
		"expect: {statuses: []}":                "statuses: expected [], found [open]",
		"expect: {emitted: []}":                 `emitted: expected [], found [{`,
		"expect: {emitted: [tag: bye]}":         `emitted: expected [{"tag":"bye"}], found [{`,
		"expect: {instances: {c: 0}}":           "instances.c: expected 0, found 1",
		"expect: {instances: {d: 0}}":           `the step was refused: no workflow "d"`,
		"{in: sub, expect: {waiting: []}}":      "waiting: expected [], found [hold]",
		"{in: work, cancel: {}}":                "in: work has started 0 children",
		"{in: sub, nth_child: 1, cancel: {}}":   "in: sub has started 1 children",
	} {
		tests, err := load(t, busy+step)
		require.NoError(t, err, step)
		var failure *scenario.Failure
		require.ErrorAs(t, tests[0].Run(t.Context(), plugins), &failure, step)
		assert.Equal(t, "a.test.yaml:19:5", failure.At.String(), step)
		assert.True(t, strings.HasPrefix(failure.Differences[0], difference), "%s\n%s", step, failure.Differences[0])
	}
}
