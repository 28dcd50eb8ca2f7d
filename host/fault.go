package host

import (
	"errors"
	"fmt"
	"strings"

	"github.com/braid-engine/braid/host/internal/wasi"
)

// Fault is a guest's failure to answer: it passed a limit, trapped, exited, or
// broke the calling convention. The instance that it ran in is thrown away.
type Fault struct {
	// Cause is one line, which reads on from the name of the plugin.
	Cause string
	// Output is the last that the guest printed during the failed operation.
	Output string
	// Retryable is set if the cause may lie with the machine: time ran out, or
	// the memory budget that all guests share.
	Retryable bool
}

func (f *Fault) Error() string {
	if f.Output == "" {
		return f.Cause
	}
	return f.Cause + "; it last printed: " + f.Output
}

func faultf(format string, args ...any) *Fault { return &Fault{Cause: fmt.Sprintf(format, args...)} }

func retryablef(format string, args ...any) *Fault {
	return &Fault{Cause: fmt.Sprintf(format, args...), Retryable: true}
}

func retryable(err error) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Retryable
}

// faultOf explains an error from the runtime, without its stack trace.
func faultOf(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	if exit, ok := errors.AsType[wasi.Exit](err); ok {
		return &Fault{Cause: exit.Error()}
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	if _, trap, ok := strings.Cut(line, "wasm error: "); ok {
		line = trap
	}
	return faultf("trapped: %s", line)
}

// ConfigError is a plugin's refusal of a config.
type ConfigError struct {
	Message string
}

func (e *ConfigError) Error() string { return e.Message }
