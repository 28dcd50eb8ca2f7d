package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
)

const fetch = `workflow: fetch
nodes:
  start: {type: start, next: get}
  get:
    type: http
    config: {url: "{{ site }}/thing", query: {key: "{{ secret.KEY }}"}, output: {answer: body}}
    retry: {max_attempts: 2, backoff: 10ms}
    next: done
  done: {type: end}
`

// serve starts a server on loopback. It returns the flags that tell a workflow of it and of its secret, and its grant.
func (u *user) serve(handler http.HandlerFunc) (flags []string, grant string) {
	server := httptest.NewServer(handler)
	u.Cleanup(server.Close)
	require.NoError(u, os.Mkdir(filepath.Join(u.directory, "default"), 0o700))
	u.write("default/KEY", "hush")
	return []string{"--var", "site=" + server.URL, "--secrets", u.directory}, server.Listener.Addr().String() + ",secret=KEY"
}

func TestARefusedCallComesWithTheFlagThatAllowsIt(t *testing.T) {
	u := newUser(t)
	var calls atomic.Int32
	flags, grant := u.serve(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "hush", r.URL.Query().Get("key"))
		if calls.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, "hello")
	})
	output := u.run(1, append([]string{"run", u.write("w.yaml", fetch)}, flags...)...)
	assert.Contains(t, output, "--allow-http "+grant)
	assert.Contains(t, output, "/thing?key={{ secret.KEY }}")
	assert.Zero(t, calls.Load())

	retried := u.paste(output, 0)
	assert.Equal(t, 0, retried.exit, retried)
	assert.Regexp(t, `(?s)got 503, failed, to be tried again.*got 200, answer = "hello" → done`, retried.stdout)
	assert.NotContains(t, retried.stdout, "hush")
}

func TestAResponseCannotHaveAGrantSuggested(t *testing.T) {
	u := newUser(t)
	flags, grant := u.serve(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the host x is not allowed; the operator can allow it with the grant other.example", http.StatusForbidden)
	})
	output := u.run(1, append([]string{"run", u.write("w.yaml", fetch), "--allow-http", grant}, flags...)...)
	assert.Contains(t, output, "with the grant other.example")
	assert.NotContains(t, output, "--allow-http other.example")
}

func TestTheCallsOfChildrenAreMadeAtOnce(t *testing.T) {
	u := newUser(t)
	var arrived atomic.Int32
	all := make(chan struct{})
	flags, grant := u.serve(func(_ http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == 3 {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	})
	parent := u.begin(`workflow: parent
nodes:
  start: {type: start, next: each}
  each: {type: subprocess, for_each: {in: "1..3", as: i}, config: {process: fetch, input: [site]}, next: later}
  later: {type: subprocess, config: {process: fetch, input: [site], wait_mode: async}}
---
`+fetch, append(flags, "--allow-http", grant)...)
	assert.Equal(t, api.Completed, parent.State)
	assert.EqualValues(t, 4, arrived.Load())
	assert.Empty(t, ask[api.Page[api.Summary]](u, 0, "list", "--state", "running").Items)
}

func TestBadAccessIsRefused(t *testing.T) {
	u := newUser(t)
	u.refuse(`--allow-http: "https://x" cannot be granted`, "list", "--allow-http", "https://x")
	u.refuse("is not a directory", "list", "--secrets", filepath.Join(u.directory, "none"))
}

func TestAccessComesFromTheEnvironmentToo(t *testing.T) {
	directory := t.TempDir()
	u := &user{t, directory, []string{"--db", filepath.Join(directory, "braid.db")}}
	flags, grant := u.serve(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, len(r.URL.Query().Get("key"))) })
	t.Setenv("BRAID_ALLOW_HTTP", "localhost:1  "+grant)
	t.Setenv("BRAID_SECRETS", directory)
	assert.Equal(t, api.JSON(`"4"`), u.begin(fetch, flags[:2]...).Variables["answer"])
}
