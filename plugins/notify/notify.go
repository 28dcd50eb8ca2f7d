// Package notify holds the task and the timeout action that emit a notification.
package notify

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/plugins/setting"
	"github.com/braid-engine/braid/sdk"
)

// The two plugins, which take the same config.
var (
	Task   = sdk.Task("notify", "Emits a notification, and goes on.", task)
	Action = sdk.TimeoutAction("notify", "Emits a notification, and leaves the task open.", action)
)

type config struct {
	Tag     setting.Name `json:"tag" doc:"What listeners tell notifications apart by."`
	Message string       `json:"message" doc:"The text, as a template."`
	Data    sdk.Value    `json:"data" doc:"Any JSON, with templates in its strings."`
}

func task(c config, s *sdk.Setup) (sdk.TaskFunc, error) {
	result := &sdk.Result{Do: abi.DoAdvance}
	render, err := c.bind(s, &result.Emit)
	return func() (*sdk.Result, error) { return result, render() }, err
}

func action(c config, s *sdk.Setup) (sdk.TimeoutActionFunc, error) {
	result := &sdk.Action{Do: abi.DoContinue}
	render, err := c.bind(s, &result.Emit)
	return func() (*sdk.Action, error) { return result, render() }, err
}

// bind returns what writes the notification of a call into emit.
func (c config) bind(s *sdk.Setup, emit *[]abi.Notification) (func() error, error) {
	s.Pure = true
	*emit = []abi.Notification{{Tag: string(c.Tag)}}
	n := &(*emit)[0]
	message, err := setting.Text(s, "message", c.Message)
	if err != nil {
		return nil, err
	}
	data, err := s.JSONTemplate(c.Data)
	return func() (err error) {
		if n.Message, err = message(); err != nil {
			return err
		}
		n.Data, err = data.Bytes()
		return setting.Under("data", err)
	}, setting.Under("data", err)
}
