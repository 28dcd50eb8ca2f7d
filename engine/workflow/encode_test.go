package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

// agreeablePlugins has a plugin of every name, which takes any config.
type agreeablePlugins struct{}

func (agreeablePlugins) Names(abi.Kind) []string     { return nil }
func (agreeablePlugins) Has(abi.Kind, string) bool   { return true }
func (agreeablePlugins) Gateway(string) *abi.Gateway { return nil }

func (agreeablePlugins) Check(use *workflow.Use, _ func(string) bool) (*abi.Setup, []workflow.ConfigFault) {
	return &abi.Setup{Ends: use.Name == "end"}, nil
}

func parseText(source string) (workflows []*workflow.Workflow, problems document.Problems) {
	for _, doc := range document.Read("w.yaml", []byte(source), &problems) {
		workflows = append(workflows, workflow.Parse(doc.Root, agreeablePlugins{}, &problems))
	}
	return workflows, problems
}

func encodeText(t *testing.T, source string) (stored []byte, digest string) {
	t.Helper()
	workflows, problems := parseText(source)
	require.Empty(t, problems)
	stored, digest, err := workflows[0].Encode()
	require.NoError(t, err)
	return stored, digest
}

const everyKey = `workflow: 审核
description: a <b> & c
label: "For {{ who.name }}"
on_failure: fail
inputs:
  who: {type: [object, null], default: null, description: d}
  n: {type: integer, required: true}
outputs: {done: {total: {type: number}}}
variables: {big: 3544790567247868102, rate: 0.10, none: null}
nodes:
  start: {type: start, label: Go, next: [ask, {to: ask, when: fraud.risky}]}
  ask:
    type: wait
    status: asking
    config: {a: 1, b: 2}
    join: {type: threshold, count: 2}
    split: first
    collect: {from: who.name, into: names, distinct: true, completion_scope: token}
    next: [{to: done, outcome: [x, y], when: n < 2}, {to: start, else: true}]
  done: {type: end}
`

func TestAStoredWorkflowComesBackTheSame(t *testing.T) {
	parsed, _ := parseText(everyKey)
	stored, _ := encodeText(t, everyKey)
	decoded, err := workflow.Decode(stored)
	require.NoError(t, err)
	assert.Equal(t, parsed[0], decoded)
	assert.Equal(t, []value.Member{{Name: "big", Value: "3544790567247868102"}, {Name: "none", Value: "null"}, {Name: "rate", Value: "0.10"}}, decoded.Variables)

	_, err = workflow.Decode(stored[:len(stored)/2])
	assert.ErrorContains(t, err, "reading a stored workflow")
}

func TestTheDigestFollowsContentAlone(t *testing.T) {
	_, original := encodeText(t, everyKey)
	for _, c := range []struct {
		from, to string
		same     bool
	}{
		{"{a: 1, b: 2}", "{b: 2, a: 1} # swapped", true},
		{"[x, y]", "[y, x, y]", true},
		{"nodes:", "layout: {ask: [1, 2]}\nnodes:", true},
		{"\n", "\r\n", true},
		{"3544790567247868102", "3544790567247868103", false},
		{"[ask, {to: ask, when: fraud.risky}]", "[{to: ask, when: fraud.risky}, ask]", false},
		{"n < 2", "n < 3", false},
	} {
		_, digest := encodeText(t, strings.ReplaceAll(everyKey, c.from, c.to))
		assert.Equal(t, c.same, digest == original, c.to)
	}
}

func TestTheLimitOnNodesIsExact(t *testing.T) {
	var source strings.Builder
	source.WriteString("workflow: w\nnodes:\n  n0: {type: start}\n")
	for i := 1; i < workflow.MaxNodes; i++ {
		fmt.Fprintf(&source, "  n%d: {next: n%d}\n", i, i-1)
	}
	_, problems := parseText(source.String())
	assert.Empty(t, problems)
	_, problems = parseText(source.String() + "  more: {}\noutputs: {x: {}}")
	assert.EqualError(t, problems, "w.yaml:2:1: there are 10001 nodes, and the limit is 10000")
}

// FuzzParse holds that any file is either refused at a place in it, or gives workflows that can be stored.
func FuzzParse(f *testing.F) {
	f.Add(everyKey)
	f.Add(`{"workflow": "\ud83d\ude00", "nodes": {"s": {"type": "start"}}}`)
	f.Add("a: &a {type: start}\n---\n&k workflow: *k\nnodes: {s: {<<: [*a]}}")
	for _, c := range badWorkflows {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		workflows, problems := parseText(source)
		for _, problem := range problems {
			require.Equal(t, "w.yaml", problem.File)
			require.NotEmpty(t, problem.Message)
		}
		for _, w := range workflows {
			if w == nil {
				require.NotEmpty(t, problems)
				continue
			}
			stored, digest, err := w.Encode()
			require.NoError(t, err)
			decoded, err := workflow.Decode(stored)
			require.NoError(t, err)
			_, again, err := decoded.Encode()
			require.NoError(t, err)
			require.Equal(t, digest, again)
		}
	})
}
