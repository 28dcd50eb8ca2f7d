package kernel_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// stub is a plugin of a test's own making. Its answer is given the values that it read, by path.
type stub struct {
	setup  abi.Setup
	answer func(map[string]value.JSON) string
}

func reads(dotted ...string) (paths []abi.Path) {
	for _, path := range dotted {
		paths = append(paths, abi.ParsePath(path))
	}
	return paths
}

func always(answer string) func(map[string]value.JSON) string {
	return func(map[string]value.JSON) string { return answer }
}

// stubs are a workflow's plugins by name, whatever their kind.
type stubs map[string]stub

// basics are enough to move tokens about. The join gather fires when nothing is awaited, and never is always stuck.
var basics = stubs{
	"start":       {answer: always(`{"do":"advance"}`)},
	"passthrough": {answer: always(`{"do":"advance"}`)},
	"end":         {abi.Setup{Ends: true}, always(`{"do":"end"}`)},
	"immediate":   {abi.Setup{Uncounted: true}, always(`{"do":"fire"}`)},
	"never":       {answer: always(`{"do":"stuck"}`)},
	"race":        {answer: always(`{"do":"fire"}`)},
	"wait": {abi.Setup{Reads: reads("call.event", "call.outcome", "call.payload")}, func(v map[string]value.JSON) string {
		if v["call.event"] == `"enter"` {
			return `{"do":"park"}`
		}
		return `{"do":"advance","scope":"token","outcome":` + string(cmp.Or(v["call.outcome"], value.Null)) +
			`,"set":{"said":` + string(cmp.Or(v["call.payload"], value.Null)) + `}}`
	}},
	"gather": {abi.Setup{Reads: reads("call.awaited")}, func(v map[string]value.JSON) string {
		if v["call.awaited"] == "0" {
			return `{"do":"fire"}`
		}
		return `{"do":"wait"}`
	}},
	"all": {abi.Setup{Reads: reads("call.live"), Sends: abi.SendsEach}, func(v map[string]value.JSON) string {
		var positions []value.JSON
		for range v["call.live"].Members {
			positions = append(positions, value.Int(len(positions)))
		}
		return `{"take":` + string(value.List(positions)) + `}`
	}},
	// fan sends as many tokens down its first flow as the variable width says.
	"fan": {abi.Setup{Reads: reads("width")}, func(v map[string]value.JSON) string {
		width, _ := strconv.Atoi(string(v["width"]))
		return `{"take":` + string(value.List(slices.Repeat([]value.JSON{"0"}, width))) + `}`
	}},
}

func (s stubs) Names(abi.Kind) []string          { return slices.Sorted(maps.Keys(s)) }
func (s stubs) Has(_ abi.Kind, name string) bool { return s[name].answer != nil }
func (s stubs) Gateway(string) *abi.Gateway      { return nil }

func (s stubs) Check(use *workflow.Use, _ func(string) bool) (*abi.Setup, []workflow.ConfigFault) {
	setup := s[use.Name].setup
	return &setup, nil
}

func (s stub) plugin(use *workflow.Use) (*kernel.Plugin, error) {
	p := &kernel.Plugin{Kind: use.Kind, Name: use.Name, Setup: &s.setup}
	p.Call = func(request []byte) (*kernel.Answer, error) {
		values := map[string]value.JSON{}
		for _, path := range s.setup.Reads {
			var v []byte
			v, request, _ = abi.NextValue(request)
			values[path.String()] = value.JSON(v)
		}
		return kernel.ParseAnswer(use.Kind, &s.setup, s.answer(values))
	}
	return p, p.Prepare()
}
