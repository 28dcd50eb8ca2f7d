package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/internal/cli"
)

func TestLookingFiresNothingAndWorkOnceDoes(t *testing.T) {
	u := newUser(t)
	flags, grant := u.serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") })
	instance := u.begin(strings.Replace(fetch, "next: get}", `next: nap}
  nap: {type: sleep, config: {after: 2s}, next: tell}
  tell: {type: notify, config: {tag: awake}, next: get}`, 1), append(flags, "--wait", "0")...)
	time.Sleep(time.Until(instance.WakeAt))
	u.run(0, "list")
	assert.Contains(t, u.run(0, "show", instance.ID), "(overdue)")

	output := u.steady(u.run(0, "work", "--once", "--allow-http", grant, "--secrets", u.directory))
	assert.Equal(t, "TIME  ID  fetch  tell  awake\nFired all that was due, made 1 HTTP call. No timer is set.\n", output)
	assert.Equal(t, api.Completed, ask[api.Instance](u, 0, "show", instance.ID).State)
	assert.JSONEq(t, `{"calls": 0, "open_calls": 0, "deleted": 0, "notifications": [], "incidents": []}`, u.run(0, "work", "--once", "--json"))
}

func TestWorkOnceCountsTheCallsThatItLeaves(t *testing.T) {
	u := newUser(t)
	flags, grant := u.serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") })
	u.begin(fetch, append(flags, "--max-wait", "1us")...)
	assert.Contains(t, u.run(0, "work", "--once", "--max-wait", "1us"), "1 HTTP call is still to be made.")
	report := ask[map[string]any](u, 0, "work", "--once", "--allow-http", grant, "--secrets", u.directory)
	assert.Equal(t, []any{1.0, 0.0}, []any{report["calls"], report["open_calls"]})
}

// watcher ends a command once it has printed a text.
type watcher struct {
	strings.Builder
	text string
	stop func()
}

func (w *watcher) Write(p []byte) (int, error) {
	n, err := w.Builder.Write(p)
	if strings.Contains(w.String(), w.text) {
		w.stop()
	}
	return n, err
}

func TestWorkPrintsNotificationsUntilItIsInterrupted(t *testing.T) {
	u := newUser(t)
	u.begin(reminded, "--var", "remind=2s", "--var", "limit=P1D")
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	out := &watcher{text: "reminder", stop: stop}
	var notes strings.Builder
	assert.Equal(t, 0, cli.Main(ctx, append([]string{"work"}, u.target...), out, &notes))
	assert.Equal(t, `TIME  ID  reminded  answer  reminder  Well\x1b?`+"\n", u.steady(out.String()))
	assert.Contains(t, notes.String(), "Ctrl-C")
	assert.Contains(t, ask[map[string]api.Error](u, 2, "work")["error"].Message, "it needs --once")
}
