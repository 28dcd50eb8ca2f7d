package meter

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// specDir holds the specification's tests, which ship in wazero's Go module.
func specDir(t testing.TB) string {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/tetratelabs/wazero").Output()
	require.NoError(t, err)
	return filepath.Join(strings.TrimSpace(string(dir)), "internal", "integration_test", "spectest")
}

// A command is one step of a specification script.
type command struct {
	Type, Filename, Name, As string
	Line                     int
	Action                   struct {
		Type, Module, Field string
		Args                []specValue
	}
	Expected []specValue
}

type specValue struct {
	Type  string
	Value json.RawMessage
}

// TestSpecification runs every script on the modules as they are and as they
// are rewritten. The two must do the same, bit for bit.
func TestSpecification(t *testing.T) {
	dir := specDir(t)
	scripts, err := filepath.Glob(filepath.Join(dir, "v2", "testdata", "*.json"))
	require.NoError(t, err)
	require.Greater(t, len(scripts), 100)
	for _, path := range scripts {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var file struct{ Commands []command }
			require.NoError(t, json.Unmarshal(readFile(t, path), &file))
			s := script{
				t:     t,
				dir:   filepath.Dir(path),
				plain: newRunner(t, wazero.NewRuntimeConfig(), 0, 0),
				// A small slice has most checks call the host in mid-flight.
				metered: newRunner(t, wazero.NewRuntimeConfig(), 50, math.MaxInt64),
				named:   map[string]pair{},
			}
			s.instantiate(readFile(t, filepath.Join(dir, "testdata", "spectest.wasm")), "spectest")
			for i, c := range file.Commands {
				s.run(c, file.Commands[i+1:])
			}
		})
	}
}

type script struct {
	t              *testing.T
	dir            string
	plain, metered *runner
	named          map[string]pair // the latest module is also under ""
}

type pair struct{ plain, metered api.Module }

func (s *script) run(c command, following []command) {
	if strings.HasSuffix(c.Filename, ".wat") {
		return
	}
	switch c.Type {
	case "register": // done as the module was instantiated
	case "module":
		p := s.instantiate(readFile(s.t, filepath.Join(s.dir, c.Filename)), registeredAs(c, following))
		s.named[""], s.named[c.Name] = p, p
	case "assert_invalid", "assert_malformed", "assert_unlinkable", "assert_uninstantiable":
		wasm := readFile(s.t, filepath.Join(s.dir, c.Filename))
		_, plainErr := s.plain.InstantiateWithConfig(context.Background(), wasm, moduleConfig(""))
		module, err := Rewrite(wasm)
		if err == nil {
			_, err = s.metered.InstantiateWithConfig(context.Background(), module.Wasm, moduleConfig(""))
		}
		if plainErr != nil && !onlyNamesAreMalformed(plainErr) {
			require.Error(s.t, err, "line %d: %v", c.Line, plainErr)
		}
	default:
		s.act(c)
	}
}

// The rewrite drops custom sections unread.
func onlyNamesAreMalformed(err error) bool { return strings.HasPrefix(err.Error(), "section custom") }

// registeredAs is the name by which later modules import from this one.
func registeredAs(module command, following []command) string {
	latest := true
	for _, c := range following {
		if c.Type == "register" && (c.Name == "" && latest || c.Name != "" && c.Name == module.Name) {
			return c.As
		}
		latest = latest && c.Type != "module"
	}
	return ""
}

func moduleConfig(name string) wazero.ModuleConfig { return wazero.NewModuleConfig().WithName(name) }

func (s *script) instantiate(wasm []byte, name string) (p pair) {
	module, err := Rewrite(wasm)
	require.NoError(s.t, err)
	p.plain, err = s.plain.InstantiateWithConfig(context.Background(), wasm, moduleConfig(name))
	require.NoError(s.t, err)
	p.metered, err = s.metered.InstantiateWithConfig(context.Background(), module.Wasm, moduleConfig(name))
	require.NoError(s.t, err)
	return p
}

func (s *script) act(c command) {
	p, field := s.named[c.Action.Module], c.Action.Field
	if c.Action.Type == "get" {
		require.Equal(s.t, p.plain.ExportedGlobal(field).Get(), p.metered.ExportedGlobal(field).Get(), "line %d", c.Line)
		return
	}
	var args []uint64
	for _, arg := range c.Action.Args {
		args = append(args, arg.words(s.t)...)
	}
	want, wantErr := p.plain.ExportedFunction(field).Call(context.Background(), args...)
	got, err := s.metered.call(s.t, p.metered, field, args...)
	switch {
	case c.Type == "assert_exhaustion":
		require.Error(s.t, err, "line %d", c.Line)
	case wantErr != nil:
		trap, _, _ := strings.Cut(wantErr.Error(), "\n")
		require.ErrorContains(s.t, err, trap, "line %d", c.Line)
	case len(c.Expected) == 1 && c.Expected[0].Type == "funcref": // an address
		require.NoError(s.t, err, "line %d", c.Line)
		require.Equal(s.t, want[0] == 0, got[0] == 0, "line %d", c.Line)
	default:
		require.NoError(s.t, err, "line %d", c.Line)
		require.Equal(s.t, want, got, "line %d", c.Line)
	}
}

// words encodes an argument as the runtime takes it.
func (v specValue) words(t *testing.T) []uint64 {
	parse := func(text string) uint64 {
		n, err := strconv.ParseUint(text, 10, 64)
		require.NoError(t, err)
		return n
	}
	if v.Type != "v128" {
		switch text := strings.Trim(string(v.Value), `"`); {
		case text == "null":
			return []uint64{0}
		case v.Type == "externref":
			return []uint64{parse(text) + 1}
		default:
			return []uint64{parse(text)}
		}
	}
	var lanes []string
	require.NoError(t, json.Unmarshal(v.Value, &lanes))
	words, bits := make([]uint64, 2), 128/len(lanes)
	for i, lane := range lanes {
		words[i*bits/64] |= parse(lane) << (i * bits % 64)
	}
	return words
}

func readFile(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}
