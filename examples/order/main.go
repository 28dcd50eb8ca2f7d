// Command order runs three orders through order.yaml, with a payment worker, an
// HTTP call, a reminder and a timeout. It needs nothing beyond loopback:
//
//	go run ./examples/order
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine"
)

//go:embed order.yaml
var workflow []byte

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	directory, err := os.MkdirTemp("", "order-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)

	carrier := httptest.NewServer(http.HandlerFunc(bookShipment))
	defer carrier.Close()

	// A workflow reaches no host that it has not been granted.
	e, err := engine.Open(ctx, filepath.Join(directory, "orders.db"), engine.Options{
		HTTP: engine.HTTPOptions{Grants: []engine.Grant{{Host: carrier.Listener.Addr().String()}}},
	})
	if err != nil {
		return err
	}
	defer e.Close() // which stops the workers too

	if _, err := e.Deploy(ctx, api.DeployRequest{Workflows: []api.File{{Name: "order.yaml", Content: workflow}}}); err != nil {
		return err
	}
	for topic, handler := range map[string]engine.Handler{"payments": charge, "refunds": refund} {
		if _, err := e.Work(ctx, engine.WorkOptions{Topic: topic}, handler); err != nil {
			return err
		}
	}

	for _, o := range []order{
		{key: "A-1", amount: 40, address: "1 Mill Lane"},
		{key: "A-2", amount: 25},
		{key: "A-3", amount: 5000},
	} {
		if err := o.place(ctx, e, carrier.URL, out); err != nil {
			return err
		}
	}

	notifications, err := e.Notifications(ctx, api.NotificationsRequest{})
	if err != nil {
		return err
	}
	for _, n := range notifications.Items {
		fmt.Fprintf(out, "A %s went out: %s\n", n.Tag, n.Message)
	}
	return nil
}

// order is what a customer does. One with no address is never confirmed.
type order struct {
	key     string
	amount  int
	address string
}

func (o order) place(ctx context.Context, service api.Service, carrier string, out io.Writer) error {
	instance, err := service.Start(ctx, api.StartRequest{
		Workflow: "order", CorrelationKey: o.key,
		// Seconds stand in for the workflow's days.
		Variables: api.Values{"amount": o.amount, "carrier": carrier, "remind_after": "1s", "give_up_after": "2s"},
	})
	if err != nil {
		return err
	}
	if o.address != "" {
		// If the payment is still under way, the message is kept until the order waits for it.
		if _, err := service.Send(ctx, api.Message{Name: "confirmed", Key: o.key, Payload: o.address}); err != nil {
			return err
		}
	}
	if instance, err = service.Await(ctx, instance.ID); err != nil {
		return err
	} else if len(instance.Incidents) > 0 {
		return fmt.Errorf("%s has halted: %s", instance.Label, instance.Incidents[0].Message)
	}
	fmt.Fprintf(out, "%s for %d: %s", instance.Label, o.amount, instance.Status)
	if tracking, shipped := instance.Variables["tracking"]; shipped {
		fmt.Fprintf(out, " as %s", tracking)
	}
	fmt.Fprintln(out)
	return nil
}

// charge is the payment worker. A job may be offered twice, so a real one gives
// its bank the step's key, which stays the same.
func charge(_ context.Context, job *api.Job) (api.Values, error) {
	var amount float64
	if err := job.Variables["amount"].Decode(&amount); err != nil {
		return nil, err
	} else if amount > 1000 {
		return nil, &api.JobError{Business: true, Code: "card_declined", Message: "the amount is over the card's limit"}
	}
	return api.Values{"receipt": job.StepKey}, nil
}

func refund(_ context.Context, job *api.Job) (api.Values, error) {
	return api.Values{"refunded": job.Variables["receipt"]}, nil
}

// bookShipment is the carrier's API.
func bookShipment(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, `{"tracking": "TRK-1001"}`)
}
