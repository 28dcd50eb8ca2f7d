// Command embed runs a workflow in its own process, on a SQLite file:
//
//	go run ./examples/embed orders.db
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

const order = `
workflow: order
inputs:
  price: {type: number, required: true}
nodes:
  start: {type: start, next: confirm}
  confirm:
    type: wait
    config: {payload_variable: quantity}
    next: bill
  bill:
    type: variables
    config: {set: {total: price * quantity}}
    next: billed
  billed: {type: end}
`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: embed DATABASE")
	}
	if err := run(context.Background(), os.Args[1], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, database string, out io.Writer) error {
	e, err := engine.Open(ctx, database, engine.Options{})
	if err != nil {
		return err
	}
	defer e.Close()

	// Deploying the same content again makes no new version, so this is safe at every launch.
	_, err = e.Deploy(ctx, api.DeployRequest{Workflows: []api.File{{Name: "order.yaml", Content: []byte(order)}}})
	if err != nil {
		return err
	}

	instance, err := e.Start(ctx, api.StartRequest{Workflow: "order", Variables: api.Values{"price": 19.99}})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "version %d of order waits at %s\n", instance.Version, instance.Waiting[0].Node)

	// The instance is on disk now, so the signal could as well come after a restart.
	result, err := e.Signal(ctx, api.SignalRequest{Instance: instance.ID, Node: "confirm", Payload: 3})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "it is %s, with a total of %s\n", result.Instance.State, result.Instance.Variables["total"])
	return nil
}
