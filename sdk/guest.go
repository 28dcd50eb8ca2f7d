package sdk

import (
	"encoding/json"
	"fmt"

	"github.com/braid-engine/braid/abi"
)

// Guest is one instance of a module: the three operations of the ABI, on bytes.
// An answer is valid until the next operation. A Guest is not safe for
// concurrent use.
type Guest struct {
	module Module
	uses   []*use // by handle
	answer answer
}

type use struct {
	setup  *Setup
	decide answerFunc
}

// served is what the Wasm exports run.
var served *Guest //nolint:unused // read only in a Wasm build

// Serve makes m the module that this program exports. Call it from init, since
// the main function of a Wasm library never runs.
func Serve(m Module) { served = NewGuest(m) }

// NewGuest returns an instance of m with nothing configured.
func NewGuest(m Module) *Guest { return &Guest{module: m} }

// Describe answers describe. It panics if a config's type has no JSON Schema.
func (g *Guest) Describe() []byte {
	description, err := g.module.describe()
	if err != nil {
		panic(fmt.Errorf("sdk: describing module %s: %w", g.module.Name, err))
	}
	return description
}

// Configure answers configure, and keeps the use under handle unless it is refused.
func (g *Guest) Configure(handle int, request []byte) []byte {
	reply, err := g.configure(handle, request)
	if err != nil {
		var refusal answer
		refusal.text("error", messageOf(err))
		return refusal.close()
	}
	return reply
}

func (g *Guest) configure(handle int, request []byte) (reply []byte, err error) {
	defer recoverInto(&err)
	var wanted abi.Use
	if err := json.Unmarshal(request, &wanted); err != nil {
		return nil, fmt.Errorf("malformed request: %w", err)
	}
	for _, p := range g.module.Plugins {
		if p.kind != wanted.Kind || p.name != wanted.Name {
			continue
		}
		u := &use{setup: &Setup{kind: p.kind, config: Raw(wanted.Config)}}
		if u.decide, err = p.configure(wanted.Config, u.setup); err != nil {
			return nil, err
		}
		if err := u.setup.finish(); err != nil {
			return nil, err
		}
		for len(g.uses) <= handle {
			g.uses = append(g.uses, nil)
		}
		g.uses[handle] = u
		return json.Marshal(u.setup.Setup)
	}
	return nil, fmt.Errorf("module %s has no %s named %q", g.module.Name, wanted.Kind, wanted.Name)
}

// Call answers call for the use under handle.
func (g *Guest) Call(handle int, request []byte) []byte {
	g.answer.reset()
	if err := g.call(handle, request); err != nil {
		g.answer.fail(err)
	}
	return g.answer.close()
}

func (g *Guest) call(handle int, request []byte) (err error) {
	defer recoverInto(&err)
	if handle < 0 || handle >= len(g.uses) || g.uses[handle] == nil {
		return fmt.Errorf("handle %d is not configured", handle)
	}
	u := g.uses[handle]
	if err := u.setup.load(request); err != nil {
		return err
	}
	if err := u.decide(&g.answer); err != nil {
		return err
	}
	g.answer.text("why", u.setup.why)
	return nil
}

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = &Error{Code: "panic", Message: fmt.Sprint("panic: ", cause)}
	}
}
