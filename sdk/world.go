package sdk

import (
	"maps"
	"slices"

	"github.com/braid-engine/braid/abi"
)

// encodePark writes what a task parks for.
func encodePark(r *Result, a *answer) {
	a.time("until", r.Until)
	a.flag("signal", r.Signal)
	if m := r.Message; m != nil {
		a.open("message", '{')
		a.putText("name", m.Name)
		a.text("key", m.Key)
		a.put('}')
	}
	if job := r.Job; job != nil {
		a.open("job", '{')
		a.putText("topic", job.Topic)
		if job.Input != nil {
			a.putTexts("input", job.Input)
		}
		a.raw("parameters", job.Parameters)
		a.put('}')
	}
	if r.HTTP != nil {
		encodeRequest(r.HTTP, a)
	}
}

func encodeRequest(r *abi.Request, a *answer) {
	a.open("http", '{')
	a.putText("method", r.Method)
	a.key("url")
	encodeParts(r.URL, a)
	if len(r.Headers) > 0 {
		a.open("headers", '{')
		for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
			a.separate()
			a.buf = append(AppendText(a.buf, name), ':')
			encodeParts(r.Headers[name], a)
		}
		a.put('}')
	}
	if len(r.Body) > 0 {
		a.key("body")
		encodeParts(r.Body, a)
	}
	a.count("timeout_ms", r.TimeoutMillis)
	a.count("max_response_bytes", r.MaxResponseBytes)
	a.put('}')
}

func encodeParts(text abi.Text, a *answer) {
	a.put('[')
	for _, part := range text {
		a.separate()
		if part.Secret == "" {
			a.buf = AppendText(a.buf, part.Text)
			continue
		}
		a.put('{')
		a.putText("secret", part.Secret)
		a.text("escape", string(part.Escape))
		a.put('}')
	}
	a.put(']')
}

func encodeEmit(notifications []abi.Notification, a *answer) {
	a.open("emit", '[')
	for _, n := range notifications {
		a.separate()
		a.put('{')
		a.text("tag", n.Tag)
		a.text("message", n.Message)
		a.raw("data", n.Data)
		a.put('}')
	}
	a.put(']')
}
