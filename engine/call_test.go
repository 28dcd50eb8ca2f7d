package engine

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/store/storetest"
)

// calling returns an engine whose workflow caller makes a call to a server on loopback, which may have the secret KEY.
func calling(t *testing.T, options Options, config string, handler http.HandlerFunc) *rig {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	options.HTTP.Grants = []Grant{{Host: server.Listener.Addr().String(), Secrets: []string{"KEY"}}}
	return newRig(t, options, oneStep("caller", fmt.Sprintf(`type: http, config: {url: %q, %s}`, server.URL, config)))
}

func TestNoHostIsReachableByDefault(t *testing.T) {
	var calls atomic.Int64
	r := calling(t, unprompted, "method: GET", func(http.ResponseWriter, *http.Request) { calls.Add(1) })
	r.options.HTTP = HTTPOptions{}
	r.reopen()
	assert.Contains(t, r.awaited(r.start("caller", nil).ID).Incidents[0].Message, "is not allowed")
	assert.Zero(t, calls.Load())
}

func TestACallIsMadeAfterItsCommitAndHoldsNoLock(t *testing.T) {
	var committed atomic.Bool
	arrived, finish := make(chan bool, 1), make(chan struct{})
	r := calling(t, unprompted, "output: {got: body.n}", func(w http.ResponseWriter, request *http.Request) {
		arrived <- committed.Load()
		select {
		case <-finish:
		case <-request.Context().Done():
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"n": 7}`)
	})
	r.tap.Once(storetest.OpCommit, storetest.FailBefore(errDisk), func(proceed func() error) error {
		defer committed.Store(true)
		return proceed()
	})
	refused(t, errorOf(r.Start(r.ctx, api.StartRequest{Workflow: "caller"})), api.Unavailable)
	id := r.start("caller", nil).ID
	assert.True(t, arrival(t, arrived))
	require.NoError(t, errorOf(r.Suspend(r.ctx, id)))
	require.NoError(t, errorOf(r.Resume(r.ctx, id)))
	close(finish)
	assert.Equal(t, 7, number(t, r.awaited(id), "got"))
	assert.Empty(t, arrived, "the start that was not stored made no call")
}

func TestEveryTryHasOneKeyAndHonoursRetryAfter(t *testing.T) {
	clock, keys := newDial(t, "2027-01-04T09:00:00Z"), make(chan string, 8)
	r := calling(t, Options{Manual: true, Now: clock.now}, "method: GET", func(w http.ResponseWriter, request *http.Request) {
		if keys <- request.Header.Get("Idempotency-Key"); len(keys) == 1 {
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	call := func(id string) bool {
		made, err := r.Call(r.ctx, r.show(id).Waiting[0].Token)
		require.NoError(t, err)
		return made
	}
	id := r.start("caller", nil).ID
	assert.True(t, call(id))
	assert.Equal(t, clock.now().Add(2*time.Minute), r.ticked())
	assert.False(t, call(id))
	r.reopen()
	r.follow(clock, 1)
	assert.True(t, call(id))
	assert.Equal(t, "done", outcomeOf(r.show(id)))
	assert.True(t, call(r.start("caller", nil).ID))
	first := <-keys
	assert.Equal(t, first, <-keys)
	assert.NotEqual(t, first, <-keys)
}

func TestAPostThatFailsIsNotTriedAgainByDefault(t *testing.T) {
	var calls atomic.Int64
	r := calling(t, unprompted, "method: POST", func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	assert.Contains(t, r.awaited(r.start("caller", nil).ID).Incidents[0].Message, "503")
	assert.EqualValues(t, 1, calls.Load())
}

func TestACallThatACloseInterruptsIsMadeAgainUnderItsKey(t *testing.T) {
	var calls atomic.Int64
	keys := make(chan string, 2)
	r := calling(t, unprompted, "method: POST", func(_ http.ResponseWriter, request *http.Request) {
		first := calls.Add(1) == 1
		if keys <- request.Header.Get("Idempotency-Key"); first {
			<-request.Context().Done()
		}
	})
	id := r.start("caller", nil).ID
	key := arrival(t, keys)
	r.reopen()
	r.completes(id)
	assert.Equal(t, key, arrival(t, keys))
}

func TestASecretIsSentAndNeverStored(t *testing.T) {
	t.Setenv("BRAID_SECRET_KEY", "hunter2")
	sent := make(chan string, 2)
	r := calling(t, unprompted, `method: POST, headers: {Authorization: "Bearer {{ secret.KEY }}"}, query: {fail: "{{ fail }}"}, output: {echo: body}`,
		func(w http.ResponseWriter, request *http.Request) {
			if sent <- request.Header.Get("Authorization"); request.FormValue("fail") == "true" {
				w.WriteHeader(http.StatusForbidden)
			}
			fmt.Fprint(w, request.Header.Get("Authorization"))
		})
	assert.Equal(t, api.JSON(`"Bearer [secret]"`), r.awaited(r.start("caller", api.Values{"fail": false}).ID).Variables["echo"])
	assert.Contains(t, r.awaited(r.start("caller", api.Values{"fail": true}).ID).Incidents[0].Message, "403: Bearer [secret]")
	assert.Equal(t, "Bearer hunter2", <-sent)
	require.NoError(t, r.Close())
	stored, err := os.ReadFile(r.path)
	require.NoError(t, err)
	assert.Contains(t, string(stored), "Bearer [secret]")
	assert.NotContains(t, string(stored), "hunter2")
}
