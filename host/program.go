package host

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/braid-engine/braid/host/internal/meter"
	"github.com/braid-engine/braid/host/internal/wasi"
)

// parallelBytes is the size from which a module is compiled on all cores.
const parallelBytes = 128 << 10

// A program is a module's native code. Each has a runtime to itself, so that
// closing it frees everything that the module ever used.
type program struct {
	metered  // without its Wasm
	code     wazero.CompilationCache
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// compile finds the native code in dir, or else makes it and leaves it there.
// With no dir it keeps it in memory alone.
func compile(ctx context.Context, m *metered, dir string) (*program, error) {
	p := &program{metered: *m, code: wazero.NewCompilationCache()}
	p.Wasm = nil
	var err error
	if dir != "" {
		if p.code, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return nil, err
		}
	}
	p.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2).WithDebugInfoEnabled(false).WithCompilationCache(p.code))
	if err = p.build(ctx, m.Wasm); err != nil {
		if ctx.Err() != nil {
			err = ErrClosed
		}
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

func (p *program) build(ctx context.Context, wasm []byte) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("the compiler failed on it: %v", r)
		}
	}()
	if len(wasm) >= parallelBytes {
		ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	}
	if p.compiled, err = p.runtime.CompileModule(ctx, wasm); err != nil {
		return fmt.Errorf("it is not valid WebAssembly: %w", err)
	}
	return errors.Join(p.linkMeter(ctx), p.linkWASI(ctx))
}

func (p *program) linkMeter(ctx context.Context) error {
	refuel := func(ctx context.Context, guest api.Module, _ []uint64) {
		instanceOf(ctx).refuel(gaugeOf(guest))
	}
	tableFull := func(context.Context, api.Module, []uint64) {
		panic(faultf("passed the table limit of %d entries", meter.MaxTableEntries))
	}
	_, err := p.runtime.NewHostModuleBuilder(meter.ImportModule).
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(refuel), nil, nil).Export(meter.ImportRefuel).
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(tableFull), nil, nil).Export(meter.ImportTableFull).
		Instantiate(ctx)
	return err
}

// linkWASI provides only what the module imports, since each function has to be compiled.
func (p *program) linkWASI(ctx context.Context) error {
	if len(p.Imports) == 0 {
		return nil
	}
	builder := p.runtime.NewHostModuleBuilder(wasi.ModuleName)
	for _, i := range p.Imports {
		function := wasi.Functions[i.Name]
		call := func(ctx context.Context, guest api.Module, stack []uint64) {
			instanceOf(ctx).system.Call(function, guest.Memory(), stack)
		}
		builder.NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(call), function.Params, function.Results).Export(i.Name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func (p *program) close() error {
	ctx := context.Background()
	return errors.Join(p.runtime.Close(ctx), p.code.Close(ctx))
}
