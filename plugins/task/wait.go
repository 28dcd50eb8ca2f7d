package task

import (
	"errors"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// Wait parks for a signal or a message.
var Wait = sdk.Task("wait", "Parks until a signal or a message comes, and goes on with its outcome.", wait)

type waitConfig struct {
	Message         setting.Name `json:"message" min:"1" doc:"The name of a message that ends the wait, as a signal does."`
	Key             *string      `json:"key" doc:"The message's key, as a template. The default is the instance's correlation key."`
	PayloadVariable string       `json:"payload_variable" min:"1" doc:"The variable that gets the payload, or else the outcome. With neither it is unset."`
	setting.Scoped
}

func wait(c waitConfig, s *sdk.Setup) (sdk.TaskFunc, error) {
	s.Pure = true
	event := s.Event()
	resume, err := c.resume(s)
	if err != nil {
		return nil, err
	}
	park, err := c.park(s)
	return func() (*sdk.Result, error) {
		if *event == abi.EventEnter {
			return park()
		}
		return resume(), nil
	}, err
}

func (c waitConfig) park(s *sdk.Setup) (sdk.TaskFunc, error) {
	result := &sdk.Result{Do: abi.DoPark}
	if c.Message == "" {
		if c.Key != nil {
			return nil, errors.New("key is the key of a message: give message too")
		}
		return func() (*sdk.Result, error) { return result, nil }, nil
	}
	result.Signal, result.Message = true, &abi.Message{Name: string(c.Message)}
	key, err := c.key(s)
	return func() (_ *sdk.Result, err error) {
		result.Message.Key, err = key()
		return result, err
	}, err
}

func (c waitConfig) key(s *sdk.Setup) (setting.Parsed[string], error) {
	if c.Key != nil {
		return setting.Text(s, "key", *c.Key)
	}
	key := s.Value("system.correlation_key")
	return func() (string, error) {
		if key.Type() == sdk.TypeNull {
			return "", nil
		}
		return key.Text()
	}, nil
}

// resume answers a wake and an interruption alike.
func (c waitConfig) resume(s *sdk.Setup) (func() *sdk.Result, error) {
	outcome := s.Text("call.outcome")
	if c.PayloadVariable == "" {
		return func() *sdk.Result { return &sdk.Result{Do: abi.DoAdvance, Outcome: *outcome} }, nil
	}
	s.Events = []abi.Event{abi.EventInterrupted}
	payload := s.Value("call.payload")
	return func() *sdk.Result {
		result := &sdk.Result{Do: abi.DoAdvance, Outcome: *outcome, Scope: c.Scope}
		switch {
		case payload.IsSet():
			result.Set = []sdk.Write{{Name: c.PayloadVariable, Value: *payload}}
		case *outcome != "":
			result.Set = []sdk.Write{{Name: c.PayloadVariable, Value: sdk.Text(*outcome)}}
		default:
			// In a loop, the answer of the round before must not pass for this one's.
			result.Unset = []string{c.PayloadVariable}
		}
		return result
	}, setting.Under("payload_variable", setting.CheckVariable(c.PayloadVariable))
}
