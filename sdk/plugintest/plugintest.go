// Package plugintest runs a module natively, for go test. Everything passes
// through the bytes that the host would send and receive.
package plugintest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// Plugin is a configured plugin.
type Plugin struct {
	// Setup is its answer to configure.
	Setup abi.Setup

	t     testing.TB
	kind  abi.Kind
	guest *sdk.Guest
}

// Describe returns the module's answer to describe.
func Describe(t testing.TB, m sdk.Module) abi.Description {
	t.Helper()
	return decode[abi.Description](t, sdk.NewGuest(m).Describe())
}

// Configure configures a plugin of m, and fails the test if that is refused.
// The config is JSON, or empty for none.
func Configure(t testing.TB, m sdk.Module, kind abi.Kind, name, config string) *Plugin {
	t.Helper()
	p, err := TryConfigure(t, m, kind, name, config)
	if err != nil {
		t.Fatalf("%s %s refused its config: %v", kind, name, err)
	}
	return p
}

// TryConfigure is Configure, but returns a refusal.
func TryConfigure(t testing.TB, m sdk.Module, kind abi.Kind, name, config string) (*Plugin, error) {
	t.Helper()
	request, err := json.Marshal(abi.Use{Kind: kind, Name: name, Config: json.RawMessage(cmp.Or(config, "{}"))})
	if err != nil {
		t.Fatalf("the config is not JSON: %v", err)
	}
	p := &Plugin{t: t, kind: kind, guest: sdk.NewGuest(m)}
	if p.Setup = decode[abi.Setup](t, p.guest.Configure(0, request)); p.Setup.Error != "" {
		return nil, errors.New(p.Setup.Error)
	}
	return p, nil
}

// Call calls the plugin with what it reads of values. As in the engine, a read
// that must be set and is not gives an error in place of a call.
func (p *Plugin) Call(values Values) abi.Answer {
	p.t.Helper()
	request, err := p.Request(values)
	if err != nil {
		return abi.Answer{Error: err.Error()}
	}
	return decode[abi.Answer](p.t, p.guest.Call(0, request))
}

// Live calls a condition, and fails the test if that gives an error.
func (p *Plugin) Live(values Values) bool {
	p.t.Helper()
	answer := p.Call(values)
	if answer.Live == nil {
		p.t.Fatalf("the plugin did not say whether the flow is live: %s", answer.Error)
		return false
	}
	return *answer.Live
}

// At calls a deadline, and fails the test if that gives an error. It returns
// the zero time for none.
func (p *Plugin) At(values Values) time.Time {
	p.t.Helper()
	answer := p.Call(values)
	if answer.At == nil {
		p.t.Fatalf("the plugin gave no deadline: %s", answer.Error)
		return time.Time{}
	}
	return decode[time.Time](p.t, answer.At)
}

// Request returns the bytes that Call would send.
func (p *Plugin) Request(values Values) ([]byte, error) {
	p.t.Helper()
	tiers, err := values.tiers()
	if err != nil {
		p.t.Fatalf("the values are not JSON: %v", err)
	}
	event := string(tiers.find(abi.Path{abi.TierCall, "event"}))
	lenient := p.kind == abi.KindJoin && (event == `"lost"` || event == `"opened"` || event == `"deadline"`)
	var request []byte
	for _, path := range p.Setup.Reads {
		value := tiers.find(path)
		optional := slices.ContainsFunc(p.Setup.Optional, func(o abi.Path) bool { return slices.Equal(o, path) })
		if value == nil && !optional && !lenient && path[0] != abi.TierCall {
			return nil, fmt.Errorf("%s is not set", path)
		}
		request = abi.AppendValue(request, value)
	}
	return request, nil
}

func decode[T any](t testing.TB, answer []byte) (decoded T) {
	t.Helper()
	if err := json.Unmarshal(answer, &decoded); err != nil {
		t.Fatalf("the answer %s is malformed: %v", answer, err)
	}
	return decoded
}
