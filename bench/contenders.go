package main

import (
	"github.com/braid-engine/braid/bench/harness"
	"github.com/braid-engine/braid/bench/peers"
)

// contenders returns everything that can be measured, in the order of a report.
func contenders() []harness.Contender {
	return []harness.Contender{
		braidLibrary(),
		peers.DBOSPostgres(),
		peers.DBOSSQLite(),
		peers.GoWorkflows(),
	}
}
