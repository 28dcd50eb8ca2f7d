package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

const expense = `
workflow: expense
nodes:
  start:
    type: start
    next:
      - {to: paid, when: amount < 100}
      - {to: review, else: true}
  review:
    type: wait
    next:
      - {to: paid, outcome: approved}
      - {to: declined, outcome: rejected}
  paid: {type: end}
  declined: {type: end}
`

func Example() {
	if err := claim(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// running at review
	// completed as paid
}

func claim(ctx context.Context) error {
	directory, err := os.MkdirTemp("", "expenses")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)

	e, err := engine.Open(ctx, filepath.Join(directory, "braid.db"), engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()

	_, err = e.Deploy(ctx, api.DeployRequest{Workflows: []api.File{{Name: "expense.yaml", Content: []byte(expense)}}})
	if err != nil {
		return err
	}
	instance, err := e.Start(ctx, api.StartRequest{Workflow: "expense", Variables: api.Values{"amount": 250}})
	if err != nil {
		return err
	}
	fmt.Println(instance.State, "at", instance.Waiting[0].Node)

	result, err := e.Signal(ctx, api.SignalRequest{Instance: instance.ID, Node: "review", Outcome: "approved"})
	if err != nil {
		return err
	}
	fmt.Println(result.Instance.State, "as", *result.Instance.Outcome)
	return nil
}
