// Package sim is two seeded simulations of the kernel, and holds only tests. In
// both a seed gives random workflows and a random series of commands, which the
// kernel runs with the built-in Wasm plugins.
//
// The first is of one graph of splits and joins. After each command the kernel must agree with
//
//   - a naive model of the rules, which keeps no counts and uses none of the
//     analysis in package workflow;
//   - the lineage that is rebuilt from its history; and
//   - a twin that is restarted from its records and snapshots.
//
// The second, in the files named tree, is of workflows that call one another,
// with timers, jobs, messages, for_each and compensation, and a clock that jumps.
// It has no model. A ledger for each instance refuses an event that breaks a rule,
// and after each command an audit holds the kernel to the ledgers: no orphan, no
// wait that nothing can end. A twin, whose instances are dropped and loaded again,
// must write the same records.
//
// To run more seeds, or to repeat one:
//
//	go test ./engine/internal/sim -seeds 100000
//	go test ./engine/internal/sim -run Trees -seed 4711 -seeds 1
//
// A new kind of node needs an entry in vocabulary_test.go, which says how it is
// written and what it does, or in tree_generate_test.go. A new command needs one
// in command_test.go or tree_command_test.go. Name the cases that it adds in
// coverage_test.go, so that the generator must reach them.
package sim
