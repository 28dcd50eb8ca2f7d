package outbound

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
)

// server is on loopback, and remembers its requests.
type server struct {
	*httptest.Server
	host string

	mu       sync.Mutex
	requests []received
}

type received struct {
	*http.Request
	body string
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests = append(s.requests, received{r, string(body)})
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

// seen returns the requests since it was last asked.
func (s *server) seen() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

func answering(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

var fine = answering("text/plain", "fine")

func redirecting(to string, status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, status) }
}

func newClient(t *testing.T, options Options, granted ...string) *Client {
	options.Grants = grants(t, granted...)
	c, err := New(options)
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

func newCall(method, url string) *Call {
	return &Call{
		Request: abi.Request{Method: method, URL: abi.Text{{Text: url}}},
		Tenant:  api.DefaultTenant, Module: builtInModule, Key: "step-1", Depth: 3,
	}
}

func succeeds(t *testing.T, c *Client, call *Call) *abi.Response {
	t.Helper()
	response, err := c.Do(t.Context(), call)
	require.NoError(t, err)
	return response
}

func fails(t *testing.T, c *Client, call *Call, code, part string) Error {
	t.Helper()
	_, err := c.Do(t.Context(), call)
	failure, ok := errors.AsType[*Error](err)
	require.True(t, ok, "expected a failure, and got %v", err)
	require.Equal(t, code, failure.Code, failure.Message)
	require.Contains(t, failure.Message, part)
	return *failure
}

func TestNothingIsReachableUntilItIsGranted(t *testing.T) {
	s := serve(t, fine)
	call := newCall("GET", s.URL)
	call.Module = "pay"
	needed := s.host + ",module=pay"
	assert.True(t, fails(t, newClient(t, Options{}), call, CodeNotAllowed, "with the grant "+needed).Final)
	fails(t, newClient(t, Options{}, s.host), call, CodeNotAllowed, needed)
	assert.Empty(t, s.seen())
	assert.JSONEq(t, `"fine"`, string(succeeds(t, newClient(t, Options{}, needed), call).Body))
}

func TestTheAddressIsCheckedAtTheDial(t *testing.T) {
	s := serve(t, fine)
	c := newClient(t, Options{}, s.host)
	succeeds(t, c, newCall("GET", s.URL)) // which leaves a connection that a narrower reach must not get
	_, err := c.transports[public].DialContext(t.Context(), "tcp", s.host)
	assert.ErrorContains(t, err, "private address 127.0.0.1")
	request, err := http.NewRequestWithContext(t.Context(), "GET", s.URL, nil)
	require.NoError(t, err)
	_, err = c.transports[public].RoundTrip(request) //nolint:bodyclose // there is no response
	assert.ErrorContains(t, err, "private address 127.0.0.1")
	assert.Len(t, s.seen(), 1)
}

func TestEachRedirectIsChecked(t *testing.T) {
	far := serve(t, fine)
	near := serve(t, redirecting(far.URL, http.StatusTemporaryRedirect))
	call := newCall("POST", near.URL)
	call.Body = abi.Text{{Secret: "KEY"}}
	options := Options{Secret: func(_, _ string) (string, error) { return "hunter2", nil }}
	fails(t, newClient(t, options, near.host+",secret=KEY"), call, CodeNotAllowed, "the host "+far.host)
	fails(t, newClient(t, options, near.host+",secret=KEY", far.host), call, CodeNotAllowed, "the secret KEY may not be sent to "+far.host)
	assert.Empty(t, far.seen())

	succeeds(t, newClient(t, options, near.host+",secret=KEY", far.host+",secret=KEY"), call)
	got := far.seen()[0]
	assert.Equal(t, []string{"POST", "hunter2", "step-1", ""}, []string{got.Method, got.body, got.Header.Get("Idempotency-Key"), got.Referer()})
}

func TestRedirectsThatAreNotFollowed(t *testing.T) {
	loop := serve(t, redirecting("/again", http.StatusFound))
	c := newClient(t, Options{}, loop.host)
	assert.Equal(t, http.StatusFound, succeeds(t, c, newCall("POST", loop.URL)).Status, "it would have become a GET")
	assert.Len(t, loop.seen(), 1)
	fails(t, c, newCall("GET", loop.URL), CodeFailed, "more than 5 times")
	assert.Len(t, loop.seen(), 1+maxRedirects)

	secure := httptest.NewTLSServer(redirecting(loop.URL, http.StatusFound))
	defer secure.Close()
	c = newClient(t, Options{}, loop.host, secure.Listener.Addr().String())
	c.transports[named].TLSClientConfig = secure.Client().Transport.(*http.Transport).TLSClientConfig
	fails(t, c, newCall("GET", secure.URL), CodeNotAllowed, "from https to http")
	assert.Empty(t, loop.seen())
}

func TestOnlyAnIdempotentRequestIsSentAgainWhenAKeptConnectionBreaks(t *testing.T) {
	for _, test := range []struct {
		method, body, header string
		sent                 int
	}{{"POST", "pay", "", 1}, {"POST", "", "", 1}, {"PATCH", "", "x-idempotency-key", 1}, {"PUT", "pay", "", 2}} {
		s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/break" {
				panic(http.ErrAbortHandler)
			}
		})
		c := newClient(t, Options{}, s.host)
		succeeds(t, c, newCall("GET", s.URL))
		kept := s.seen()[0].RemoteAddr

		call := newCall(test.method, s.URL+"/break")
		if call.Body = (abi.Text{{Text: test.body}}); test.header != "" {
			call.Headers = map[string]abi.Text{test.header: {{Text: "own"}}}
		}
		assert.Equal(t, test.sent > 1, fails(t, c, call, CodeFailed, s.host).Retryable)
		seen := s.seen()
		require.Len(t, seen, test.sent, test)
		assert.Equal(t, kept, seen[0].RemoteAddr)
		assert.Equal(t, []string{"step-1"}, seen[0].Header.Values("Idempotency-Key"))
		assert.NotEmpty(t, seen[0].Header.Get("Content-Length"), "some servers refuse a request without a length")
	}
}

func TestARequestMayHaveItsOwnKey(t *testing.T) {
	s := serve(t, fine)
	call := newCall("POST", s.URL)
	call.Headers = map[string]abi.Text{"idempotency-key": {{Text: "own"}}}
	succeeds(t, newClient(t, Options{}, s.host), call)
	assert.Equal(t, []string{"own"}, s.seen()[0].Header.Values("Idempotency-Key"))
}

func TestTheTimeoutCoversTheBody(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/begun" {
			w.(http.Flusher).Flush()
		}
		<-r.Context().Done()
	})
	c := newClient(t, Options{}, s.host)
	for method, path := range map[string]string{"GET": "/begun", "POST": "/silent"} {
		call := newCall(method, s.URL+path)
		call.TimeoutMillis = 30
		assert.Equal(t, method == "GET", fails(t, c, call, CodeTimeout, "within 30ms").Retryable)
	}
}

func TestHowABodyIsRead(t *testing.T) {
	for _, test := range []struct{ contentType, body, want, refusal string }{
		{"application/json", `{"id": 3544790567247868102}`, `{"id":3544790567247868102}`, ""},
		{"application/problem+json", "\ufeff[1]", `[1]`, ""},
		{"application/json", `{broken`, `"{broken"`, ""},
		{"text/plain", `[1]`, `"[1]"`, ""},
		{"text/plain; charset=ISO-8859-1", "caf\xe9", `"café"`, ""},
		{"application/json; charset=utf-16le", "\"\x00a\x00\"\x00", `"a"`, ""},
		{"text/plain; charset=unknown", "a\xff", "\"a\uFFFD\"", ""},
		{"text/plain", strings.Repeat("a", 32), `"` + strings.Repeat("a", 32) + `"`, ""},
		{"text/plain", strings.Repeat("a", 33), "", "larger than the limit of 32"},
		{"application/json", `[[[[1]]]]`, "", "deeper than the limit of 3"},
	} {
		s := serve(t, answering(test.contentType, test.body))
		c, call := newClient(t, Options{}, s.host), newCall("GET", s.URL)
		if call.MaxResponseBytes = 32; test.refusal != "" {
			assert.True(t, fails(t, c, call, CodeTooLarge, test.refusal).Final)
		} else {
			assert.Equal(t, test.want, string(succeeds(t, c, call).Body))
		}
	}
}
