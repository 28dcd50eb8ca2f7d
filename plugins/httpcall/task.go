// Package httpcall holds the http task. It writes the request and reads the
// response; the engine makes the call.
package httpcall

import (
	"cmp"
	"fmt"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/abi/duration"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Task makes an HTTP call.
var Task = sdk.Task("http", "Makes an HTTP call, and maps its response to variables.", configure)

type config struct {
	Method           string               `json:"method" default:"GET" enum:"GET HEAD POST PUT PATCH DELETE OPTIONS" doc:"The method."`
	URL              string               `json:"url" required:"true" min:"1" doc:"The URL, as a template."`
	Query            map[string]sdk.Value `json:"query" doc:"Parameters that are added to the URL: a template or a list of them, by name."`
	Headers          map[string]sdk.Value `json:"headers" doc:"Templates, by the name of the header."`
	Body             sdk.Value            `json:"body" doc:"A template for text, or a map or list with templates in its strings for JSON."`
	Form             map[string]sdk.Value `json:"form" doc:"In place of body, the fields of a URL-encoded form, written as in query."`
	Timeout          setting.Span         `json:"timeout" doc:"How long the whole call may take. The default is 30 seconds, and the most 10 minutes."`
	MaxResponseBytes int                  `json:"max_response_bytes" min:"1" doc:"The longest body of a response. The default is 1 MiB, and the most 8 MiB."`
	Output           map[string]string    `json:"output" doc:"What each variable gets: status, headers.NAME, body or body.PATH."`
	Outcomes         map[string]string    `json:"outcomes" doc:"Outcomes, by status. One for a status outside 2xx is strict."`
	setting.Scoped
}

func configure(c config, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	event := s.Event()
	send, sendErr := c.request(s)
	receive, receiveErr := c.response(s)
	return func() (*sdk.Result, error) {
		if *event == abi.EventEnter {
			return send()
		}
		return receive()
	}, cmp.Or(sendErr, receiveErr)
}

func (c config) request(s *sdk.Setup) (sdk.TaskFunc, error) {
	if c.MaxResponseBytes > abi.MaxResponseBytes {
		return nil, fmt.Errorf("max_response_bytes: %d is more than the limit of %d", c.MaxResponseBytes, abi.MaxResponseBytes)
	}
	headers, err := parseHeaders(c.Headers)
	if err != nil {
		return nil, err
	}
	content, err := c.parseBody(headers)
	if err != nil {
		return nil, err
	}
	url, urlErr := bindURL(s, c.URL, c.Query)
	timeout, timeoutErr := c.timeout(s)
	renderHeaders, body := headers.bind(s), s.Bind(content)
	return func() (*sdk.Result, error) {
		r := &abi.Request{Method: c.Method, MaxResponseBytes: c.MaxResponseBytes}
		var urlErr, headersErr, bodyErr, timeoutErr error
		r.URL, urlErr = url.render()
		r.Headers, headersErr = renderHeaders()
		r.Body, bodyErr = body.Parts()
		r.TimeoutMillis, timeoutErr = timeout()
		return &sdk.Result{Do: abi.DoPark, HTTP: r}, cmp.Or(urlErr, headersErr, setting.Under(c.bodyKey(), bodyErr), timeoutErr)
	}, cmp.Or(urlErr, timeoutErr)
}

// timeout gives milliseconds, or 0 for the engine's default.
func (c config) timeout(s *sdk.Setup) (setting.Parsed[int], error) {
	if c.Timeout == "" {
		return func() (int, error) { return 0, nil }, nil
	}
	return setting.Parse(s, "timeout", string(c.Timeout), func(text string) (int, error) {
		const most = abi.MaxTimeoutMillis * time.Millisecond
		d, err := duration.Parse(text)
		if err == nil && (d.Months != 0 || d.Days != 0 || d.Clock < time.Millisecond || d.Clock > most) {
			err = fmt.Errorf("%q is not from 1ms to %s", text, most)
		}
		return int(d.Clock.Milliseconds()), err
	})
}
