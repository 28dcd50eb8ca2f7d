package sdk_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
	"github.com/braid-engine/braid/sdk/plugintest"
)

type tier struct {
	From sdk.Number `json:"from" required:"true"`
}

type common struct {
	Mode string `json:"mode" default:"soft" enum:"soft hard" doc:"How."`
}

type rules struct {
	common
	Tiers  []tier         `json:"tiers,omitempty" min:"1"`
	Limits map[string]int `json:"limits"`
	Most   *int8          `json:"most" min:"2"`
	Any    sdk.Value      `json:"any"`
	When   sdk.When       `json:"when"`
	Hidden bool           `json:"-"`
}

func rulesModule(got *rules) sdk.Module {
	return moduleOf(sdk.Condition("p", "Sums up.", func(c rules, _ *sdk.Setup) (sdk.ConditionFunc, error) {
		*got = c
		return holds, nil
	}))
}

func TestConfigIsDecoded(t *testing.T) {
	var got rules
	plugintest.Configure(t, rulesModule(&got), abi.KindCondition, "p",
		`{"tiers": [{"from": 0.10}], "limits": {"a": 1}, "most": 2, "any": null, "when": {"type": "x"}}`)
	assert.Equal(t, "soft", got.Mode)
	assert.Equal(t, "0.10", got.Tiers[0].From.String())
	assert.Equal(t, map[string]int{"a": 1}, got.Limits)
	assert.Equal(t, int8(2), *got.Most)
	assert.Equal(t, sdk.TypeNull, got.Any.Type())
	assert.Equal(t, `{"type":"x"}`, string(got.When))
}

func TestConfigIsRefused(t *testing.T) {
	for config, want := range map[string]string{
		`{"Mode": "soft"}`:           `config has an unknown key "Mode": it takes mode, tiers, limits, most, any, when`,
		`{"tiers": [{"form": 1}]}`:   `config.tiers[0] has an unknown key "form"`,
		`{"tiers": [{}]}`:            "config.tiers[0].from is required",
		`{"tiers": [{"from": "1"}]}`: `config.tiers[0].from: the value is "1", not a number`,
		`{"tiers": []}`:              "config.tiers is [], not of length 1 or more",
		`{"mode": "firm"}`:           `config.mode is "firm", not one of soft, hard`,
		`{"mode": null}`:             "config.mode is null, not a valid string",
		`{"limits": {"a": 1.5}}`:     "config.limits.a is 1.5, not a valid integer",
		`{"most": 1}`:                "config.most is 1, not 2 or more",
		`{"most": 300}`:              "config.most is 300, not a valid integer",
		`{"when": {"kind": "x"}}`:    `config.when: {"kind":"x"} is not a condition`,
		`[]`:                         "config is [], not a map",
	} {
		_, err := plugintest.TryConfigure(t, rulesModule(new(rules)), abi.KindCondition, "p", config)
		assert.ErrorContains(t, err, want)
	}
}

func TestSchemaComesFromTheConfig(t *testing.T) {
	d := plugintest.Describe(t, rulesModule(nil))
	assert.Equal(t, abi.Version, d.ABI)
	p := d.Find(abi.KindCondition, "p")
	assert.Equal(t, "Sums up.", p.Summary)
	assert.JSONEq(t, `{"type": "object", "additionalProperties": false, "properties": {
		"mode": {"type": "string", "description": "How.", "enum": ["soft", "hard"], "default": "soft"},
		"tiers": {"type": "array", "minItems": 1, "items": {
			"type": "object", "additionalProperties": false,
			"properties": {"from": {"type": "number"}}, "required": ["from"]}},
		"limits": {"type": "object", "additionalProperties": {"type": "integer"}},
		"most": {"type": "integer", "minimum": 2},
		"any": {},
		"when": {"type": ["string", "boolean", "object"]}}}`, string(p.ConfigSchema))
}

func TestAConfigWithNoSchemaIsReported(t *testing.T) {
	m := moduleOf(sdk.Condition("p", "", func(struct{ X any }, *sdk.Setup) (sdk.ConditionFunc, error) { return holds, nil }))
	assert.PanicsWithValue(t, "sdk: a config cannot hold interface {}: use sdk.Value for a value of any type",
		func() { sdk.NewGuest(m).Describe() })
}
