package engine

import (
	"fmt"
	"os"
	"testing"

	"go.uber.org/goleak"

	"github.com/braid-engine/braid/host"
)

// sharedHost runs the plugins of every test, so that the built-in module is loaded once.
var sharedHost *host.Host

func TestMain(m *testing.M) {
	if path := os.Getenv(victimVariable); path != "" {
		fmt.Fprintln(os.Stderr, workUntilKilled(path))
		os.Exit(1)
	}
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runTests keeps compiled plugins in a directory of its own, unless BRAID_CACHE names one.
func runTests(m *testing.M) (err error) {
	if os.Getenv("BRAID_CACHE") == "" {
		directory, err := os.MkdirTemp("", "braid-cache")
		if err != nil {
			return err
		}
		defer os.RemoveAll(directory)
		if err := os.Setenv("BRAID_CACHE", directory); err != nil {
			return err
		}
	}
	if sharedHost, err = NewHost(Options{}); err != nil {
		return err
	}
	code := m.Run()
	if err := sharedHost.Close(); err != nil {
		return err
	} else if code != 0 {
		return fmt.Errorf("the tests ended with status %d", code)
	}
	return goleak.Find()
}
