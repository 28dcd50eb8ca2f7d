// Package sim is a seeded simulation of the kernel, and holds only tests.
//
// A seed gives a random workflow and a random series of commands. The kernel
// runs them with the built-in Wasm plugins, and after each command must agree with
//
//   - a naive model of the rules, which keeps no counts and uses none of the
//     analysis in package workflow;
//   - the lineage that is rebuilt from its history; and
//   - a twin that is restarted from its records and snapshots.
//
// To run more seeds, or to repeat one:
//
//	go test ./engine/internal/sim -seeds 100000
//	go test ./engine/internal/sim -seed 4711 -seeds 1
//
// A new kind of node needs an entry in vocabulary_test.go, which says how it is
// written and what it does. A new command needs one in command_test.go. Name
// the cases that it adds in coverage_test.go, so that the generator must reach them.
package sim
