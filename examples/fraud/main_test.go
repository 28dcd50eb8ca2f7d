package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk/plugintest"
)

func TestRisky(t *testing.T) {
	p := plugintest.Configure(t, module, abi.KindCondition, "risky", "")
	assert.False(t, p.Live(plugintest.Values{"requester": "ana", "amount": 499.99}))
	assert.True(t, p.Live(plugintest.Values{"requester": "ana", "amount": 500}))

	p = plugintest.Configure(t, module, abi.KindCondition, "risky", `{"over": 100}`)
	assert.Equal(t, "ana claims 100 or more", p.Call(plugintest.Values{"requester": "ana", "amount": 250}).Why)
	assert.Equal(t, `amount is "250", not a number`, p.Call(plugintest.Values{"requester": "ana", "amount": "250"}).Error)
}
