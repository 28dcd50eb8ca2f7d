package workflow_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

// firstLines is a sound beginning, after which the node a stands on line 4.
const firstLines = "workflow: w\nnodes:\n  start: {type: start, next: a}\n"

// badWorkflows are files, each with all of its problems.
var badWorkflows = []struct{ source, problems string }{
	{"- a", `1:1: a workflow is a map with the keys "workflow" and "nodes"`},
	{"label: x", "1:1: the key \"nodes\" is missing\n1:1: the key \"workflow\" is missing"},
	{"worklow: w\nnode: {}", "1:1: unknown key \"worklow\"; did you mean \"workflow\"?\n2:1: unknown key \"node\"; did you mean \"nodes\"?"},
	{"workflow: a/b\nnodes: {s: {type: start}}", `1:11: "a/b" cannot be a workflow's name: use letters, digits, "_", "-" and ".", and start with a letter, a digit or "_"`},
	{"workflow: [w]\nnodes: {s: {type: start}}", `1:11: expected text, found a list`},
	{"workflow: w\nnodes: [a]\noutputs: {a: {}}", `2:8: expected a map such as {start: {type: start}}, found a list`},
	{"workflow: w\nnodes: {a: {type: wait}}", `2:1: no node has type start; a workflow has exactly one`},
	{"workflow: w\nnodes: {a: {type: stort}}", `2:19: unknown task "stort"; did you mean "start"?`},
	{"workflow: w\nnodes: {a: {tpye: start}}", `2:13: unknown key "tpye"; did you mean "type"?`},
	{"workflow: w\nnodes: {a: start}", `2:12: expected a map such as {type: wait, next: done}, found "start"`},
	{firstLines + "  a: {type: start}", `4:3: a is a second start, after start; a workflow has exactly one`},
	{firstLines + "  a: {}\n  a: {}", `5:3: "a" is given twice, first on line 4`},
	{firstLines + "  a: {type: [x], config: {q: 1}}", `4:13: expected text, found a list`},
	{firstLines + "  a: {tpye: wait, config: {payload_variable: x}}", `4:7: unknown key "tpye"; did you mean "type"?`},
	{firstLines + "  a: {type: wait, config: {payload_varible: x}}", `4:28: task wait: unknown key "payload_varible"; did you mean "payload_variable"?`},
	{firstLines + "  a: {type: exclusive, config: {x: 1}}", `4:32: exclusive is a gateway, and takes no config; set join or split in its place`},
	{firstLines + "  a: {type: fraud.score}", `4:13: unknown task "fraud.score"; add a module named fraud that provides it, with: braid plugin add FILE.wasm`},
	{firstLines + "  a: {type: end, next: a}", `4:24: end ends its branch, so no token would take this flow`},
	{firstLines + "  a: {next: b}", `4:13: unknown node "b"; expected one of start, a`},
	{firstLines + "  a: {label: 承認, next: 审核}\n  审核员: {}", `4:24: unknown node "审核"; did you mean "审核员"?`},
	{firstLines + "  a: {next: cafe\u0301}\n  café: {}", "4:13: unknown node \"cafe\u0301\"; did you mean \"caf\\u00e9\"? It looks the same, and this is \"cafe\\u0301\""},
	{firstLines + "  a: {next: {too: a}}", `4:14: unknown key "too"; did you mean "to"?`},
	{firstLines + "  a: {next: {else: true}}", `4:13: the key "to" is missing`},
	{firstLines + "  a: {next: {to: a, else: yes}}", `4:27: expected true or false, found "yes"`},
	{firstLines + "  a: {next: {to: a, outcome: []}}", `4:30: the list of outcomes is empty; name one, or leave the key out`},
	{firstLines + "  a: {next: {to: a, when: !paid && x}}", `4:27: unexpected !paid: YAML takes a leading ! for a tag, so put the value in quotes, as in when: "!paid"`},
	{firstLines + "  a: {next: {to: a, when: null}}", `4:27: the condition is empty, or null; if it starts with ! or #, put it in quotes, as in when: "!paid"`},
	{firstLines + "  a: {next: {to: a, when: {variable: x}}}", `4:27: a condition that is written as a map needs a type: {type: NAME, ...its config}`},
	{firstLines + "  a: {next: {to: a, when: x >}}", "4:27: condition expression: unexpected token EOF at character 3, in `x >`"},
	{firstLines + "  a: {split: frist}", `4:14: unknown split "frist"; did you mean "first"?`},
	{firstLines + "  a: {next: start, split: {type: weighted, weights: {stort: 1}}}", `4:27: the split names "stort", and a has no flow to it; did you mean "start"?`},
	{firstLines + "  a: {collect: x}", `4:16: expected a map such as {from: vote, into: votes}, found "x"`},
	{firstLines + "  a: {collect: {form: x, into: y}}", `4:17: unknown key "form"; did you mean "from"?`},
	{firstLines + "  a: {collect: {from: [x], into: error}}", "4:23: expected text, found a list\n4:34: \"error\" cannot be a variable's name: it is reserved"},
	{firstLines + "  a: {}\nlabel: {{ x }}", `5:8: a key must be plain text; put a value that starts with {{ in quotes`},
	{firstLines + "  a: {}\nlabel: a {{ x", `5:8: a {{ has no }}`},
	{firstLines + "  a: {}\nlabel: a {{ system.lable }}", `5:8: {{ system.lable }}: there is no system.lable; did you mean "label"?`},
	{firstLines + "  a: {}\ninputs: {x: string}", `5:13: expected a map such as {type: string}, found "string"`},
	{firstLines + "  a: {}\ninputs: {x: {type: int, default: 3}}", `5:20: "int" is not one of string, number, integer, boolean, array, object, null; did you mean "integer"?`},
	{firstLines + "  a: {}\ninputs: {x: {type: integer, default: 3.5}}", `5:38: the default must be of type integer, and is the number 3.5`},
	{firstLines + "  a: {}\ninputs: {x: {type: array}}\nvariables: {x: 1}", `6:16: the input x must be of type array, and is the number 1`},
	{firstLines + "  a: {type: end, config: {outcome: paid}}\noutputs: {pais: {}}", `5:11: no end gives the outcome "pais"; did you mean "paid"?`},
	{firstLines + "  a: {type: waot, nxt: a}\n  b: {join: matchng}\non_failure: fayl\nvariables: {zip: 01234}", `4:13: unknown task "waot"; did you mean "wait"?
4:19: unknown key "nxt"; did you mean "next"?
5:13: unknown join "matchng"; did you mean "matching"?
6:13: "fayl" is not one of incident, fail; did you mean "fail"?
7:18: 01234 could be text, decimal or octal; put it in quotes, or drop the leading zero`},
}

func TestABadWorkflowGetsEachCauseAndNothingElse(t *testing.T) {
	e, err := engine.Open(t.Context(), filepath.Join(t.TempDir(), "braid.db"), engine.Options{})
	require.NoError(t, err)
	defer e.Close()
	for _, c := range badWorkflows {
		_, err := e.Deploy(t.Context(), api.DeployRequest{Workflows: []api.File{{Name: "w.yaml", Content: []byte(c.source)}}})
		assert.EqualError(t, err, "w.yaml:"+strings.ReplaceAll(c.problems, "\n", "\nw.yaml:"), c.source)
	}
}
