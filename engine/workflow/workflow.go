// Package workflow is the definition of a workflow: it parses one, checks it,
// links it into a graph, and answers the questions that joins ask of that graph.
//
// A Workflow never changes once it is parsed or decoded, and is safe for
// concurrent use.
package workflow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// MaxNodes is the most nodes that a workflow may have.
const MaxNodes = 10_000

// Workflow is one version of a definition. The fields that have a JSON name are
// what is stored; link derives the rest.
type Workflow struct {
	Name        string   `json:"workflow"`
	Description string   `json:"description,omitempty"`
	Label       Template `json:"label,omitzero"`
	Inputs      Contract `json:"inputs,omitempty"`
	// Outputs are what the workflow guarantees, by the outcome that it ends with.
	Outputs   map[string]Contract `json:"outputs,omitempty"`
	Variables []value.Member      `json:"variables,omitempty"`
	// FailOnFailure makes a failed step that no flow handles fail the instance.
	FailOnFailure bool `json:"fail_on_failure,omitempty"`
	// OnCancel is the node at which clean-up starts.
	OnCancel   string     `json:"on_cancel,omitempty"`
	OnMessage  []Listener `json:"on_message,omitempty"`
	Triggers   []*Trigger `json:"triggers,omitempty"`
	CallableAs CallableAs `json:"callable_as"`
	// Queued has a command return once it is durable, before the steps that follow from it.
	Queued   bool   `json:"queued,omitempty"`
	Timezone string `json:"timezone,omitempty"`
	// Retention is how long ended instances are kept, by state, as ParseKeep reads it.
	Retention map[string]string `json:"retention,omitempty"`
	// Nodes are sorted by id, so the order in which they were written is not content.
	Nodes []*Node `json:"nodes"`
	// NamedConditions are the texts that were taken for a plugin's name, and not
	// for an expression. A module that is added later changes no text's meaning.
	NamedConditions []string `json:"named_conditions,omitempty"`

	// Owner and Version say where it is stored. Whoever stores or loads it sets them.
	Owner   string `json:"-"`
	Version int    `json:"-"`
	// Bindings is where whoever runs it keeps its uses bound to plugins.
	Bindings sync.Map `json:"-"`

	Start *Node          `json:"-"`
	Zone  *time.Location `json:"-"`
	// Uses are all the workflow's uses of plugins, by Use.Index.
	Uses []*Use `json:"-"`

	byID       map[string]*Node
	firstUsers []*Node  // by Use.Index
	splits     sync.Map // *Node → *splitFacts
	reaches    sync.Map // reachKey → *Reach
}

// Node is one step of a workflow.
type Node struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Label  string `json:"label,omitempty"`
	Status string `json:"status,omitempty"`
	Join   *Use   `json:"join"`
	// Task is nil for a subprocess and for compensate.
	Task  *Use `json:"task,omitempty"`
	Split *Use `json:"split"`
	// OpensPass begins a pass even when one token leaves.
	OpensPass  bool        `json:"opens_pass,omitempty"`
	Collect    []Collect   `json:"collect,omitempty"`
	Flows      []*Flow     `json:"flows,omitempty"`
	Timers     []*Timer    `json:"timers,omitempty"`
	Retry      *Retry      `json:"retry,omitempty"`
	ForEach    *ForEach    `json:"for_each,omitempty"`
	Subprocess *Subprocess `json:"subprocess,omitempty"`
	// Compensate is the node that undoes this one's step.
	Compensate string `json:"compensate,omitempty"`

	Workflow *Workflow `json:"-"`
	Index    int       `json:"-"`
	Incoming []*Flow   `json:"-"`
	routes   map[string]*Route
	plain    Route
	targets  value.JSON // of all the flows
}

// Counts reports whether the node's join counts tokens, or lets each pass alone.
func (n *Node) Counts() bool { return !n.Join.Uncounted }

// Ends reports whether the node's task always ends its branch.
func (n *Node) Ends() bool { return n.Task != nil && n.Task.Ends }

// Flow leads from one node to another.
type Flow struct {
	Target   string   `json:"to"`
	When     *Use     `json:"when,omitempty"`
	Outcomes []string `json:"outcomes,omitempty"`
	Else     bool     `json:"else,omitempty"`
	// Output is applied after that of its subprocess node.
	Output []Mapping `json:"output,omitempty"`

	From *Node `json:"-"`
	To   *Node `json:"-"`
	// Index is the flow's place in From.Flows, and Slot its place in To.Incoming.
	Index int `json:"-"`
	Slot  int `json:"-"`
}

// Collect gathers one value from each branch that a join brings together.
type Collect struct {
	From     abi.Path `json:"from"`
	Into     string   `json:"into"`
	Distinct bool     `json:"distinct,omitempty"`
	// Scope is empty for the default.
	Scope abi.Scope `json:"scope,omitempty"`
}

// Node returns the node with that id, or nil.
func (w *Workflow) Node(id string) *Node { return w.byID[id] }

// Encode returns the form that is stored, and a digest that is the same for the
// same content, however its keys were ordered.
func (w *Workflow) Encode() (stored []byte, digest string, err error) {
	if stored, err = value.Marshal(w); err != nil {
		return nil, "", err
	}
	ordered, err := jsontext.AppendFormat(nil, stored, jsontext.ReorderRawObjects(true))
	sum := sha256.Sum256(ordered)
	return stored, hex.EncodeToString(sum[:]), err
}

// Decode reads what Encode stored. It asks no plugin.
func Decode(stored []byte) (*Workflow, error) {
	w := new(Workflow)
	if err := json.Unmarshal(stored, w); err != nil {
		return nil, fmt.Errorf("reading a stored workflow: %w", err)
	}
	return w, w.link()
}

// link derives the graph. Every flow's target exists.
func (w *Workflow) link() (err error) {
	slices.SortFunc(w.Nodes, func(a, b *Node) int { return cmp.Compare(a.ID, b.ID) })
	w.byID = make(map[string]*Node, len(w.Nodes))
	for i, node := range w.Nodes {
		node.Workflow, node.Index, w.byID[node.ID] = w, i, node
		if node.Type == startType {
			w.Start = node
		}
	}
	alike := map[Use]*Use{}
	for _, node := range w.Nodes {
		w.index(alike, node, &node.Join, &node.Task, &node.Split)
		for i, flow := range node.Flows {
			flow.From, flow.To, flow.Index = node, w.byID[flow.Target], i
			flow.Slot = len(flow.To.Incoming)
			flow.To.Incoming = append(flow.To.Incoming, flow)
			w.index(alike, node, &flow.When)
		}
		for _, timer := range node.Timers {
			w.index(alike, node, &timer.Deadline, &timer.Action)
		}
		if each := node.ForEach; each != nil {
			w.index(alike, node, &each.In, &each.Join)
		}
		node.linkRoutes()
	}
	for _, trigger := range w.Triggers {
		w.index(alike, w.Start, &trigger.Cron)
	}
	w.Zone, err = time.LoadLocation(w.Timezone)
	return err
}

// index numbers uses. Those that are alike become one, which is configured once.
func (w *Workflow) index(alike map[Use]*Use, node *Node, uses ...**Use) {
	for _, use := range uses {
		if *use == nil {
			continue
		}
		written := **use
		if alike[written] == nil {
			shared := written
			shared.Index = len(w.Uses)
			alike[written], w.Uses = &shared, append(w.Uses, &shared)
			w.firstUsers = append(w.firstUsers, node)
		}
		*use = alike[written]
	}
}

// FirstUser returns the first node that has one of the workflow's Uses.
func (w *Workflow) FirstUser(use *Use) *Node { return w.firstUsers[use.Index] }
