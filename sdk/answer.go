package sdk

import (
	"cmp"
	"errors"
	"strconv"
	"time"
)

// Error fails a step with more than a message. Any other error fails it too.
type Error struct {
	Message string
	// Code becomes error.code on a flow that takes the failure.
	Code string
	// Retryable says that the same call may succeed later.
	Retryable bool
	// RetryAt is the earliest time for the next try.
	RetryAt time.Time
	// Restart has the next try of a task that was woken begin at enter.
	Restart bool
}

func (e *Error) Error() string { return e.Message }

// messageOf is never empty, since an empty error would read as success.
func messageOf(err error) string { return cmp.Or(err.Error(), "failed with no message") }

// answer writes one JSON object into a buffer that it reuses. Fields at their
// zero value are left out, and keys are written as given, without escaping.
type answer struct{ buf []byte }

func (a *answer) reset() { a.buf = a.buf[:0] }

func (a *answer) key(key string) {
	a.separate()
	a.buf = append(append(append(a.buf, '"'), key...), '"', ':')
}

// separate comes before each member or item.
func (a *answer) separate() {
	if len(a.buf) == 0 {
		a.buf = append(a.buf, '{')
	} else if last := a.buf[len(a.buf)-1]; last != '{' && last != '[' {
		a.buf = append(a.buf, ',')
	}
}

// open begins a member whose value starts with a bracket or a quote.
func (a *answer) open(key string, bracket byte) {
	a.key(key)
	a.put(bracket)
}

func (a *answer) put(bracket byte) { a.buf = append(a.buf, bracket) }

// These are small enough to be inlined, so a field that is left out costs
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

func (a *answer) time(key string, value time.Time) {
	if value != (time.Time{}) {
		a.putTime(key, value)
	}
}

func (a *answer) count(key string, value int) {
	if value != 0 {
		a.key(key)
		a.buf = strconv.AppendInt(a.buf, int64(value), 10)
	}
}

func (a *answer) putTime(key string, value time.Time) {
	a.open(key, '"')
	a.buf = append(value.UTC().AppendFormat(a.buf, time.RFC3339Nano), '"')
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
	a.open(key, '[')
	for _, value := range values {
		a.separate()
		a.buf = AppendText(a.buf, value)
	}
	a.put(']')
}

// fail replaces whatever has been written.
func (a *answer) fail(err error) {
	a.reset()
	a.text("error", messageOf(err))
	if e, ok := errors.AsType[*Error](err); ok {
		a.text("code", e.Code)
		a.flag("retryable", e.Retryable)
		a.time("retry_at", e.RetryAt)
		a.flag("restart", e.Restart)
	}
}

func (a *answer) close() []byte {
	if len(a.buf) == 0 {
		a.buf = append(a.buf, '{')
	}
	a.buf = append(a.buf, '}')
	return a.buf
}
