package api

import (
	"errors"
	"fmt"
)

// Error is a refusal: the caller can do something about it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Problems are what is wrong with the files of a deployment. Message has them too.
	Problems []Problem `json:"problems,omitempty"`
}

// Code says why an operation was refused.
type Code string

// The codes.
const (
	Invalid  Code = "invalid"   // the request could never succeed
	NotFound Code = "not_found" // it names something that does not exist
	Conflict Code = "conflict"  // it does not fit things as they are now
	// Unavailable is for an engine that is closing or cannot commit. A command
	// may or may not have taken effect.
	Unavailable Code = "unavailable"
)

// Problem is one fault in a file. Line and Column count from 1, and are 0 if unknown.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes a refusal.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of a refusal, and "" for any other error.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}
