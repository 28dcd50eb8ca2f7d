package kernel

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/value"
)

// snapshot is an instance's state as it is stored. Counts and heaps are not
// stored: they follow from the rest. Nodes are named by their paths.
type snapshot struct {
	State        State  `json:"state"`
	Ending       State  `json:"ending,omitempty"`
	Status       string `json:"status,omitempty"`
	Failure      string `json:"failure,omitempty"`
	LastToken    uint64 `json:"last_token"`
	LastIncident uint64 `json:"last_incident,omitempty"`

	// Values holds each value once, however many branches share it.
	Values    []value.JSON       `json:"values,omitempty"`
	Variables []savedVariable    `json:"variables,omitempty"`
	FirstAt   map[string]instant `json:"first_at,omitempty"`
	Undos     []savedUndo        `json:"undos,omitempty"`
	Frames    []savedFrame       `json:"frames"`           // the root, then outer ones first
	Passes    []savedPass        `json:"passes,omitempty"` // outer ones first
	Tokens    []savedToken       `json:"tokens,omitempty"` // oldest first

	// These keep the order of tokens, by id.
	Ready     []uint64        `json:"ready,omitempty"`
	Parked    []uint64        `json:"parked,omitempty"`
	Rounds    []savedRound    `json:"rounds,omitempty"`
	Incidents []savedIncident `json:"incidents,omitempty"`
}

// savedValue is a place in snapshot.Values, counting from 1, or 0 for Unset.
type savedValue int

type savedVariable struct {
	Name  string     `json:"n"`
	Value savedValue `json:"v,omitempty"`
}

type savedUndo struct {
	ID        uint64          `json:"id"`
	Step      string          `json:"step"`
	Copies    []uint64        `json:"copies,omitempty"`
	Variables []savedVariable `json:"variables,omitempty"`
}

type savedFrame struct {
	ID      uint64    `json:"id,omitempty"`
	Kind    frameKind `json:"kind,omitempty"`
	Prefix  string    `json:"prefix,omitempty"`
	Lane    int       `json:"lane,omitempty"`
	Parent  uint64    `json:"parent,omitempty"`
	Owner   uint64    `json:"owner,omitempty"`
	Outer   uint64    `json:"outer,omitempty"`
	Undo    uint64    `json:"undo,omitempty"`
	Ended   bool      `json:"ended,omitempty"`
	Outcome string    `json:"outcome,omitempty"`
	Steps   int       `json:"steps,omitempty"`
}

type savedHeritage struct {
	Frame     uint64          `json:"frame,omitempty"`
	Pass      uint64          `json:"pass,omitempty"`
	Branch    string          `json:"branch,omitempty"`
	Index     int             `json:"index,omitempty"`
	Bars      []savedBar      `json:"bars,omitempty"`
	Variables []savedVariable `json:"variables,omitempty"`
	Outcome   string          `json:"outcome,omitempty"`
	Steps     int             `json:"steps,omitempty"`
}

type savedBar struct {
	Pass uint64 `json:"pass"`
	Join string `json:"join"`
}

type savedPass struct {
	ID    uint64 `json:"id"`
	Split string `json:"split"`
	Flows []int  `json:"flows"`
	savedHeritage
}

type savedToken struct {
	ID    uint64 `json:"id"`
	Node  string `json:"node"`
	From  string `json:"from,omitempty"`
	Flow  int    `json:"flow,omitempty"`
	Phase Phase  `json:"phase,omitempty"`
	savedHeritage
	Result string          `json:"result,omitempty"`
	Strict bool            `json:"strict,omitempty"`
	Seen   []savedVariable `json:"seen,omitempty"`
	Item   *savedItem      `json:"item,omitempty"`
	Task   *savedTask      `json:"task,omitempty"`
}

type savedItem struct {
	Owner uint64 `json:"owner,omitempty"`
	Index int    `json:"index,omitempty"`
}

type savedTask struct {
	State       savedValue   `json:"state,omitempty"`
	Pin         string       `json:"pin,omitempty"`
	Waits       abi.Wait     `json:"waits,omitempty"`
	TakesSignal bool         `json:"takes_signal,omitempty"`
	Detail      savedValue   `json:"detail,omitempty"`
	Until       instant      `json:"until,omitempty"`
	Signal      *savedSignal `json:"signal,omitempty"`
	Timers      []savedTimer `json:"timers,omitempty"`
	Loop        *savedLoop   `json:"loop,omitempty"`
	Failures    int          `json:"failures,omitempty"`
	Relaunches  int          `json:"relaunches,omitempty"`
}

type savedSignal struct {
	By      abi.Wait   `json:"by"`
	Payload savedValue `json:"payload,omitempty"`
	Outcome string     `json:"outcome,omitempty"`
	// These are its failure, as in its event.
	Flags     Flags   `json:"flags,omitempty"`
	Code      string  `json:"code,omitempty"`
	Message   string  `json:"message,omitempty"`
	NotBefore instant `json:"not_before,omitempty"`
}

type savedTimer struct {
	At    instant `json:"at,omitempty"`
	Since instant `json:"since,omitempty"`
	Fired int     `json:"fired,omitempty"`
	Spent bool    `json:"spent,omitempty"`
}

type savedLoop struct {
	Items   savedValue        `json:"items"`
	Next    int               `json:"next"`
	Again   []int             `json:"again,omitempty"`
	Seen    [][]savedVariable `json:"seen,omitempty"` // of the items before Next
	Arrived int               `json:"arrived,omitempty"`
	Lost    int               `json:"lost,omitempty"`
	Steps   int               `json:"steps,omitempty"`
	Briefed bool              `json:"briefed,omitempty"`
	savedJoin
}

// savedJoin is what a round and a for_each share.
type savedJoin struct {
	Pin    string     `json:"pin,omitempty"`
	Since  instant    `json:"since,omitempty"`
	State  savedValue `json:"state,omitempty"`
	Until  instant    `json:"until,omitempty"`
	Stuck  bool       `json:"stuck,omitempty"`
	Ignore bool       `json:"ignore,omitempty"`
	Why    string     `json:"why,omitempty"`
}

type savedRound struct {
	ID       uint64   `json:"id"`
	Pass     uint64   `json:"pass,omitempty"`
	Stale    bool     `json:"stale,omitempty"`
	Arrivals []uint64 `json:"arrivals"`
	savedJoin
}

type savedIncident struct {
	ID      uint64       `json:"id"`
	Kind    IncidentKind `json:"kind"`
	Node    string       `json:"node"`
	Message string       `json:"message"`
	Round   uint64       `json:"round,omitempty"`
	Held    []uint64     `json:"held,omitempty"`
}
