package kernel

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// question is all that a plugin's reads can see in one call.
type question struct {
	token     uint64
	node      *workflow.Node
	frame     *frame
	variables variables
	outcome   string
	// seen stands in for the variables when an arrival is told again.
	seen variables

	event      abi.Event
	state      value.JSON
	conditions value.JSON
	signal     signal
	live       []int
	subject    string // a join's branch, or the target of a condition's flow
	from       string
	counts     counts
	deadline   value.JSON
	// since is when the token parked, or the join's first arrival, and firstAt the node's first.
	since, firstAt, firedAt instant
	fired, attempt          int
	branchOnly              bool // a bare name does not read the instance
	nested                  bool
	seed                    uint64 // once drawn
}

func (t *Token) question() question {
	return question{token: t.ID, node: t.Node, frame: t.frame, variables: t.visible(), outcome: t.outcome}
}

// about returns a question about the same branch, for another plugin.
func (q *question) about() question {
	return question{token: q.token, node: q.node, frame: q.frame, variables: q.variables, outcome: q.outcome, subject: q.subject}
}

// read is a path, taken apart once.
type read struct {
	key      string // the path as written
	source   source
	name     string // empty for all that the source has
	keys     []string
	optional bool
}

type source uint8

const (
	fromEither source = iota // the branch, else the instance
	fromBranch
	fromInstance
	fromSystem
	fromGlobal
	fromCall
)

const (
	seedKey       = "system.seed"
	conditionsKey = "call.conditions"
)

var tiers = map[string]source{
	abi.AllVariables: fromEither, abi.TierToken: fromBranch, abi.TierInstance: fromInstance,
	abi.TierSystem: fromSystem, abi.TierGlobal: fromGlobal, abi.TierCall: fromCall,
}

func compileRead(path abi.Path) read {
	r := read{key: path.String()}
	if tier, ok := tiers[path[0]]; ok {
		r.source, path = tier, path[1:]
	}
	if len(path) > 0 {
		r.name, r.keys = path[0], path[1:]
	}
	return r
}

// lookup returns a function that reads paths as a question sees them.
func (r *Run) lookup(q *question) func(abi.Path) value.JSON {
	return func(path abi.Path) value.JSON { return r.read(new(compileRead(path)), q) }
}

func (r *Run) read(read *read, q *question) value.JSON {
	if q.seen != nil {
		if i := q.seen.index(read.key); i >= 0 {
			return q.seen[i].Value
		}
	}
	var v value.JSON
	switch {
	case read.source == fromCall:
		v = q.call(read.name)
	case read.source == fromSystem:
		v = r.system(read.name, q)
	case read.name == "":
		v = r.all(read.source, q)
	case read.source == fromEither:
		if v = q.variables.get(read.name); v == value.Unset && !q.branchOnly {
			v = r.in.variables[read.name]
		}
	case read.source == fromBranch:
		v = q.variables.get(read.name)
	case read.source == fromInstance:
		v = r.in.variables[read.name]
	}
	return v.At(read.keys...)
}

// all returns the variables of a source as one object, sorted by name.
func (r *Run) all(from source, q *question) value.JSON {
	return value.Object(r.in.merge(from, q.variables))
}

// merge returns the variables of a source, given a branch's, sorted by name.
func (in *Instance) merge(from source, branch variables) variables {
	byName := map[string]value.JSON{}
	if from == fromEither || from == fromInstance {
		maps.Copy(byName, in.variables)
	}
	if from == fromEither || from == fromBranch {
		for _, m := range slices.Backward(branch) {
			byName[m.Name] = m.Value
		}
	}
	return sorted(byName)
}

func sorted(byName map[string]value.JSON) []value.Member {
	members := make([]value.Member, 0, len(byName))
	for name, v := range byName {
		members = append(members, value.Member{Name: name, Value: v})
	}
	slices.SortFunc(members, func(a, b value.Member) int { return cmp.Compare(a.Name, b.Name) })
	return members
}

func (r *Run) system(name string, q *question) value.JSON {
	var text string
	switch in := r.in; name {
	case "id":
		text = in.ID
	case "workflow":
		text = in.Workflow.Name
	case "label":
		text = in.Label
	case "initiator":
		text = in.Initiator
	case "correlation_key":
		text = in.CorrelationKey
	case "tenant":
		text = in.Tenant
	case "started_at":
		text = in.StartedAt.UTC().Format(time.RFC3339Nano)
	case "now":
		text = in.now.String()
	case "timezone":
		text = q.node.Workflow.Zone.String()
	case "outcome":
		text = q.outcome
	case "step_key":
		if q.token != 0 {
			text = in.TokenID(q.token)
		}
	case "seed":
		if q.seed == 0 {
			q.seed = r.env.Seed()
		}
		return value.JSON(strconv.FormatUint(q.seed, 10))
	}
	return cmp.Or(textIfAny(text), value.Null)
}

func (q *question) call(name string) value.JSON {
	switch name {
	case "node":
		return value.Text(q.node.ID)
	case "conditions":
		return q.conditions
	case "event":
		return value.Text(string(q.event))
	case "state":
		return q.state
	case "payload":
		return q.signal.payload
	case "outcome":
		return textIfAny(q.signal.outcome)
	case "attempt":
		return value.Int(q.attempt)
	case "woken_by":
		return textIfAny(string(q.signal.by))
	case "deadline":
		return q.deadline
	case "parked_at":
		return q.since.json()
	case "first_arrival_at":
		return q.firstAt.json()
	case "fired":
		return value.Int(q.fired)
	case "fired_at":
		return q.firedAt.json()
	case "live":
		return q.node.Targets(q.live)
	case "branch":
		return value.Text(q.subject)
	case "from":
		return value.Text(q.from)
	case "branches":
		return value.Int(q.counts.branches)
	case "arrived":
		return value.Int(q.counts.arrived)
	case "awaited":
		return value.Int(q.counts.awaited)
	case "flows_missing":
		return value.Int(q.counts.flowsMissing)
	case "may_grow":
		return value.Bool(q.counts.mayGrow)
	}
	return value.Unset
}

func textIfAny(text string) value.JSON {
	if text == "" {
		return value.Unset
	}
	return value.Text(text)
}
