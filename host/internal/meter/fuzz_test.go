package meter

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"

	"github.com/braid-engine/braid/internal/testguest"
)

// FuzzRewrite checks that no input makes Rewrite panic, that a valid module is
// still valid after it, and that whatever then runs comes to an end.
func FuzzRewrite(f *testing.F) {
	for _, hostile := range testguest.Hostile {
		f.Add(hostile.Module("m"))
		f.Add(function(1, hostile.Code))
	}
	f.Add(randomDispatch(rand.New(rand.NewPCG(1, 0))))
	paths, err := filepath.Glob(filepath.Join(specDir(f), "v2", "testdata", "*.[0-2].wasm"))
	require.NoError(f, err)
	for _, path := range paths {
		if seed := readFile(f, path); len(seed) < 2000 {
			f.Add(seed)
		}
	}

	f.Fuzz(func(t *testing.T, original []byte) {
		module, err := Rewrite(original)
		if err != nil {
			return
		}
		ctx := context.Background()
		r := newRunner(t, wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(32), 1000, 20_000)
		compiled, err := r.CompileModule(ctx, module.Wasm)
		if err != nil {
			require.False(t, valid(r, withoutCustomSections(original)), "the rewrite broke it: %v", err)
			return
		}
		guest, err := r.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithStartFunctions())
		if err != nil {
			return
		}
		for name, export := range compiled.ExportedFunctions() {
			_, _ = r.call(t, guest, name, make([]uint64, len(export.ParamTypes()))...) // it may trap
		}
	})
}

func valid(r *runner, module []byte) bool {
	_, err := r.CompileModule(context.Background(), module)
	return err == nil
}

// withoutCustomSections keeps from the runtime a name section that declares
// more than there is memory for. The module's sections are known to be whole.
func withoutCustomSections(module []byte) []byte {
	r := reader{data: module, pos: len(preamble)}
	kept := r.since(0)
	for r.more() {
		start, id := r.pos, r.byte()
		if r.bytes(r.u32()); id != sectionCustom {
			kept = append(kept, r.since(start)...)
		}
	}
	return kept
}
