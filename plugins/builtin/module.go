// Package builtin lists the built-in plugins.
package builtin

import (
	"encoding/json"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/action"
	"github.com/braid-engine/braid/plugins/condition"
	"github.com/braid-engine/braid/plugins/deadline"
	"github.com/braid-engine/braid/plugins/httpcall"
	"github.com/braid-engine/braid/plugins/join"
	"github.com/braid-engine/braid/plugins/notify"
	"github.com/braid-engine/braid/plugins/split"
	"github.com/braid-engine/braid/plugins/task"
	"github.com/braid-engine/braid/sdk"
)

// Module is the module whose plugins have bare names.
var Module = sdk.Module{
	Name:    "braid",
	Version: "1",
	Plugins: []sdk.Plugin{
		task.Start, task.Passthrough, task.End, task.Variables, task.Wait, task.Sleep, task.Job, httpcall.Task, notify.Task,
		condition.Expression, condition.Comparison, condition.Count, condition.All, condition.Any, condition.Not,
		split.All, split.First, split.Weighted,
		join.Immediate, join.Matching, join.WaitAll, join.Threshold, join.Quorum, join.Timeout,
		deadline.Relative, deadline.Absolute, deadline.Business, deadline.Cron,
		action.Interrupt, notify.Action, action.Spawn, action.Fail,
	},
	Gateways: []abi.Gateway{
		{
			Name: "exclusive", Summary: "Sends each token down the first live flow.",
			Join: named("immediate"), Split: named("first"),
		},
		{
			Name: "parallel", Summary: "Waits for every incoming flow, then takes every live flow.",
			Join: named("wait_all"), Split: named("all"),
		},
		{
			Name: "inclusive", Summary: "Waits for the branches that were sent, then takes every live flow.",
			Join: named("matching"), Split: named("all"), OpensPass: true,
		},
	},
}

func named(plugin string) json.RawMessage { return json.RawMessage(`{"type":"` + plugin + `"}`) }
