package sdk

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/braid-engine/braid/abi"
)

// Setup is where a plugin says, while it is configured, what it reads and what
// it promises. The promises are the fields of [abi.Setup], such as Pure.
//
// Its methods declare reads, and return pointers that are filled in before each
// call, as those of package flag are. If a value is not set or has another
// type, the step fails, names the read, and the plugin is not called. Only two
// kinds of read come as zero when not set: call.*, and a join's on an event
// other than an arrival.
type Setup struct {
	abi.Setup

	kind     abi.Kind
	config   Value
	reads    []read
	why      string
	finished bool
}

// read is one value of the request, which any number of pointers are filled from.
type read struct {
	path     abi.Path
	name     string
	required bool
	fills    []func(Value) error
}

// Config returns the config as it was written.
func (s *Setup) Config() Value { return s.config }

// Why returns where a call may put a reason for its answer, which history
// keeps. It is empty at the start of each call.
func (s *Setup) Why() *string { return &s.why }

func (s *Setup) declare(path abi.Path, required bool, fill func(Value) error) {
	if s.finished {
		panic("sdk: " + path.String() + " is declared during a call: declare reads while configuring")
	}
	i := slices.IndexFunc(s.reads, func(r read) bool { return slices.Equal(r.path, path) })
	if i < 0 {
		i = len(s.reads)
		s.reads = append(s.reads, read{path: slices.Clone(path), name: path.String()})
	}
	r := &s.reads[i]
	r.required = r.required || required
	r.fills = append(r.fills, fill)
}

// finish checks the reads, and lists them in the answer to configure.
func (s *Setup) finish() error {
	s.finished = true
	s.Reads, s.Setup.Optional = nil, nil
	for _, r := range s.reads {
		if err := s.check(r.path); err != nil {
			return err
		}
		s.Reads = append(s.Reads, r.path)
		if !r.required {
			s.Setup.Optional = append(s.Setup.Optional, r.path)
		}
	}
	return nil
}

func (s *Setup) check(path abi.Path) error {
	if len(path) == 0 || slices.Contains(path, "") {
		return fmt.Errorf("cannot read %q: a name is empty", path.String())
	}
	var members []string
	switch path[0] {
	case abi.TierSystem:
		members = abi.SystemValues
	case abi.TierCall:
		members = abi.CallValues[s.kind]
	}
	if members != nil && len(path) > 1 && !slices.Contains(members, path[1]) {
		return fmt.Errorf("cannot read %s: %s has %s", path, path[0], strings.Join(members, ", "))
	}
	return nil
}

var errRequest = errors.New("malformed request: it does not hold one value for each read")

// load readies the plugin for a call.
func (s *Setup) load(request []byte) error {
	s.why = ""
	for i := range s.reads {
		r := &s.reads[i]
		raw, rest, ok := abi.NextValue(request)
		if !ok {
			return errRequest
		}
		request = rest
		for _, fill := range r.fills {
			if err := fill(Value{raw: trimSpace(raw), name: r.name}); err != nil {
				return err
			}
		}
	}
	if len(request) > 0 {
		return errRequest
	}
	return nil
}
