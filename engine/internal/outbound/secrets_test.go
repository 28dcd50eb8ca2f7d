package outbound

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
)

func TestEachTenantHasItsOwnSecrets(t *testing.T) {
	o := Options{SecretsDir: t.TempDir()}
	t.Setenv("BRAID_SECRET_KEY", "the default tenant's")
	t.Setenv("BRAID_SECRET_acme__KEY", "from the environment")
	for _, path := range []string{"acme/KEY", "acme/FILED", "a-b/KEY"} {
		require.NoError(t, os.MkdirAll(filepath.Join(o.SecretsDir, filepath.Dir(path)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(o.SecretsDir, path), []byte(path+"\r\n"), 0o600))
	}
	for _, test := range []struct{ tenant, name, want, refusal string }{
		{api.DefaultTenant, "KEY", "the default tenant's", ""},
		{"acme", "KEY", "from the environment", ""},
		{"acme", "FILED", "acme/FILED", ""},
		{"a-b", "KEY", "a-b/KEY", ""},
		{"other", "KEY", "", "set BRAID_SECRET_other__KEY, or write it to"},
		{"a-b", "FILED", "", "it is not set; write it to"},
		{api.DefaultTenant, "acme__KEY", "", "single underscores"},
		{"other", "../acme/KEY", "", "single underscores"},
		{"other/../acme", "KEY", "", "cannot have a directory"},
	} {
		secret, err := o.secret(test.tenant, test.name)
		if assert.Equal(t, test.want, secret); test.refusal != "" {
			assert.ErrorContains(t, err, test.refusal)
		}
	}
}

func TestNoSecretIsReadForAHostThatMayNotHaveIt(t *testing.T) {
	s, reads := serve(t, fine), 0
	c := newClient(t, Options{Secret: func(_, _ string) (string, error) { reads++; return "", os.ErrNotExist }}, s.host+",secret=KEY")
	call := newCall("GET", s.URL)
	call.Headers = map[string]abi.Text{"Authorization": {{Secret: "OTHER"}}}
	fails(t, c, call, CodeNotAllowed, "the secret OTHER may not be sent")
	assert.Zero(t, reads)
	call.Headers["Authorization"][0].Secret = "KEY"
	fails(t, c, call, CodeNotAllowed, "the secret KEY cannot be read")
	assert.Empty(t, s.seen())
}

// awkward needs escaping everywhere. Its last word survives any of it, so a test can look for that.
const awkward = `a "b"/&c=<d>+é\ Tail7`

func withSecret(t *testing.T, secret string, s *server) (*Client, *Call) {
	call := newCall("POST", s.URL+"/")
	call.URL = append(call.URL, abi.Part{Secret: "KEY", Escape: abi.EscapeURL}, abi.Part{Text: "?key="}, abi.Part{Secret: "KEY", Escape: abi.EscapeURL})
	call.Headers = map[string]abi.Text{"X-Key": {{Secret: "KEY"}}}
	call.Body = abi.Text{{Text: `"`}, {Secret: "KEY", Escape: abi.EscapeJSON}, {Text: `"`}}
	return newClient(t, Options{Secret: func(_, _ string) (string, error) { return secret, nil }}, s.host+",secret=KEY"), call
}

func TestASecretIsEscapedForItsPlace(t *testing.T) {
	s := serve(t, fine)
	c, call := withSecret(t, awkward, s)
	succeeds(t, c, call)
	got, inBody := s.seen()[0], ""
	require.NoError(t, json.Unmarshal([]byte(got.body), &inBody))
	assert.Equal(t, []string{"/" + awkward, awkward, awkward, awkward}, []string{got.URL.Path, got.URL.Query().Get("key"), got.Header.Get("X-Key"), inBody})
}

func TestASecretThatIsEchoedIsHidden(t *testing.T) {
	inJSON, err := json.Marshal(map[string][]string{awkward: {awkward}})
	require.NoError(t, err)
	for _, test := range []struct{ secret, contentType, echo string }{
		{awkward, "text/plain", awkward},
		{awkward, "text/plain", url.QueryEscape(awkward) + url.PathEscape(awkward)},
		{awkward, "text/html", html.EscapeString(awkward)},
		{awkward, "text/plain", string(inJSON)},
		{awkward, "application/json", string(inJSON)},
		{"Tail7", "application/json", `"\u0054ail7"`},
		{"Tail7 ", "text/plain", "Tail7"},
	} {
		s := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Echo", r.Header.Get("X-Key")+r.RequestURI)
			w.Header().Set("X-"+strings.TrimSpace(test.secret), "in the name")
			answering(test.contentType, test.echo)(w, r)
		})
		c, call := withSecret(t, test.secret, s)
		response := succeeds(t, c, call)
		assert.Contains(t, string(response.Body), "[secret]")
		assert.NotContains(t, strings.ToLower(fmt.Sprint(response.Headers, string(response.Body))), "ail7", test.echo)
	}
}

func TestASecretIsInNoError(t *testing.T) {
	for secret, handler := range map[string]http.HandlerFunc{
		"Tail7":            func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"a\r\nX-Own:Tail7": fine,
		awkward: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "http://["+awkward)
			w.WriteHeader(http.StatusTemporaryRedirect)
		},
	} {
		c, call := withSecret(t, secret, serve(t, handler))
		assert.NotContains(t, fails(t, c, call, CodeFailed, "POST 127.0.0.1").Message, "Tail7")
	}
}

func TestOneSecretMayBeginWithAnother(t *testing.T) {
	assert.Equal(t, "[secret] [secret] [secret]", vault{"A": "abc", "B": "abcdef", "C": "secret", "D": ""}.mask().hide("abcdef abc secret"))
}
