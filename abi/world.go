package abi

import (
	"encoding/json"
	"errors"
)

// Wait is something that a token parks for. It is the value of call.woken_by.
type Wait string

// What a task can wait for, and the call.payload that each brings.
const (
	WaitSignal  Wait = "signal"  // the signal's
	WaitTime    Wait = "time"    // none
	WaitMessage Wait = "message" // the message's
	WaitJob     Wait = "job"     // the worker's variables, as an object
	WaitHTTP    Wait = "http"    // a Response
)

// TimeoutMarker is the payload of a step that a timer has interrupted.
const TimeoutMarker = "__timeout__"

// Notification is an event that a workflow announces.
type Notification struct {
	Tag     string          `json:"tag,omitempty"`
	Message string          `json:"message,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// Spawn starts a token beside a parked task.
type Spawn struct {
	To string `json:"to"`
	// Detach lets it outlive the task.
	Detach bool `json:"detach,omitempty"`
}

// Message names the message that a task waits for.
type Message struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
}

// Job is work for an outside worker. One that the worker fails, fails the step
// without a call of the plugin.
type Job struct {
	Topic string `json:"topic"`
	// Input names the variables that the worker is given. Nil means all.
	Input      []string        `json:"input,omitzero"`
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// Request is an HTTP call that the engine makes once the park is durable. A call
// that gets no whole response fails the step without a call of the plugin.
type Request struct {
	Method  string          `json:"method"`
	URL     Text            `json:"url"`
	Headers map[string]Text `json:"headers,omitempty"`
	Body    Text            `json:"body,omitempty"`
	// TimeoutMillis covers the whole call. The default is DefaultTimeoutMillis.
	TimeoutMillis int `json:"timeout_ms,omitempty"`
	// MaxResponseBytes bounds the body. The default is DefaultResponseBytes.
	MaxResponseBytes int `json:"max_response_bytes,omitempty"`
}

// The bounds of an HTTP call.
const (
	DefaultTimeoutMillis = 30_000
	MaxTimeoutMillis     = 600_000
	DefaultResponseBytes = 1 << 20
	MaxResponseBytes     = 8 << 20
)

// Idempotent reports whether HTTP defines a method as safe to repeat.
func Idempotent(method string) bool {
	switch method {
	case "GET", "HEAD", "PUT", "DELETE", "OPTIONS":
		return true
	}
	return false
}

// Response is the payload that wakes a task after its HTTP call.
type Response struct {
	Status int `json:"status"`
	// Headers have lower-case names. The values of a repeated one are joined with commas.
	Headers map[string]string `json:"headers"`
	// Body is the body's JSON if its Content-Type says so and it parses, and otherwise a string.
	Body json.RawMessage `json:"body"`
}

// Text is text with secrets in it, which the engine fills in as it sends. A
// secret is a part of its own, so no value that a user gave can ever name one.
// In JSON it is a string, or a list of strings and {"secret", "escape"}.
type Text []Part

// Part is a piece of text, or with Secret the name of a secret.
type Part struct {
	Text   string `json:"-"`
	Secret string `json:"secret"`
	Escape Escape `json:"escape,omitempty"`
}

// Escape is how a secret is written for its place.
type Escape string

// The escapes.
const (
	EscapeNone Escape = ""
	EscapeURL  Escape = "url"  // percent-encoded, for a path, a query or a form
	EscapeJSON Escape = "json" // for the inside of a JSON string
)

// UnmarshalJSON reads a string or a list of parts.
func (t *Text) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	*t = make(Text, len(items))
	for i, item := range items {
		part := &(*t)[i]
		if json.Unmarshal(item, &part.Text) != nil && (json.Unmarshal(item, part) != nil || part.Secret == "") {
			return errors.New(`text is a string, or a list of strings and {"secret": NAME}`)
		}
	}
	return nil
}

// MarshalJSON writes the list of parts.
func (t Text) MarshalJSON() ([]byte, error) {
	items := make([]any, len(t))
	for i, part := range t {
		if items[i] = part; part.Secret == "" {
			items[i] = part.Text
		}
	}
	return json.Marshal(items)
}
