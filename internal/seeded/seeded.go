// Package seeded gives a fixed seed to the property tests of a package that
// imports it. The flag -rapid.seed overrides it.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
