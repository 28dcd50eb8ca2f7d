package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/braid-engine/braid/host/internal/cache"
	"github.com/braid-engine/braid/host/internal/meter"
)

// metered is a module as the runtime is given it.
type metered struct {
	meter.Module
	SourceBytes int
}

// load returns a source's program, from the disk cache if it can. The cache
// only ever saves time: when it fails, load does without it.
func (h *Host) load(source Source) (*program, error) {
	disk, key := h.openCache(), cacheKey(source.Digest)
	if disk != nil {
		if p := h.loadCached(disk, key); p != nil {
			if err := check(&p.metered, source.Limits); err != nil {
				return nil, errors.Join(err, p.close())
			}
			return p, nil
		}
	}

	m, err := readSource(source)
	if err != nil {
		return nil, err
	}
	if h.options.OnCompile != nil {
		h.options.OnCompile(source.Name)
	}
	var p *program
	if disk != nil {
		_ = disk.Put(key, func(dir string) (err error) {
			if err = m.save(dir); err == nil {
				p, err = compile(h.ctx, m, dir)
			}
			return err
		})
	}
	if p == nil {
		return compile(h.ctx, m, "")
	}
	return p, nil
}

// readSource fetches, meters and checks a module.
func readSource(source Source) (*metered, error) {
	wasm, err := source.Bytes()
	if err != nil {
		return nil, sourceError{fmt.Errorf("reading it: %w", err)}
	}
	if err := checkSize(len(wasm), source.Limits); err != nil {
		return nil, err
	}
	// Other bytes would be cached, and later run, under this digest.
	if digest := Digest(wasm); digest != source.Digest {
		return nil, sourceError{fmt.Errorf("its bytes have the digest %s, and not %s", digest, source.Digest)}
	}
	rewritten, err := meter.Rewrite(wasm)
	if err != nil {
		return nil, err
	}
	m := &metered{Module: *rewritten, SourceBytes: len(wasm)}
	return m, check(m, source.Limits)
}

// openCache returns nil if there is no usable cache. It keeps to a directory of
// its own, since it deletes what it finds there.
func (h *Host) openCache() *cache.Cache {
	if h.options.CacheDir == "" {
		return nil
	}
	disk, _ := cache.Open(filepath.Join(h.options.CacheDir, "compiled-wasm"))
	return disk
}

// cacheKey covers all that the files of an entry depend on.
func cacheKey(digest string) string {
	parts := []any{digest, meter.Version, runtime.GOOS, runtime.GOARCH}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			if dependency.Path == "github.com/tetratelabs/wazero" {
				parts = append(parts, dependency.Version)
			}
		}
	}
	return Digest(fmt.Appendln(nil, parts...))
}

// An entry of the cache holds these files beside the runtime's native code, so
// that a warm start need not fetch or meter the module.
const (
	wasmFile         = "metered.wasm"
	declarationsFile = "declarations.json"
)

func (m *metered) save(dir string) error {
	declarations, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, declarationsFile), declarations, 0o600),
		os.WriteFile(filepath.Join(dir, wasmFile), m.Wasm, 0o600),
	)
}

// loadCached returns nil if the entry is missing or damaged.
func (h *Host) loadCached(disk *cache.Cache, key string) *program {
	dir, ok := disk.Find(key)
	if !ok {
		return nil
	}
	var m metered
	declarations, err := os.ReadFile(filepath.Join(dir, declarationsFile))
	if err != nil || json.Unmarshal(declarations, &m) != nil {
		return nil
	}
	if m.Wasm, err = os.ReadFile(filepath.Join(dir, wasmFile)); err != nil {
		return nil
	}
	p, _ := compile(h.ctx, &m, dir)
	return p
}
