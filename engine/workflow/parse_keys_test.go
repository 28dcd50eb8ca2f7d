package workflow_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

type misuse struct{ written, problem string }

// assertRefused deploys each misuse between two texts that follow firstLines.
func assertRefused(t *testing.T, before, after string, misuses []misuse) {
	t.Helper()
	e, err := engine.Open(t.Context(), filepath.Join(t.TempDir(), "braid.db"), engine.Options{Manual: true})
	require.NoError(t, err)
	defer e.Close()
	for _, m := range misuses {
		file := api.File{Name: "w.yaml", Content: []byte(firstLines + before + m.written + after)}
		_, err := e.Deploy(t.Context(), api.DeployRequest{Workflows: []api.File{file}})
		assert.EqualError(t, err, "w.yaml:"+m.problem, m.written)
	}
}

func TestAMisusedKeyOfANodeIsReportedOnceAtItsPlace(t *testing.T) {
	assertRefused(t, "  a: ", "", []misuse{
		{`{timers: [P1D]}`, `4:16: expected a map, found "P1D"`},
		{`{timers: [{}]}`, `4:16: a deadline needs after, until or deadline`},
		{`{timers: [{aftr: P1D}]}`, `4:17: unknown key "aftr"; did you mean "after"?`},
		{`{timers: [{after: 2 days}]}`, `4:24: deadline relative: duration: "2 days" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m`},
		{`{timers: [{after: -P1D}]}`, `4:24: deadline relative: duration: "-P1D" is negative`},
		{`{timers: [{after: P1D, anchor: nod}]}`, `4:37: deadline relative: anchor: value must be one of 'park', 'node', 'instance'`},
		{`{timers: [{after: P1D, until: "2027-01-01"}]}`, `4:16: after goes with anchor alone`},
		{`{timers: [{until: tomorrow}]}`, `4:24: deadline absolute: until: "tomorrow" is not a time: write 2027-01-05T09:00:00Z, 2027-01-05T09:00 or 2027-01-05`},
		{`{timers: [{until: "2027-01-01", offset: x}]}`, `4:46: deadline absolute: offset: "x" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m`},
		{`{timers: [{deadline: bussness}]}`, `4:27: unknown deadline "bussness"; did you mean "business"?`},
		{`{timers: [{deadline: {type: business, duration: P1D, days: [mun]}}]}`, `4:65: deadline business: days: "mun" is not a day of the week: write 0 to 7, or a name such as mon`},
		{`{timers: [{deadline: {type: cron, cron: "61 * * * *"}}]}`, `4:46: deadline cron: cron: "61 * * * *" is not a schedule: "61" is not a minute: write 0 to 59`},
		{`{timers: [{after: P1D, action: notfy}]}`, `4:37: unknown timeout_action "notfy"; did you mean "notify"?`},
		{`{timers: [{after: P1D, action: spawn}]}`, `4:16: timeout_action spawn: missing property 'to'`},
		{`{timers: [{after: P1D, action: spawn, to: stort}]}`, `4:48: unknown node "stort"; did you mean "start"?`},
		{`{timers: [{after: P1D, action: notify, to: a}]}`, `4:45: timeout_action notify: unknown key "to"; expected one of data, message, tag`},
		{`{timers: [{after: P1D, action: {type: notify}, tag: x}]}`, `4:58: the action is a map, so tag goes inside it`},
		{`{timers: [{after: P1D, action: notify, repeat: 0}]}`, `4:53: expected true, or a whole number, 1 or more`},
		{`{timers: [{after: P1D, action: notify, repeat: often}]}`, `4:53: expected true, or a whole number, 1 or more`},
		{`{timers: [{after: P1D, per_item: true}]}`, `4:39: per_item needs a for_each`},
		{`{type: wait, timers: [{after: P1D}], next: a}`, `4:28: the timer ends the step with the outcome "timeout", and no flow takes it; add one: {to: NODE, outcome: timeout}`},
		{`{type: end, timers: [{after: P1D}]}`, `4:18: end ends its branch, so it takes no timers`},
		{`{type: sleep}`, `4:13: task sleep: a deadline needs after, until or deadline`},
		{`{type: sleep, config: {after: soon}}`, `4:28: task sleep: deadline relative: duration: "soon" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m`},
		{`{join: {type: timeout, after: soon}}`, `4:13: join timeout: deadline relative: duration: "soon" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m`},
		{`{retry: 3}`, `4:14: expected a map, found 3`},
		{`{retry: {max_attempts: 0}}`, `4:29: expected a whole number, 1 or more`},
		{`{retry: {backoff: -1}}`, `4:24: the duration cannot be negative`},
		{`{retry: {multiplier: 0.5}}`, `4:27: expected a number, 1 or more`},
		{`{retry: {max_backoff: [1]}}`, `4:28: expected text, found a list`},
		{`{type: job}`, `4:13: task job: missing property 'topic'`},
		{`{type: http, config: {url: "ftp://x/"}}`, `4:33: task http: url: "ftp://x" does not start with http:// or https://`},
		{`{compensate: stort}`, `4:19: unknown node "stort"; did you mean "start"?`},
		{`{type: compensate, config: {x: 1}}`, `4:33: compensate takes no config`},
		{`{for_each: items}`, `4:17: expected a map, found "items"`},
		{`{for_each: {as: x}}`, `4:17: the key "in" is missing`},
		{`{for_each: {in: 3}}`, `4:22: expected an expression that gives a list, or a list`},
		{`{for_each: {in: "x +"}}`, "4:22: unexpected token EOF at character 3, in `x +`"},
		{`{for_each: {in: x, as: index}}`, `4:29: index holds the item's place, so the item needs another name`},
		{`{for_each: {in: x, as: system}}`, `4:29: "system" cannot be a variable's name: it is reserved`},
		{`{for_each: {in: x, max_parallel: 0}}`, `4:39: expected a whole number, 1 or more`},
		{`{for_each: {in: x, join: quorm}}`, `4:31: unknown join "quorm"; did you mean "quorum"?`},
		{`{for_each: {in: x, on_item_failure: skp}}`, `4:42: "skp" is not one of incident, skip, fail; did you mean "skip"?`},
		{`{for_each: {in: x, collect: {from: y}}}`, `4:34: the key "into" is missing`},
		{`{next: {to: a, output: [x]}}`, `4:21: only a flow from a subprocess that waits for one separate child has an output`},
		{`{type: subprocess}`, `4:6: a subprocess needs "process" in its config: the name of the child's workflow`},
		{`{type: subprocess, config: c}`, `4:33: expected a map, found "c"`},
		{`{type: subprocess, config: {prcess: c}}`, `4:34: unknown key "prcess"; did you mean "process"?`},
	})
}

func TestAMisusedKeyOfASubprocessIsReportedOnceAtItsPlace(t *testing.T) {
	assertRefused(t, "  a: {type: subprocess, config: {process: w, ", "}}", []misuse{
		{`version: newest`, `4:55: expected latest, or a whole number, 1 or more`},
		{`version: 0`, `4:55: expected latest, or a whole number, 1 or more`},
		{`child_mode: embedde, output: [x]`, `4:58: "embedde" is not one of separate, embedded; did you mean "embedded"?`},
		{`child_mode: embedded, child_label: x`, `4:68: an embedded child is part of its parent's run, so it takes no child_label`},
		{`wait_mode: async, state_variable: x`, `4:64: an async child is not waited for, so it takes no state_variable`},
		{`wait_mode: asnyc`, `4:57: "asnyc" is not one of sync, async; did you mean "async"?`},
		{`input: [x|y, z|y]`, `4:59: y is written twice`},
		{`input: [x|error]`, `4:54: "error" cannot be a variable's name: it is reserved`},
		{`input: ["x|"]`, `4:54: a variable needs a name`},
		{`input: [system.lable]`, `4:54: "system.lable": there is no system.lable; did you mean "label"?`},
		{`input: [system]`, `4:54: "system": name a member of system: id, workflow, label, initiator, correlation_key, tenant, started_at, now, seed, outcome, step_key, timezone`},
		{`output: [[x]]`, `4:55: expected text, found a list`},
		{`start_variables: [x]`, `4:64: "x" has no value; write name|value`},
		{`start_variables: ["x|{{ y"]`, `4:64: a {{ has no }}`},
		{`correlation_variable: ""`, `4:68: expected a variable's name, or a path such as customer.city`},
		{`child_label: "{{ }}"`, `4:59: {{ }}: expected a variable's name, or a path such as customer.city`},
		{`child_status: shown`, `4:60: "shown" is not one of off, show, pass_through; did you mean "show"?`},
		{`child_variables: 1`, `4:63: expected true or false, found 1`},
		{`initiator_source: nobody`, `4:64: "nobody" is not one of inherit, current_user, none`},
		{`completion_scope: branch`, `4:64: "branch" is not one of instance, token`},
		{`state_variable: a.b`, `4:62: "a.b" cannot be a variable's name: a dot reads a member, so a name cannot hold one`},
		{`relaunch_attempts: -1`, `4:65: expected a whole number, 0 or more, found -1`},
		{`relaunch_backoff: soon`, `4:64: "soon" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m`},
		{`max_depth: 101`, `4:57: max_depth is at most 100`},
		{`allow_recursion: maybe`, `4:63: expected true or false, found "maybe"`},
	})
}

func TestAMisusedKeyOfAWorkflowIsReportedOnceAtItsPlace(t *testing.T) {
	assertRefused(t, "  a: {}\n", "", []misuse{
		{`on_cancel: b`, `5:12: unknown node "b"; expected one of start, a`},
		{`on_message: [stop]`, `5:14: expected a map, found "stop"`},
		{`on_message: [{message: m}]`, `5:14: the key "to" is missing`},
		{`on_message: [{message: [m], to: a}]`, `5:24: expected text, found a list`},
		{`on_message: [{message: m, to: a}, {message: m, to: a}]`, `5:45: another entry of on_message has the message "m", and a message is heard once`},
		{`callable_as: child`, `5:14: "child" is not one of any, top_level, subprocess`},
		{`execution: async`, `5:12: "async" is not one of synchronous, queued`},
		{`timezone: Berlin`, `5:11: unknown time zone "Berlin"; expected a name such as Europe/Berlin`},
		{`retention: P1D`, `5:12: expected a map, found "P1D"`},
		{`retention: {running: P1D}`, `5:13: unknown key "running"; expected one of completed, canceled, failed`},
		{`retention: {failed: never}`, `5:21: "never" is not a duration: write it as ISO 8601 (P2D, PT90M), as seconds, or as 90m; or write forever`},
		{`triggers: ["@daily"]`, `5:12: expected a map, found "@daily"`},
		{`triggers: [{}]`, `5:12: a trigger needs "cron" or "message"`},
		{`triggers: [{cron: "* * *"}]`, `5:19: deadline cron: cron: "* * *" is not a schedule: write five fields (minute, hour, day of the month, month, day of the week), or @hourly, @daily, @weekly, @monthly or @yearly`},
		{`triggers: [{cron: "@daily", timezone: Mars}]`, `5:39: deadline cron: timezone: "Mars" is not a time zone: write an IANA name, such as Europe/Berlin`},
		{`triggers: [{cron: "@daily", overlap: queue}]`, `5:38: "queue" is not one of skip, allow`},
		{`triggers: [{cron: "@daily", message: m}]`, `5:12: a trigger has "cron" or "message", not both; write two triggers`},
		{`triggers: [{message: m}, {message: m}]`, `5:26: another trigger has the message "m"`},
		{"triggers: [{message: m}]\ninputs: {x: {required: true}}", `5:12: the input x is required, and the trigger does not give it`},
		{"triggers: [{message: m}]\ncallable_as: subprocess", `5:12: the workflow is callable_as subprocess, so no trigger can start it`},
		{`on_message: [{to: a}, {to: a}]`, "5:14: the key \"message\" is missing\nw.yaml:5:23: the key \"message\" is missing"},
	})
}
