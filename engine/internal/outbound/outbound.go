// Package outbound makes the HTTP calls that plugins ask for: only to hosts that
// the operator has granted, and with secrets that reach no plugin and no history.
package outbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// Options say what plugins may call.
type Options struct {
	Grants []Grant
	// A tenant's secret is in the variable BRAID_SECRET_<tenant>__<name>, or the
	// default tenant's in BRAID_SECRET_<name>; or else in SecretsDir/<tenant>/<name>.
	SecretsDir string
	// Secret gives secrets in place of both.
	Secret func(tenant, name string) (string, error)
	// Transport answers calls in place of the network, for tests. With it and no Grants, all is allowed.
	Transport http.RoundTripper
}

// Call is one request, and who makes it.
type Call struct {
	abi.Request
	Tenant, Module string
	// Key is sent as Idempotency-Key, unless the request has its own.
	Key string
	// Depth is how deep a response's JSON may nest.
	Depth int
}

// Error is why a call got no whole response.
type Error struct {
	Code, Message string
	// Retryable says that the call is safe to make again, and Final that doing so cannot help.
	Retryable, Final bool
}

// The codes.
const (
	CodeNotAllowed = "http_not_allowed"
	CodeTimeout    = "http_timeout"
	CodeTooLarge   = "http_too_large"
	CodeFailed     = "http_failed"
)

func (e *Error) Error() string { return e.Message }

func refuse(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Final: true}
}

const (
	maxRedirects = 5
	// connectTime bounds a dial and a handshake, which net/http lets outlive their call.
	connectTime = time.Minute
)

// Client is safe for concurrent use.
type Client struct {
	options Options
	// transports are by reach, so that no call gets a connection that it could not have dialled.
	transports [named + 1]*http.Transport
}

// New checks the grants, and returns a client.
func New(options Options) (*Client, error) {
	for _, g := range options.Grants {
		if err := g.check(); err != nil {
			return nil, err
		}
	}
	c := &Client{options: options}
	for r := range c.transports {
		dialer := &net.Dialer{Timeout: connectTime, Control: func(_, address string, _ syscall.RawConn) error {
			dialled, err := netip.ParseAddrPort(address)
			return cmp.Or(err, reach(r).allows(dialled.Addr()))
		}}
		c.transports[r] = &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConns: 512, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute, TLSHandshakeTimeout: connectTime,
		}
	}
	return c, nil
}

// Close closes the connections that are kept.
func (c *Client) Close() {
	for _, transport := range c.transports {
		transport.CloseIdleConnections()
	}
}

// Do makes a call. Its error is an *Error.
func (c *Client) Do(ctx context.Context, call *Call) (*abi.Response, error) {
	timeout := time.Duration(cmp.Or(call.TimeoutMillis, abi.DefaultTimeoutMillis)) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	x := exchange{Client: c, call: call, names: secretsOf(&call.Request), secrets: vault{}}
	response, err := x.do(ctx)
	if err == nil {
		return response, nil
	}
	if inURL, ok := errors.AsType[*url.Error](err); ok {
		err = inURL.Err // the URL may hold a secret
	}
	failure := Error{Code: CodeFailed, Message: err.Error(), Retryable: abi.Idempotent(call.Method)}
	if own, ok := errors.AsType[*Error](err); ok {
		failure = *own
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		failure.Code, failure.Message = CodeTimeout, fmt.Sprintf("there was no whole response within %s", timeout)
	}
	failure.Message = x.mask.hide(strings.TrimSpace(call.Method+" "+x.host) + ": " + failure.Message)
	return nil, &failure
}

// exchange is one call, with its redirects.
type exchange struct {
	*Client
	call    *Call
	host    string
	names   []string
	secrets vault
	mask    mask
}

func (x *exchange) do(ctx context.Context) (*abi.Response, error) {
	// No secret is read until its host is known to be granted.
	target, err := url.Parse(x.secrets.fill(x.call.URL))
	if err != nil {
		return nil, refuse(CodeFailed, "the URL cannot be used: %v", errors.Unwrap(err))
	}
	x.host = target.Host
	if _, err := x.permit(x.call, target, x.names); err != nil {
		return nil, err
	}
	for _, name := range x.names {
		if x.secrets[name], err = x.options.secret(x.call.Tenant, name); err != nil {
			return nil, refuse(CodeNotAllowed, "the secret %s cannot be read: %v", name, err)
		}
	}
	x.mask = x.secrets.mask()
	request, err := http.NewRequestWithContext(ctx, x.call.Method, x.secrets.fill(x.call.URL), strings.NewReader(x.secrets.fill(x.call.Body)))
	if err != nil {
		return nil, refuse(CodeFailed, "the request cannot be made: %v", cmp.Or(errors.Unwrap(err), err))
	}
	request.Header.Set("User-Agent", "Braid")
	request.Header.Set("Idempotency-Key", x.call.Key)
	for name, text := range x.call.Headers {
		request.Header.Set(name, x.secrets.fill(text))
	}
	client := http.Client{Transport: x, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		switch last := earlier[len(earlier)-1]; {
		case next.Method != last.Method:
			return http.ErrUseLastResponse // a POST that became a GET would pass for done
		case len(earlier) > maxRedirects:
			return refuse(CodeFailed, "it was redirected more than %d times", maxRedirects)
		case last.URL.Scheme == "https" && next.URL.Scheme != "https":
			return refuse(CodeNotAllowed, "it was redirected from https to http")
		}
		next.Header.Del("Referer")
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return x.read(response)
}

// RoundTrip holds the first request and each redirect to the grants.
func (x *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	r, err := x.permit(x.call, request.URL, x.names)
	if err != nil {
		return nil, err
	} else if x.options.Transport != nil {
		return x.options.Transport.RoundTrip(request)
	}
	if !abi.Idempotent(request.Method) {
		request = sentOnce(request)
	}
	return x.transports[r].RoundTrip(request)
}

// sentOnce keeps net/http from sending a request again when a kept connection
// breaks, as it would any that has an idempotency key. It looks for those headers
// only in their canonical spelling, and servers take any. What it does still
// repeat is a request that it has not written, or whose HTTP/2 stream was refused.
func sentOnce(request *http.Request) *http.Request {
	request = request.Clone(request.Context())
	for _, name := range []string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, has := request.Header[name]; has {
			delete(request.Header, name)
			request.Header[strings.ToLower(name)] = values
		}
	}
	return request
}

func (x *exchange) read(response *http.Response) (*abi.Response, error) {
	limit := cmp.Or(x.call.MaxResponseBytes, abi.DefaultResponseBytes)
	content, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return nil, err
	} else if len(content) > limit {
		return nil, refuse(CodeTooLarge, "the response (%d) is larger than the limit of %s", response.StatusCode, value.Size(limit))
	}
	read := &abi.Response{Status: response.StatusCode, Headers: map[string]string{}}
	for name, values := range response.Header {
		read.Headers[x.mask.hide(strings.ToLower(name))] = x.mask.hide(strings.Join(values, ", "))
	}
	mediaType, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // without one the body is text
	if encoding, err := htmlindex.Get(parameters["charset"]); err == nil {
		if content, err = encoding.NewDecoder().Bytes(content); err != nil {
			return nil, err
		}
	}
	text := strings.TrimPrefix(string(content), "\ufeff")
	if body, err := value.Parse(text); err == nil && (mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")) {
		if body.Depth() > x.call.Depth {
			return nil, refuse(CodeTooLarge, "the response (%d) is nested deeper than the limit of %d", response.StatusCode, x.call.Depth)
		}
		read.Body = []byte(x.mask.hideIn(body))
	} else {
		read.Body = []byte(value.Text(x.mask.hide(strings.ToValidUTF8(text, "\uFFFD"))))
	}
	return read, nil
}
