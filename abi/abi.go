// Package abi is the contract between the engine and its plugins: the three
// operations, their messages, and the limits on both sides.
//
// A module answers describe once, configure once for each use of a plugin in a
// workflow, and call once for each decision. docs/abi.md is the reference.
package abi

// Version is the ABI version that this package defines.
const Version = 1

// Kind is the question that a plugin answers.
type Kind string

// The kinds of plugin.
const (
	KindCondition Kind = "condition" // is this flow live?
	KindSplit     Kind = "split"     // which live flows are taken?
	KindJoin      Kind = "join"      // may the tokens that have arrived go on?
	KindTask      Kind = "task"      // what does this node do?

	KindDeadline      Kind = "deadline"       // when does a timer fire?
	KindTimeoutAction Kind = "timeout_action" // what happens then?
)

// Kinds lists every kind.
var Kinds = []Kind{KindJoin, KindTask, KindCondition, KindSplit, KindDeadline, KindTimeoutAction}

// The exports of the direct calling convention. An i64 result holds the
// answer's address in its high 32 bits and its length in the low 32.
const (
	ExportMemory     = "memory"
	ExportInitialize = "_initialize"     // () -> (), optional
	ExportBuffer     = "braid_buffer"    // (size i32) -> i32
	ExportDescribe   = "braid_describe"  // () -> i64
	ExportConfigure  = "braid_configure" // (handle i32, size i32) -> i64
	ExportCall       = "braid_call"      // (handle i32, size i32) -> i64
)
