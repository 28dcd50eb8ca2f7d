package expression

import (
	"encoding/json"

	"github.com/braid-engine/braid/plugins/value"
	"github.com/braid-engine/braid/sdk"
)

var conversions = map[string]function{
	"type":     {1, 1, func(c call) any { return typeName(c.args[0]) }},
	"int":      {1, 1, func(c call) any { return sdk.Int(must(truncate(numeric(c)))) }},
	"float":    {1, 1, func(c call) any { return numeric(c) }},
	"string":   {1, 1, func(c call) any { return text(c.args[0]) }},
	"toJSON":   {1, 1, func(c call) any { return string(must(value.Append(nil, c.args[0]))) }},
	"fromJSON": {1, 1, fromJSON},
}

// typeName gives the names that expr-lang does.
func typeName(v any) string {
	if n, ok := v.(sdk.Number); ok {
		if _, whole := n.Int64(); whole {
			return "int"
		}
	}
	return typeNames[value.TypeOf(v)]
}

var typeNames = map[value.Type]string{
	value.Null: "nil", value.Bool: "bool", value.Number: "float", value.Text: "string",
	value.List: "array", value.Map: "map",
	value.Time: "time.Time", value.Duration: "time.Duration", value.Zone: "time.Location",
}

func numeric(c call) sdk.Number {
	if s, ok := c.args[0].(string); ok {
		return must(parseNumber(s))
	}
	return c.number()
}

// text returns what is written as a JSON string without its quotes, and anything else as JSON.
func text(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	written := sdk.Raw(must(value.Append(nil, v)))
	if written.Type() == sdk.TypeText {
		return must(written.Text())
	}
	return string(written.JSON())
}

func fromJSON(c call) any {
	data := []byte(c.text(0))
	if !json.Valid(data) {
		fail("%s needs JSON, not %s", c.name, value.Describe(c.args[0]))
	}
	return value.Decode(sdk.Raw(data))
}
