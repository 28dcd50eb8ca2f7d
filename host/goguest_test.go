package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/braid-engine/braid/abi"
)

func buildGoGuest(t *testing.T, flags ...string) []byte {
	t.Helper()
	out := filepath.Join(t.TempDir(), "guest.wasm")
	build := exec.Command("go", append(append([]string{"build", "-buildvcs=false", "-o", out}, flags...), "./testdata/goguest")...)
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	wasm, err := os.ReadFile(out)
	require.NoError(t, err)
	return wasm
}

func TestGoGuest(t *testing.T) {
	m := newHost(t, Options{}).Module(sourceOf(buildGoGuest(t, "-buildmode=c-shared"), abi.Limits{}))
	p := configure(t, m, "acme")

	t.Run("sees nothing of the world", func(t *testing.T) {
		assert.Equal(t, call(t, p, "random"), call(t, configure(t, m, "other"), "random"))
		assert.Contains(t, call(t, p, "file"), "Bad file number")
		assert.Equal(t, "0", call(t, p, "environment"))
		assert.Equal(t, "2022-01-03", call(t, p, "sleep"))
	})
	t.Run("may work hard", func(t *testing.T) {
		assert.Equal(t, "done", call(t, p, "collect"))
		assert.Equal(t, "5000", call(t, p, "descend"))
	})
	for request, want := range map[string]struct{ cause, output string }{
		"panic":   {"trapped: unreachable", "panic: the rule is broken\n"},
		"hoard":   {"passed the memory limit of 128 MiB", "runtime: out of memory"},
		"exit":    {"exited with code 3", ""},
		"spin":    {"limit of", ""},
		"recurse": {"passed the stack limit", ""},
	} {
		t.Run(request, func(t *testing.T) {
			fault := faultInTime(t, want.cause, func() error {
				_, err := p.Call([]byte(request))
				return err
			})
			assert.True(t, strings.HasPrefix(fault.Output, want.output), fault.Output)
			assert.Equal(t, "done", call(t, p, "nothing"))
		})
	}
}

func TestGoCommandIsRefusedWithTheFlagThatItNeeds(t *testing.T) {
	_, err := newHost(t, Options{}).Module(sourceOf(buildGoGuest(t), abi.Limits{})).Describe()
	assert.ErrorContains(t, err, "-buildmode=c-shared")
}
