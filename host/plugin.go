package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/braid-engine/braid/abi"
)

// Plugin is one use of a plugin, configured for one tenant. It is safe for
// concurrent use, and needs no closing. It outlives the instances that run it:
// each is configured when the plugin first meets it.
type Plugin struct {
	// Setup is the plugin's answer to its config. It must not be changed.
	Setup abi.Setup

	pool *pool
	id   uint64 // within the pool
	use  []byte // the request of configure
}

// Configure has a plugin of the module check a config. The error is a
// [*ConfigError] if the plugin refuses it, and a [*Fault] if it misbehaves.
func (m *Module) Configure(tenant string, use abi.Use) (*Plugin, error) {
	description, err := m.Describe()
	if err != nil {
		return nil, err
	}
	if description.Find(use.Kind, use.Name) == nil {
		return nil, fmt.Errorf("module %s provides no %s named %q", m.source.Name, use.Kind, use.Name)
	}
	if len(use.Config) == 0 {
		use.Config = json.RawMessage("{}")
	}
	p := &Plugin{pool: m.pool(tenant)}
	p.id = p.pool.plugins.Add(1)
	if p.use, err = encodeUse(use); err != nil {
		return nil, fmt.Errorf("the config of %s: %w", use.Name, err)
	}

	in, err := p.pool.get()
	if err != nil {
		return nil, err
	}
	defer p.pool.put(in)
	handle, setup, err := in.configure(p.use)
	if err != nil {
		return nil, err
	}
	if setup.Error != "" {
		return nil, &ConfigError{Message: setup.Error}
	}
	p.Setup, in.handles[p.id] = setup, handle
	return p, nil
}

// Call sends the plugin a request, framed by [abi.AppendValue], and returns its
// answer unparsed. The error is a [*Fault], unless the host is closed or the
// module could not be loaded again.
func (p *Plugin) Call(request []byte) (answer string, err error) {
	in, err := p.pool.get()
	if err != nil {
		return "", err
	}
	defer p.pool.put(in)
	handle, ok := in.handles[p.id]
	if !ok {
		if handle, err = p.configureAgain(in); err != nil {
			return "", err
		}
	}
	view, err := in.send(in.exports.call, handle, request)
	return string(view), err
}

// configureAgain introduces the plugin to another instance. Requests are laid
// out by the first answer, so this one has to agree with it.
func (p *Plugin) configureAgain(in *instance) (handle uint32, err error) {
	handle, setup, err := in.configure(p.use)
	switch {
	case err != nil:
		return 0, err
	case setup.Error != "":
		return 0, in.fail(faultf("refused a config that it had accepted: %.200q", setup.Error))
	case !slices.EqualFunc(setup.Reads, p.Setup.Reads, slices.Equal):
		return 0, in.fail(faultf("named other reads than before for the same config"))
	}
	in.handles[p.id] = handle
	return handle, nil
}

// encodeUse leaves <, > and & as they are, for guests with simple parsers.
func encodeUse(use abi.Use) ([]byte, error) {
	var request bytes.Buffer
	encoder := json.NewEncoder(&request)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(use)
	return bytes.TrimSpace(request.Bytes()), err
}
