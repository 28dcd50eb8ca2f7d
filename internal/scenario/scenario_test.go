package scenario_test

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
	"github.com/braid-engine/braid/host"
	"github.com/braid-engine/braid/internal/scenario"
)

var plugins *host.Host

func TestMain(m *testing.M) {
	var err error
	if plugins, err = engine.NewHost(engine.Options{}); err != nil {
		log.Fatal(err)
	}
	defer plugins.Close()
	m.Run()
}

func TestScenariosAndExamples(t *testing.T) {
	t.Chdir("../..")
	for _, root := range []string{"scenarios", "examples"} {
		tests, err := scenario.Load([]string{root})
		require.NoError(t, err)
		for _, test := range tests {
			t.Run(strings.TrimSuffix(test.At.File, ".test.yaml")+"/"+test.Name, func(t *testing.T) {
				assert.NoError(t, test.Run(t.Context(), plugins))
			})
		}
	}
}

func TestARestartAnywhereChangesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it opens the engine once for each step")
	}
	t.Chdir("../..")
	tests, err := scenario.Load([]string{"scenarios/time", "scenarios/subprocess"})
	require.NoError(t, err)
	for _, test := range tests {
		assert.NoError(t, test.WithRestarts().Run(t.Context(), plugins), test.Name)
	}
}

// load reads a test file, a.test.yaml, in a directory of its own that it makes the current one.
func load(t *testing.T, source string) ([]*scenario.Test, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("a.test.yaml", []byte(source), 0o600))
	return scenario.Load([]string{"."})
}

func TestABadTestFileIsRefusedWithItsOneCause(t *testing.T) {
	const head = "test: t\nsteps:\n  - expect: {state: running}\n  - "
	for source, problem := range map[string]string{
		"":                                                     " the file holds no test",
		"tset: t":                                              `1:1: expected a document with the key "test" or "workflow"`,
		"test: t":                                              `1:1: the key "steps" is missing`,
		"test: t\nstep: []":                                    `2:1: unknown key "step"; did you mean "steps"?`,
		"test: t\nsteps: [start: {workflow: w}]":               "1:1: the test checks nothing; give it an expect step, or a step with error",
		head + "expct: {}":                                     `4:5: unknown key "expct"; did you mean "expect"?`,
		head + "{restart: {}, advance: 1}":                     "4:5: a step has exactly one of advance, cancel, delete, deploy, expect, fire, hold, http, job, message, plugin, resolve, restart, resume, retention, signal, spawn, start, suspend, sweep, workflow",
		head + "start: {worklow: w}":                           `4:13: unknown key "worklow"; did you mean "workflow"?`,
		head + "start: w":                                      `4:12: expected a map, found "w"`,
		head + "resolve: {node: a}":                            `4:14: the key "action" is missing`,
		head + "{advance: 1, of: x}":                           "4:22: advance acts on no instance, so it takes no of",
		head + "advance: -P1D":                                 "4:14: the clock cannot go back",
		head + `{cancel: {}, error: ""}`:                       "4:25: this is empty, so any refusal would pass; give some of its message",
		head + "expect: {}":                                    "4:13: this expects nothing",
		head + "expect: {variables: {}}":                       "4:25: this is empty, so it checks nothing",
		head + "expect: {incidents: ~}":                        "4:25: expected a list of incidents, found nothing; write [] for none",
		head + "expect: {incidents: [{nod: a}]}":               `4:27: unknown key "nod"; did you mean "node"?`,
		head + "expect: {visits: {a: -1}}":                     "4:26: expected a whole number, 0 or more, found -1",
		head + "message: {key: k}":                             `4:14: the key "name" is missing`,
		head + "job: {node: a}":                                `4:10: a job step has one of complete, fail, business_error and heartbeat, or only leases, with as`,
		head + "job: {complete: {}, fail: x}":                  `4:10: a job step has one of complete, fail, business_error and heartbeat, or only leases, with as`,
		head + "job: {with: j, fail: x, expect: {attempt: 1}}": `4:37: only the step that leases a job sees it`,
		head + "job: {fail: x, expect: {}}":                    `4:28: this is empty, so it checks nothing`,
		head + "http: {expect: {}}":                            `4:20: this is empty, so it checks nothing`,
		head + "job: {business_error: {}}":                     `4:27: the key "code" is missing`,
		head + "http: {expect: {ulr: x}}":                      `4:21: unknown key "ulr"; did you mean "url"?`,
		head + "spawn: {}":                                     `4:12: the key "node" is missing`,
		head + "workflow: {name: w, change: retier}":           `4:33: "retier" is not one of retire, restore, disable, enable, delete; did you mean "retire"?`,
		head + "hold: {}":                                      `4:11: expected true or false, found a map`,
		head + "{cancel: {}, nth_child: 0}":                    `4:29: nth_child goes with in`,
		head + "{sweep: {}, in: a}":                            `4:21: sweep acts on no instance, so it takes no in`,
		head + "expect: {instances: {}}":                       `4:25: this is empty, so it checks nothing`,
		head + "cancel: {}\nclock: noon":                       "5:8: expected a time such as 2027-01-04T09:00:00Z",
		head + "cancel: {}\nload: w.yaml":                      "5:7: cannot read w.yaml: no such file or directory",
	} {
		_, err := load(t, source)
		assert.EqualError(t, err, "a.test.yaml:"+problem, source)
		assert.Equal(t, api.Invalid, api.CodeOf(err))
	}
}

func TestABadWorkflowKeepsItsLineAndIsNoFailure(t *testing.T) {
	const source = "workflow: v\nnodes: {s: {type: start}}\n---\ntest: t\nsteps: [expect: {state: running}]\n---\nworkflow: w\nnodes: {s: {type: stort}}"
	for _, saved := range []string{source, strings.ReplaceAll(source, "\n", "\r"), "\xff\xfe" + strings.Join(strings.Split(source, ""), "\x00") + "\x00"} {
		tests, err := load(t, saved)
		require.NoError(t, err)
		err = tests[0].Run(t.Context(), plugins)
		assert.EqualError(t, err, `a.test.yaml:8:19: unknown task "stort"; did you mean "start"?`)
		assert.Equal(t, api.Invalid, api.CodeOf(err))
	}
}

func TestEachTestFileIsFoundOnce(t *testing.T) {
	const source = "test: t\nsteps: [expect: {state: running}]"
	_, err := load(t, source)
	require.NoError(t, err)
	require.NoError(t, os.Mkdir("deep", 0o700))
	_, err = scenario.Load([]string{"deep"})
	assert.ErrorContains(t, err, "found no test in deep")

	for _, name := range []string{"b.test.yml", "other.yaml"} {
		require.NoError(t, os.WriteFile(filepath.Join("deep", name), []byte(source), 0o600))
	}
	tests, err := scenario.Load([]string{".", "./a.test.yaml", "deep/"})
	require.NoError(t, err)
	assert.Len(t, tests, 2)
}
