package builtin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
)

// answered is the call that follows a response. It sets nothing that a request reads.
func answered(status int, body string, headers map[string]string) values {
	return on(abi.EventWake, "system.now", monday, "call.payload", abi.Response{Status: status, Headers: headers, Body: []byte(body)})
}

func TestResponse(t *testing.T) {
	p := configure(t, abi.KindTask, "http", `{"url": "{{ base }}/{{ id }}", "timeout": "{{ t }}", "completion_scope": "token",
		"output": {"code": "status", "tag": "headers.ETag", "price": "body.lines.1.price"}, "outcomes": {"404": "gone", "204": "empty"}}`)
	assert.Equal(t, []string{"empty", "gone"}, p.Setup.Outcomes)
	tagged := map[string]string{"etag": "x"}
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Set: writes("code", "200", "tag", `"x"`, "price", "0.10")},
		p.Call(answered(200, `{"lines": [{}, {"price": 0.10}]}`, tagged)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Outcome: "gone", Strict: true, Set: writes("code", "404"), Unset: []string{"price", "tag"}},
		p.Call(answered(404, `"no"`, nil)))
	assert.Equal(t, abi.Answer{Do: abi.DoAdvance, Scope: abi.ScopeToken, Outcome: "empty", Set: writes("code", "204", "tag", `"x"`), Unset: []string{"price"}},
		p.Call(answered(204, `""`, tagged)))
	for body, want := range map[string]string{
		`{"items": 1}`:   "response.body.lines is not set: response.body has items",
		`{"lines": [1]}`: "response.body.lines.1 is not set: response.body.lines is a list of length 1",
		`"<html>"`:       `response.body is "\u003chtml\u003e", not a map`,
	} {
		assert.Equal(t, abi.Answer{Code: "http_output", Error: "output.price: " + want}, p.Call(answered(200, body, tagged)))
	}
}

func TestAFailedCallIsMadeAgain(t *testing.T) {
	p := configure(t, abi.KindTask, "http", `{"url": "http://h"}`)
	for header, want := range map[string]string{
		"120": "2027-01-04T10:02:00Z", "Mon, 04 Jan 2027 11:00:00 GMT": "2027-01-04T11:00:00Z",
		"Mon Jan  4 11:00:00 2027": "2027-01-04T11:00:00Z", "": "", "-1": "", "later": "",
	} {
		assert.Equal(t, abi.Answer{Error: "the server answered GET with 503: too busy", Code: "http_503", Restart: true, Retryable: true, RetryAt: want},
			p.Call(answered(503, `"too\nbusy"`, map[string]string{"retry-after": header})), header)
	}
	p = configure(t, abi.KindTask, "http", `{"url": "http://h", "method": "POST"}`)
	assert.Equal(t, abi.Answer{Error: "the server answered POST with 400: " + strings.Repeat("€", 66) + "…", Code: "http_400", Restart: true},
		p.Call(answered(400, `"`+strings.Repeat("€", 500)+`"`, nil)))
}

func TestResponseRefuses(t *testing.T) {
	refuses(t, abi.KindTask, "http", map[string]string{
		`{"url": "http://h", "output": {"a": "json.id"}}`:  `output.a: "json.id" is not status`,
		`{"url": "http://h", "output": {"error": "body"}}`: "is reserved",
		`{"url": "http://h", "outcomes": {"4xx": "bad"}}`:  "not a status",
		`{"url": "http://h", "outcomes": {"404": ""}}`:     "cannot be empty",
	})
}
