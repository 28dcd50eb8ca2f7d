package workflow_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

// wide uses the keys for time, messages, items and children.
const wide = `{"workflow": "w", "timezone": "UTC", "on_cancel": "b", "retention": {"failed": "P1D"},
"on_message": [{"message": "m", "to": "a", "interrupt": true, "payload_variable": "p"}, {"to": "a", "message": "n"}],
"triggers": [{"cron": "@daily", "timezone": "UTC", "overlap": "allow", "variables": {"x": 1}}, {"message": "m", "payload_variable": "x"}],
"inputs": {"x": {"type": "number", "required": true}},
"nodes": {
  "start": {"type": "start", "next": "a"},
  "a": {"type": "wait", "compensate": "b", "retry": {"max_attempts": 2, "backoff": 1, "multiplier": 2, "max_backoff": 9},
    "for_each": {"in": "xs", "as": "y", "max_parallel": 1, "collect": [{"from": "y", "into": "ys"}], "join": {"type": "threshold", "count": 1}},
    "timers": [{"after": 1, "anchor": "node", "action": "spawn", "to": "b", "repeat": 2, "per_item": true},
      {"deadline": {"type": "cron", "cron": "@daily"}, "action": {"type": "notify"}}, {"until": "2027-01-01", "offset": 1}]},
  "b": {"type": "subprocess", "next": [{"to": "c", "output": ["x|z"]}], "config": {"process": "w", "version": "latest",
    "input": ["x", {"y": "z"}], "start_variables": ["s|1"], "correlation_variable": "x", "child_label": "l", "max_depth": 2, "relaunch_backoff": 1}},
  "c": {"type": "compensate"}}}`

// damage calls try once for each wrong value in each place within v, and restores the place.
func damage(v any, try func()) {
	wrong := []any{nil, "", -1, []any{}, []any{nil, nil}, []any{map[string]any{}, map[string]any{}}, map[string]any{}}
	visit := func(original any, set func(any)) {
		for _, w := range wrong {
			set(w)
			try()
		}
		set(original)
		damage(original, try)
	}
	switch v := v.(type) {
	case map[string]any:
		for key, member := range v {
			visit(member, func(w any) { v[key] = w })
		}
	case []any:
		for i, item := range v {
			visit(item, func(w any) { v[i] = w })
		}
	}
}

func TestAWrongValueAnywhereIsAcceptedOrRefusedWithItsPlace(t *testing.T) {
	e, err := engine.Open(t.Context(), filepath.Join(t.TempDir(), "braid.db"), engine.Options{Manual: true})
	require.NoError(t, err)
	defer e.Close()
	var root map[string]any
	require.NoError(t, json.Unmarshal([]byte(wide), &root))
	deploy := func() (source []byte, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				require.FailNow(t, fmt.Sprint(cause), "%s", source)
			}
		}()
		source, err = json.Marshal(root)
		require.NoError(t, err)
		_, err = e.Deploy(t.Context(), api.DeployRequest{Workflows: []api.File{{Name: "w.json", Content: source}}})
		return source, err
	}
	_, err = deploy()
	require.NoError(t, err)
	refused := 0
	damage(root, func() {
		if source, err := deploy(); err != nil {
			refused++
			assert.Regexp(t, `^w\.json:1:\d+: `, err.Error(), "%s", source)
		}
	})
	assert.Greater(t, refused, 300)
}
