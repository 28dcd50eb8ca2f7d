package host

import (
	"errors"
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/host/internal/meter"
	"github.com/braid-engine/braid/host/internal/wasi"
)

var directExports = []struct {
	name, typ string
	optional  bool
}{
	{name: abi.ExportDescribe, typ: "() -> i64"},
	{name: abi.ExportConfigure, typ: "(i32, i32) -> i64"},
	{name: abi.ExportCall, typ: "(i32, i32) -> i64"},
	{name: abi.ExportBuffer, typ: "(i32) -> i32"},
	{name: abi.ExportMemory, typ: "memory"},
	{name: abi.ExportInitialize, typ: "() -> ()", optional: true},
}

// check refuses a module that could not be run under those limits.
func check(m *metered, limits abi.Limits) error {
	if err := errors.Join(checkSize(m.SourceBytes, limits), checkImports(m.Imports)); err != nil {
		return err
	}
	if err := checkExports(m.Exports); err != nil {
		return err
	}
	if initial := int64(m.MemoryPages) * pageBytes; initial > int64(limits.MemoryBytes) {
		return fmt.Errorf("it starts with %s of memory, which passes the memory limit of %s",
			formatBytes(initial), formatBytes(limits.MemoryBytes))
	}
	return nil
}

func checkSize(bytes int, limits abi.Limits) error {
	if bytes > limits.ModuleBytes {
		return fmt.Errorf("its size of %s passes the module limit of %s", formatBytes(bytes), formatBytes(limits.ModuleBytes))
	}
	return nil
}

func checkImports(imports []meter.Import) error {
	for _, i := range imports {
		function, known := wasi.Functions[i.Name]
		switch {
		case i.Module == "gojs":
			return errors.New("it was built for JavaScript: build it with GOOS=wasip1 GOARCH=wasm and -buildmode=c-shared")
		case i.Module != wasi.ModuleName || !known:
			return fmt.Errorf("it imports %.80q from %.80q: a plugin may import only the functions of %s", i.Name, i.Module, wasi.ModuleName)
		case i.Type != function.Type():
			return fmt.Errorf("it imports %s as %s, which must be %s", i.Name, i.Type, function.Type())
		}
	}
	return nil
}

func checkExports(exports map[string]string) error {
	if exports["_start"] != "" && exports[abi.ExportInitialize] == "" {
		return errors.New("it is a command and not a library, since it exports _start and no _initialize: " +
			"build Go with -buildmode=c-shared, C with -mexec-model=reactor, and Rust as a cdylib")
	}
	for _, want := range directExports {
		switch typ := exports[want.name]; {
		case typ == "" && !want.optional:
			return fmt.Errorf("it does not export %s, of type %s: build it with a Braid SDK, or see docs/abi.md", want.name, want.typ)
		case typ != "" && typ != want.typ:
			return fmt.Errorf("it exports %s as %s, which must be %s", want.name, typ, want.typ)
		}
	}
	return nil
}
