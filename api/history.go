package api

import (
	"context"
	"iter"
	"time"
)

// HistoryRequest lists an instance's records, oldest first.
type HistoryRequest struct {
	Instance string `json:"instance"`
	// After leaves out the records up to this number.
	After int `json:"after,omitempty"`
	Paging
}

// Record is a command, with all that came of it until the instance rested or
// its slice of a long run was over.
type Record struct {
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	// Command is what caused it, such as start, signal or timer; or continue, for a further slice.
	Command string  `json:"command"`
	Events  []Event `json:"events"`
}

// Event is one thing that happened. docs/history.md lists the kinds and their fields.
type Event struct {
	Kind  string `json:"event"`
	Token string `json:"token,omitempty"`
	Node  string `json:"node,omitempty"`

	Variable string `json:"variable,omitempty"`
	Value    JSON   `json:"value,omitempty"`
	Scope    string `json:"scope,omitempty"`
	Payload  JSON   `json:"payload,omitempty"`
	Outcome  string `json:"outcome,omitempty"`

	PluginKind string `json:"plugin_kind,omitempty"`
	// Plugin is the plugin's name with the version that answered.
	Plugin string `json:"plugin,omitempty"`
	Call   string `json:"call,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Nested marks a condition that was evaluated for another plugin, whose decision follows.
	Nested bool   `json:"nested,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
	Answer JSON   `json:"answer,omitempty"`

	// For is what a token waits for or was woken by, Detail the job, call or message, and At a time that was set.
	For    string    `json:"for,omitempty"`
	Detail JSON      `json:"detail,omitempty"`
	At     time.Time `json:"at,omitzero"`
	// Index is a timer's or an item's.
	Index  *int   `json:"index,omitempty"`
	Child  string `json:"child,omitempty"`
	Status string `json:"status,omitempty"`
	Tag    string `json:"tag,omitempty"`
	Code   string `json:"code,omitempty"`

	// Sent are the tokens that the event made.
	Sent []Token `json:"sent,omitempty"`

	Incident     string `json:"incident,omitempty"`
	IncidentKind string `json:"incident_kind,omitempty"`
	Action       Action `json:"action,omitempty"`
	State        State  `json:"state,omitempty"`
	Message      string `json:"message,omitempty"`
}

// Records yields an instance's records from page after page. It ends after an error.
func Records(ctx context.Context, service Service, request HistoryRequest) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for {
			page, err := service.History(ctx, request)
			if err != nil {
				yield(Record{}, err)
				return
			}
			for _, record := range page.Items {
				if !yield(record, nil) {
					return
				}
			}
			if request.Cursor = page.Next; page.Next == "" {
				return
			}
		}
	}
}
