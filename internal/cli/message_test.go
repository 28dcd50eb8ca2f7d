package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/api"
)

func TestAMessageSaysWhatBecameOfIt(t *testing.T) {
	u := newUser(t)
	output := u.run(0, "run", "--correlation-key", "it's 7", u.write("w.yaml", `workflow: w
triggers: [{message: go}]
nodes:
  start: {type: start, next: pay}
  pay: {type: wait, config: {message: paid, payload_variable: sum}, next: done}
  done: {type: end}
`))
	assert.Contains(t, u.steady(u.paste(output, 0).stdout), "The message was delivered.\nw v1  ID\n  pay   got the message")
	assert.Equal(t, "Nothing takes paid with the key k now, so it is kept for 1h.\n", u.run(0, "message", "paid", "--key", "k", "--payload", "9", "--id", "1", "--ttl", "1h"))
	assert.Equal(t, api.Duplicate, ask[api.Receipt](u, 0, "message", "paid", "--key", "k", "--id", "1").Fate)
	assert.Equal(t, api.JSON("9"), ask[api.Instance](u, 0, "start", "w", "--correlation-key", "k").Variables["sum"])
	assert.Contains(t, u.run(0, "message", "go"), "The message started 1 instance.")
	assert.Contains(t, u.run(0, "message", "other", "--ttl", "0"), "it is not kept")
	u.refuse("--key is empty", "message", "paid", "--key", "")
}
