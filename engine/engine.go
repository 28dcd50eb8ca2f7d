// Package engine is Braid as a library: open a database, deploy workflows, and
// start and signal their instances.
//
// A command returns once it is on disk. Commands on one instance run one at a
// time; those on different instances run in parallel, and share commits.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/api"
	"github.com/braid-engine/braid/engine/internal/catalog"
	"github.com/braid-engine/braid/engine/internal/outbound"
	"github.com/braid-engine/braid/engine/kernel"
	"github.com/braid-engine/braid/engine/store"
	"github.com/braid-engine/braid/engine/store/sqlite"
	"github.com/braid-engine/braid/host"
)

// Options configure an engine. The zero value is right for most programs.
type Options struct {
	// CacheDir holds compiled plugins. The default is BRAID_CACHE, or else braid
	// in the user's cache directory.
	CacheDir string
	// OnCompile is called before a module is compiled, which can take seconds.
	OnCompile func(module string)
	// Logger is told of failures that no caller is waiting for. The default is slog's.
	Logger *slog.Logger
	// Now is the clock, which many goroutines call at once. The default is time.Now.
	Now    func() time.Time
	Limits Limits
	// HTTP says which hosts workflows may call, and where secrets are. By default they may call none.
	HTTP HTTPOptions
	// Manual leaves the clock and the world to the caller: timers and cron triggers
	// fire at Tick, HTTP calls are made by Call, and retention is applied by Sweep.
	// A command still lets the overdue timers of its own instance fire first.
	Manual bool
	// Host runs the plugins, if several engines are to share one. The engine does
	// not close it, and CacheDir, OnCompile and Limits.PluginMemory do not apply.
	Host *host.Host

	// Tests set these in place of sliceTime, retryDelay and longestSleep.
	slice, retry, nap time.Duration
}

// HTTPOptions say what the http task, and any plugin that asks for a call, may do.
type HTTPOptions = outbound.Options

// Grant lets a module call a host, and send it some secrets.
type Grant = outbound.Grant

// ParseGrant reads HOST[:PORT][,module=NAME][,tenant=NAME][,secret=NAME]...[,private].
func ParseGrant(text string) (Grant, error) { return outbound.ParseGrant(text) }

// Limits bound what workflows and plugins may take. A zero field means its default.
type Limits struct {
	Steps         int // that a branch takes without waiting: 100,000
	Tokens        int // live in one tree of instances: 250,000
	VariableBytes int // of one variable or payload: 16 MiB
	Depth         int // of a value's nesting: 100
	// CacheBytes is the stored size of the resting instances that are kept in memory: 16 MiB.
	CacheBytes int
	// PluginMemory is that of all plugins together: host.DefaultMemoryBudget.
	PluginMemory int64
	// Modules are limits by module name. Those of "*" hold for any other module,
	// and while a module is being added. The built-in module is "braid".
	Modules map[string]abi.Limits
}

// Engine runs workflows on one database. It is safe for concurrent use.
type Engine struct {
	store   store.Store
	writer  *store.Writer
	catalog *catalog.Catalog
	ownHost *host.Host
	logger  *slog.Logger
	clock   func() time.Time
	limits  kernel.Limits
	trees   forest
	runs    sync.Pool // *kernel.Run
	close   func() error

	outbound  *outbound.Client
	scheduler scheduler
	bells     bells
	channels  turnstiles
	watchers  watchers
	workers   workers
	homes     *lru.Cache[uuid.UUID, uuid.UUID] // the trees of children that were used lately
	// life ends when the engine begins to close, and background waits for what runs until then.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
	postponed  sync.Map // the keys of what later is to do

	slice, retry, nap time.Duration
}

var _ api.Service = (*Engine)(nil)

// Open opens an engine on a SQLite file, which it makes if there is none. One
// process owns a file at a time. Instances that were in the middle of a run go on.
func Open(ctx context.Context, path string, options Options) (*Engine, error) {
	s, err := sqlite.Open(ctx, path, sqlite.Options{})
	if err != nil {
		return nil, err
	}
	return New(ctx, s, options)
}

// New opens an engine on a store. It closes the store at Close, or if it fails.
func New(ctx context.Context, s store.Store, options Options) (*Engine, error) {
	limits := options.Limits
	e := &Engine{
		store: s, writer: store.NewWriter(s), logger: cmp.Or(options.Logger, slog.Default()), clock: options.Now,
		limits: kernel.Limits{
			Steps: cmp.Or(limits.Steps, 100_000), Tokens: cmp.Or(limits.Tokens, 250_000),
			VariableBytes: cmp.Or(limits.VariableBytes, 16<<20), Depth: cmp.Or(limits.Depth, 100),
		},
		runs:  sync.Pool{New: func() any { return new(kernel.Run) }},
		slice: cmp.Or(options.slice, sliceTime), retry: cmp.Or(options.retry, retryDelay), nap: cmp.Or(options.nap, longestSleep),
	}
	if e.clock == nil {
		e.clock = time.Now
	}
	e.life, e.end = context.WithCancel(context.WithoutCancel(ctx))
	e.homes, _ = lru.New[uuid.UUID, uuid.UUID](16 << 10) // it fails only for a size below 1
	e.scheduler.init()
	e.trees.init(cmp.Or(limits.CacheBytes, 16<<20))
	e.close = sync.OnceValue(e.shutDown)
	if err := e.open(ctx, options); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *Engine) open(ctx context.Context, options Options) (err error) {
	if l := options.Limits; min(l.Steps, l.Tokens, l.VariableBytes, l.Depth, l.CacheBytes) < 0 {
		return api.Errorf(api.Invalid, "a limit cannot be negative; leave it 0 for its default")
	}
	if e.outbound, err = outbound.New(options.HTTP); err != nil {
		return api.Errorf(api.Invalid, "%v", err)
	}
	if options.Host == nil {
		if e.ownHost, err = NewHost(options); err != nil {
			return err
		}
	}
	if e.catalog, err = catalog.Open(ctx, e.store, cmp.Or(options.Host, e.ownHost), options.Limits.Modules); err != nil {
		return &store.OpenError{Message: fmt.Sprintf("cannot read the database: %v", err)}
	}
	busy, err := e.store.Instances(ctx, store.Filter{Busy: true, Limit: math.MaxInt32})
	if err != nil {
		return &store.OpenError{Message: fmt.Sprintf("cannot read the database: %v", err)}
	}
	// These are read before any Send, whose message would otherwise be taken from it.
	messages, err := e.store.Unsettled(ctx)
	if err != nil {
		return &store.OpenError{Message: fmt.Sprintf("cannot read the database: %v", err)}
	}
	for _, instance := range busy {
		e.resume(instance.Tree)
	}
	e.inBackground(func(ctx context.Context) { e.handleAll(ctx, messages) })
	if !options.Manual {
		e.background.Go(e.schedule)
		_, err = e.hire(e.life, callQueue, WorkOptions{Concurrency: concurrentCalls}, e.makeCall)
	}
	return err
}

// NewHost returns the plugin host that an engine with these options would make, for Options.Host.
func NewHost(options Options) (*host.Host, error) {
	directory := cmp.Or(options.CacheDir, os.Getenv("BRAID_CACHE"))
	if base, err := os.UserCacheDir(); directory == "" && err == nil {
		directory = filepath.Join(base, "braid")
	}
	return host.New(host.Options{CacheDir: directory, MemoryBudget: options.Limits.PluginMemory, OnCompile: options.OnCompile})
}

// Settle waits until no instance is taking steps.
func (e *Engine) Settle(ctx context.Context) error { return e.trees.settle(ctx) }

// Close stops the engine's workers, waits for their handlers and for the commits
// that are under way, and closes the database. So a handler must not call it. A
// run that is cut short goes on when the database is next opened.
func (e *Engine) Close() error { return e.close() }

func (e *Engine) shutDown() error {
	e.workers.dismiss()
	e.end()
	e.background.Wait()
	e.trees.close()
	if e.outbound != nil {
		e.outbound.Close()
	}
	err := e.store.Close()
	if e.ownHost != nil {
		err = errors.Join(err, e.ownHost.Close())
	}
	return err
}

// now is the time as it is stored.
func (e *Engine) now() time.Time { return e.clock().UTC().Truncate(time.Microsecond) }

var errClosed = api.Errorf(api.Unavailable, "the engine is closed")

// unread is the error for a read of the store that failed.
func (e *Engine) unread(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case e.trees.isClosed():
		return errClosed
	}
	return api.Errorf(api.Unavailable, "the database cannot be read: %v", err)
}

// inBackground does work that Settle and Close wait for. It reports false, and does nothing, if the engine is closed.
func (e *Engine) inBackground(work func(context.Context)) bool {
	release, err := e.trees.hold()
	if err != nil {
		return false
	}
	go func() {
		defer release()
		work(context.WithoutCancel(e.life))
	}()
	return true
}

// later does something after the retry delay, once however often its key is given
// meanwhile. Otherwise retries that fail in turn would multiply while the store is down.
func (e *Engine) later(key any, do func()) {
	if _, pending := e.postponed.LoadOrStore(key, nil); !pending {
		time.AfterFunc(e.retry, func() {
			e.postponed.Delete(key)
			do()
		})
	}
}

// write makes one write durable. Its refusals are returned as they are.
func (e *Engine) write(w store.Write) error {
	release, err := e.trees.hold()
	if err != nil {
		return err
	}
	defer release()
	if err = e.writer.Commit(w); err == nil || errors.Is(err, store.ErrStale) || errors.Is(err, store.ErrDuplicate) {
		return err
	}
	return api.Errorf(api.Unavailable, "it is not known whether the command was stored: %v", err)
}
