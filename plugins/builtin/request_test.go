package builtin_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk/plugintest"
)

// sent writes each secret as <NAME:ESCAPE>.
func sent(text abi.Text) string {
	var b strings.Builder
	for _, part := range text {
		if b.WriteString(part.Text); part.Secret != "" {
			fmt.Fprintf(&b, "<%s:%s>", part.Secret, part.Escape)
		}
	}
	return b.String()
}

func posting(contentType, body string) string {
	return fmt.Sprintf(`{"method": "POST", "url": "http://h", "headers": {"content-type": %q}, "body": %q}`, contentType, body)
}

func TestRequest(t *testing.T) {
	p := configure(t, abi.KindTask, "http", `{"method": "PUT", "url": "https://h/{{ secret.P }}?a=1", "query": {"k": "{{ secret.Q }}", "t": [1, "{{ v }} +"]},
		"headers": {"authorization": "Bearer {{ secret.T }}", "x-n": 2, "X-V": "{{ v }}"},
		"body": {"n": "{{ n }}", "s": "{{ secret.B }}", "v": "{{ v }}"}, "timeout": 1.5, "max_response_bytes": 9}`)
	r := p.Call(on(abi.EventEnter, "n", raw("0.10"), "v", "{{ secret.X }}")).HTTP
	require.NotNil(t, r)
	assert.Equal(t, "https://h/<P:url>?a=1&k=<Q:url>&t=1&t=%7B%7B%20secret.X%20%7D%7D%20%2B", sent(r.URL))
	assert.Equal(t, `{"n":0.10,"s":"<B:json>","v":"{{ secret.X }}"}`, sent(r.Body))
	r.URL, r.Body = nil, nil
	assert.Equal(t, &abi.Request{Method: "PUT", TimeoutMillis: 1500, MaxResponseBytes: 9, Headers: map[string]abi.Text{
		"Authorization": {{Text: "Bearer "}, {Secret: "T"}}, "X-N": {{Text: "2"}}, "X-V": {{Text: "{{ secret.X }}"}},
		"Content-Type": {{Text: "application/json"}},
	}}, r)
	assert.Contains(t, p.Call(on(abi.EventEnter, "n", 1, "v", "a\r\nb")).Error, `headers.X-V: v is "a\r\nb": a header cannot hold a line break`)
	assert.Equal(t, "body: n is not set", p.Call(on(abi.EventEnter, "v", "")).Error)
}

func TestURL(t *testing.T) {
	for _, c := range []struct{ url, v, want, err string }{
		{url: "http://h", want: "http://h"},
		{url: "HTTP://h:1/a b/é//%41%/?", want: "http://h:1/a%20b/%C3%A9//%41%25/"},
		{url: "http://h?q={{ v }}", v: "a&b=/", want: "http://h?q=a%26b%3D%2F"},
		{url: "http://h/{{ v }}/x", v: "../a?b#c", want: "http://h/..%2Fa%3Fb%23c/x"},
		{url: "http://h/a{{ v }}/x", want: "http://h/a/x"},
		{url: "{{ v }}/x?q", v: "https://h/v1/", want: "https://h/v1/x?q"},
		{url: "{{ v }}?b", v: "https://h/p/?a#f", want: "https://h/p/?a&b"},
		{url: "http://h/{{ v }}/x", v: "..", err: `url: v gives the segment ".."`},
		{url: "http://h/.{{ v }}", v: ".", err: `the segment ".."`},
		{url: "http://h/x/{{ v }}?q", err: `the segment ""`},
		{url: "{{ v }}/x", v: "h", err: `"h" does not start with http://`},
		{url: "{{ v }}/x", v: "http://", err: "no valid host"},
		{url: "{{ v }}/x", v: "http://h?", err: "no path can follow"},
		{url: "{{ v }}/x", v: "http://u:p@h", err: "cannot hold a user"},
	} {
		answer := configure(t, abi.KindTask, "http", fmt.Sprintf(`{"url": %q}`, c.url)).Call(on(abi.EventEnter, "v", c.v))
		if c.err != "" {
			assert.Contains(t, answer.Error, c.err, c)
		} else if assert.Empty(t, answer.Error, c) {
			assert.Equal(t, c.want, sent(answer.HTTP.URL))
		}
	}
}

func TestAnyValueArrivesAsItWas(t *testing.T) {
	bodies := map[string]*plugintest.Plugin{
		"json":      configure(t, abi.KindTask, "http", posting("application/ld+json; a=b", `["\"{{ v }}", {{ v }}]`)),
		"xml":       configure(t, abi.KindTask, "http", posting("text/xml", `<!-- ' --><a b='{{ v }}'>{{ v }}</a>`)),
		"text form": configure(t, abi.KindTask, "http", posting("application/x-www-form-urlencoded", `f={{ v }}`)),
		"form":      configure(t, abi.KindTask, "http", `{"method": "POST", "url": "http://h/-{{ v }}/x?q={{ v }}", "form": {"f": "{{ v }}"}}`),
	}
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.StringOf(rapid.RuneFrom([]rune("a./?#%&=+@:;\\\"'<>]{} \t\r\né😀"))).Draw(t, "v")
		request := func(name string) *abi.Request { return bodies[name].Call(on(abi.EventEnter, "v", v)).HTTP }

		u, err := url.Parse(sent(request("form").URL))
		require.NoError(t, err)
		assert.Equal(t, "h/-"+v+"/x", u.Host+u.Path)
		assert.Equal(t, 2, strings.Count(u.EscapedPath(), "/"))
		assert.Equal(t, url.Values{"q": {v}}, u.Query())
		for _, name := range []string{"form", "text form"} {
			form, err := url.ParseQuery(sent(request(name).Body))
			require.NoError(t, err)
			assert.Equal(t, url.Values{"f": {v}}, form)
		}
		var list []string
		require.NoError(t, json.Unmarshal([]byte(sent(request("json").Body)), &list))
		assert.Equal(t, []string{`"` + v, v}, list)
		var element struct {
			B    string `xml:"b,attr"`
			Text string `xml:",chardata"`
		}
		require.NoError(t, xml.Unmarshal([]byte(sent(request("xml").Body)), &element))
		assert.Equal(t, []string{v, v}, []string{element.B, element.Text})
	})
}

func TestTextBodies(t *testing.T) {
	for config, want := range map[string]string{
		`{"method": "POST", "url": "http://h", "body": "<{{ v }}>"}`: `text/plain; charset=utf-8 <"&>`,
		posting("application/json", `{"a":{"k":{{ secret.K }}}}`):    `application/json {"a":{"k":"<K:json>"}}`,
		posting("application/x-ndjson", "1\n{{ v }}\n"):              "application/x-ndjson 1\n\"\\\"\\u0026\"\n",
	} {
		r := configure(t, abi.KindTask, "http", config).Call(on(abi.EventEnter, "v", `"&`)).HTTP
		assert.Equal(t, want, sent(r.Headers["Content-Type"])+" "+sent(r.Body))
	}
	p := configure(t, abi.KindTask, "http", posting("text/xml", "<a>{{ v }}</a>"))
	assert.Contains(t, p.Call(on(abi.EventEnter, "v", "\x00")).Error, "XML cannot hold")
}

func TestRequestRefuses(t *testing.T) {
	const get, post = `{"url": "http://h", `, `{"url": "http://h", "method": "POST", `
	refuses(t, abi.KindTask, "http", map[string]string{
		`{"url": "h/x"}`:                                              "does not start with http://",
		`{"url": "http://{{ h }}/x"}`:                                 "cannot be a part of the scheme or the host",
		`{"url": "http://h{{ path }}"}`:                               "cannot be a part",
		`{"url": "{{ base }}{{ path }}"}`:                             "cannot be a part",
		`{"url": "{{ scheme }}://h"}`:                                 "cannot be a part",
		`{"url": "{{ secret.URL }}"}`:                                 "a secret cannot give the host",
		`{"url": "http://h/#f"}`:                                      "a fragment",
		`{"url": "http://h/{{ a"}`:                                    "no closing }}",
		get + `"query": {"a": {}}}`:                                   "query.a: {} is not text",
		get + `"headers": {"a b": "c"}}`:                              "not the name of a header",
		get + `"headers": {"a": "b\n"}}`:                              "line break",
		get + `"headers": {"a": 1, "A": 1}}`:                          "given twice",
		get + `"headers": {"host": "g"}}`:                             "the engine sets it",
		get + `"body": "b"}`:                                          "a GET request has no body",
		get + `"timeout": "PT11M"}`:                                   "not from 1ms to 10m0s",
		get + `"max_response_bytes": 9000000}`:                        "more than the limit",
		post + `"body": 1}`:                                           "1 is not text, a map or a list",
		post + `"body": "b", "form": {}}`:                             "keep one",
		post + `"body": {}, "headers": {"Content-Type": "text/xml"}}`: "sent as JSON",
		post + `"form": {}, "headers": {"Content-Type": "text/xml"}}`: "remove the Content-Type",
		posting("{{ t }}", "{{ v }}"):                                 "without a placeholder",
		posting("multipart/form-data; boundary=b", "{{ v }}"):         "multipart",
		posting("application/json", `[1{{ v }}]`):                     "write the body as a map",
		posting("application/json", `"\{{ v }}"`):                     "write the body as a map",
		posting("text/xml", `<a b={{ v }}/>`):                         "cannot be escaped there",
		posting("text/xml", `<a><![CDATA[ > {{ v }}]]></a>`):          "cannot be escaped there",
		posting("text/xml", `<a>{{ secret.K }}</a>`):                  "send it in a header",
	})
}
