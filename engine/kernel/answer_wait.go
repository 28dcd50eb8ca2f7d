package kernel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// ReservedTopics is how the topics of the engine's own jobs begin.
const ReservedTopics = "braid."

// takeWait reads the fields of an answer that concern time and the world.
func (a *Answer) takeWait(name string, v value.JSON) (err error) {
	switch name {
	case "until":
		a.Until, err = parseInstant(v)
	case "at":
		a.At, err = parseInstant(v)
	case "signal":
		a.Signal = v == value.True
	case "payload":
		a.Payload = v
	case "emit":
		err = decodeStrictly(v, &a.Emit)
	case "spawn":
		err = decodeStrictly(v, &a.Spawn)
	case "message", "job", "http":
		if a.Waits != "" {
			return errors.New(`a task waits for one of "message", "job" and "http"`)
		}
		a.Waits, a.Detail = abi.Wait(name), v
		err = checkWait(a.Waits, v)
	}
	if err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	return nil
}

func checkWait(kind abi.Wait, detail value.JSON) error {
	named := func(what, name string) error {
		if name == "" {
			return fmt.Errorf("it has no %s", what)
		} else if err := workflow.CheckText(name); err != nil {
			return fmt.Errorf("the %s cannot be used: %w", what, err)
		}
		return nil
	}
	switch kind {
	case abi.WaitMessage:
		var m abi.Message
		if err := decodeStrictly(detail, &m); err != nil {
			return err
		}
		return cmp.Or(named("name", m.Name), named("key", cmp.Or(m.Key, "none")))
	case abi.WaitJob:
		var job abi.Job
		if err := decodeStrictly(detail, &job); err != nil || !strings.HasPrefix(job.Topic, ReservedTopics) {
			return cmp.Or(err, named("topic", job.Topic))
		}
		return fmt.Errorf("topics that begin with %q are the engine's", ReservedTopics)
	}
	var request abi.Request
	if err := decodeStrictly(detail, &request); err != nil {
		return err
	} else if request.TimeoutMillis < 0 || request.TimeoutMillis > abi.MaxTimeoutMillis {
		return fmt.Errorf("timeout_ms is at most %d", abi.MaxTimeoutMillis)
	} else if request.MaxResponseBytes < 0 || request.MaxResponseBytes > abi.MaxResponseBytes {
		return fmt.Errorf("max_response_bytes is at most %d", abi.MaxResponseBytes)
	}
	return named("method", request.Method)
}

func decodeStrictly(v value.JSON, into any) error {
	decoder := json.NewDecoder(strings.NewReader(string(v)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// describe reads what an answer says of its error.
func (f *Failure) describe(answer value.JSON) (err error) {
	text := func(name string) value.JSON {
		if v := answer.At(name); v != value.Null {
			return v
		}
		return value.Unset
	}
	f.Code = cmp.Or(value.Shorten(text("code").Text(), workflow.MaxNameLength), CodeError)
	f.Retryable, f.restart = text("retryable") == value.True, text("restart") == value.True
	if at := text("retry_at"); at != value.Unset {
		f.notBefore, err = parseInstant(at)
	}
	return err
}
