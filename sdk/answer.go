package sdk

import (
	"cmp"
	"errors"
	"strconv"
)

// Error fails a step with more than a message. Any other error fails it too.
type Error struct {
	Message string
	// Code becomes error.code on a flow that takes the failure.
	Code string
	// Retryable says that the same call may succeed later.
	Retryable bool
}

func (e *Error) Error() string { return e.Message }

// messageOf is never empty, since an empty error would read as success.
func messageOf(err error) string { return cmp.Or(err.Error(), "failed with no message") }

// answer writes one JSON object into a buffer that it reuses. Fields at their
// zero value are left out, and keys are written as given, without escaping.
type answer struct{ buf []byte }

func (a *answer) reset() { a.buf = a.buf[:0] }

func (a *answer) key(key string) {
	separator := byte(',')
	if len(a.buf) == 0 {
		separator = '{'
	}
	a.buf = append(append(append(a.buf, separator, '"'), key...), '"', ':')
}

// These four are small enough to be inlined, so a field that is left out costs
// no call. Calls are most of what a Go guest spends its time on.

func (a *answer) raw(key string, value []byte) {
	if len(value) > 0 {
		a.putRaw(key, value)
	}
}

func (a *answer) text(key, value string) {
	if value != "" {
		a.putText(key, value)
	}
}

func (a *answer) flag(key string, value bool) {
	if value {
		a.putBool(key, true)
	}
}

func (a *answer) texts(key string, values []string) {
	if len(values) > 0 {
		a.putTexts(key, values)
	}
}

func (a *answer) putRaw(key string, value []byte) {
	a.key(key)
	a.buf = append(a.buf, value...)
}

func (a *answer) putText(key, value string) {
	a.key(key)
	a.buf = AppendText(a.buf, value)
}

func (a *answer) putBool(key string, value bool) {
	a.key(key)
	a.buf = strconv.AppendBool(a.buf, value)
}

func (a *answer) putTexts(key string, values []string) {
	a.key(key)
	separator := byte('[')
	for _, value := range values {
		a.buf = AppendText(append(a.buf, separator), value)
		separator = ','
	}
	a.buf = append(a.buf, ']')
}

// fail replaces whatever has been written.
func (a *answer) fail(err error) {
	a.reset()
	a.text("error", messageOf(err))
	if e, ok := errors.AsType[*Error](err); ok {
		a.text("code", e.Code)
		a.flag("retryable", e.Retryable)
	}
}

func (a *answer) close() []byte {
	if len(a.buf) == 0 {
		a.buf = append(a.buf, '{')
	}
	a.buf = append(a.buf, '}')
	return a.buf
}
