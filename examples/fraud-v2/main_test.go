package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk/plugintest"
)

func TestRisky(t *testing.T) {
	p := plugintest.Configure(t, module, abi.KindCondition, "risky", `{"trusted": ["bo"]}`)
	assert.False(t, p.Live(plugintest.Values{"requester": "ana", "amount": 249}))
	assert.True(t, p.Live(plugintest.Values{"requester": "ana", "amount": 250}))
	assert.False(t, p.Live(plugintest.Values{"requester": "bo", "amount": 250}))
	assert.True(t, p.Live(plugintest.Values{"requester": "bo", "amount": 500}))
}
