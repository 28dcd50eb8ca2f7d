package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/document"
	"github.com/braid-engine/braid/internal/value"
)

const schemaURL = "braid:config"

// schema returns a plugin's config schema, compiled.
func (m *module) schema(p *abi.Plugin) (*jsonschema.Schema, error) {
	if known, ok := m.schemas.Load(p); ok {
		return known.(*jsonschema.Schema), nil
	}
	if len(p.ConfigSchema) > maxSchemaBytes {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", len(p.ConfigSchema), maxSchemaBytes)
	}
	written, err := jsonschema.UnmarshalJSON(bytes.NewReader(p.ConfigSchema))
	if err == nil {
		err = checkBounds(written)
	}
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // by default a $ref would read the host's files
	if err := compiler.AddResource(schemaURL, written); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(schemaURL)
	if err == nil {
		m.schemas.Store(p, schema)
	}
	return schema, err
}

func hasSchema(p *abi.Plugin) bool {
	return len(p.ConfigSchema) > 0 && string(p.ConfigSchema) != "null"
}

// checkSchemas returns an error if a config schema of the module is not valid, or is out of bounds.
func (m *module) checkSchemas() error {
	for i := range m.Provides {
		if p := &m.Provides[i]; hasSchema(p) {
			if _, err := m.schema(p); err != nil {
				return fmt.Errorf("the config_schema of the %s %s cannot be used: %w", p.Kind, p.Name, err)
			}
		}
	}
	return nil
}

// checkConfig returns configFaults if a config does not fit the plugin's schema.
func (m *module) checkConfig(p *abi.Plugin, config value.JSON, label string) error {
	if !hasSchema(p) {
		return nil
	}
	schema, err := m.schema(p)
	if err != nil {
		return err
	}
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(string(config)))
	if err != nil {
		return err
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(instance))
	if !ok {
		return nil
	}
	faults := appendFaults(nil, invalid, value.JSON(p.ConfigSchema), label)
	// A key that is missing beside one that is unknown has most likely been misspelled.
	if slices.ContainsFunc(faults, func(f workflow.ConfigFault) bool { return strings.Contains(f.Message, "did you mean") }) {
		faults = slices.DeleteFunc(faults, func(f workflow.ConfigFault) bool { return strings.Contains(f.Message, "missing propert") })
	}
	return faults
}

var english = message.NewPrinter(language.English)

func appendFaults(faults configFaults, e *jsonschema.ValidationError, schema value.JSON, label string) configFaults {
	place := label
	if len(e.InstanceLocation) > 0 {
		place += ": " + strings.Join(e.InstanceLocation, ".")
	}
	switch k := e.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		_, pointer, _ := strings.Cut(e.SchemaURL, "#")
		known := map[string]bool{}
		for key := range schema.At(append(strings.Split(pointer, "/")[1:], "properties")...).Members {
			known[key] = true
		}
		for _, key := range k.Properties {
			hint := document.SuggestOrList(key, slices.Sorted(maps.Keys(known)))
			faults = append(faults, workflow.ConfigFault{
				Path: e.InstanceLocation, Key: key, Message: fmt.Sprintf("%s: unknown key %q%s", place, key, hint),
			})
		}
		return faults
	case *kind.AnyOf, *kind.OneOf:
		var ways []string
		for _, cause := range e.Causes {
			ways = append(ways, strings.TrimPrefix(appendFaults(nil, cause, schema, label).Error(), place+": "))
		}
		if len(ways) > 0 {
			return append(faults, workflow.ConfigFault{Path: e.InstanceLocation, Message: place + ": " + strings.Join(ways, ", or ")})
		}
	}
	if len(e.Causes) == 0 {
		return append(faults, workflow.ConfigFault{Path: e.InstanceLocation, Message: place + ": " + e.ErrorKind.LocalizedString(english)})
	}
	for _, cause := range e.Causes {
		faults = appendFaults(faults, cause, schema, label)
	}
	return faults
}
