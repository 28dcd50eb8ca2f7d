package builtin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/braid-engine/braid/abi"
)

func TestInterrupt(t *testing.T) {
	p := configure(t, abi.KindTimeoutAction, "interrupt", `{}`)
	assert.Equal(t, []string{"timeout"}, p.Setup.Outcomes)
	assert.Equal(t, abi.Answer{Do: abi.DoInterrupt, Outcome: "timeout", Strict: true, Payload: []byte(`"__timeout__"`)}, p.Call(nil))

	p = configure(t, abi.KindTimeoutAction, "interrupt", `{"outcome": "approved"}`)
	assert.Equal(t, []string{"approved"}, p.Setup.Outcomes)
	assert.Equal(t, abi.Answer{Do: abi.DoInterrupt, Outcome: "approved"}, p.Call(nil))
}

func TestSpawn(t *testing.T) {
	p := configure(t, abi.KindTimeoutAction, "spawn", `{"to": "escalate", "detach": true}`)
	assert.Equal(t, []string{"escalate"}, p.Setup.Targets)
	assert.Equal(t, abi.Answer{Do: abi.DoContinue, Spawn: &abi.Spawn{To: "escalate", Detach: true}}, p.Call(nil))
}

func TestFail(t *testing.T) {
	assert.Equal(t, abi.Answer{Error: "the step timed out", Code: "timeout"}, configure(t, abi.KindTimeoutAction, "fail", `{}`).Call(nil))
	p := configure(t, abi.KindTimeoutAction, "fail", `{"message": "no word from {{ who }}"}`)
	assert.Equal(t, abi.Answer{Error: "no word from Ann", Code: "timeout"}, p.Call(values{"who": "Ann"}))
	assert.Equal(t, abi.Answer{Error: "message: who is not set", Code: "timeout"}, p.Call(nil))
}

func TestNotify(t *testing.T) {
	for kind, do := range map[abi.Kind]abi.Do{abi.KindTask: abi.DoAdvance, abi.KindTimeoutAction: abi.DoContinue} {
		assert.Equal(t, abi.Answer{Do: do, Emit: []abi.Notification{{}}}, configure(t, kind, "notify", `{}`).Call(nil))

		p := configure(t, kind, "notify", `{"tag": "late", "message": "Order {{ id }}", "data": {"due": "{{ total }}"}}`)
		assert.Equal(t, abi.Answer{Do: do, Emit: []abi.Notification{{Tag: "late", Message: "Order 7", Data: []byte(`{"due":0.10}`)}}},
			p.Call(values{"id": 7, "total": raw("0.10")}))
		assert.Equal(t, abi.Answer{Error: "data: total is not set"}, p.Call(values{"id": 7}))
		refuses(t, kind, "notify", map[string]string{
			`{"tag": "{{ t }}"}`: "cannot be a template", `{"data": ["{{ secret.K }}"]}`: "data: secret.K cannot be used here",
		})
	}
}
