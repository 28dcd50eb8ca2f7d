// Package sqlite is the store on one SQLite file, which one process owns at a time.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver

	"github.com/braid-engine/braid/engine/store"
)

// Options say how a database is opened.
type Options struct {
	// Patience is how long to wait for another process to let go of the file. The default is five seconds.
	Patience time.Duration
	// DiscardUnused removes the file at Close if Open made it and nothing was stored.
	DiscardUnused bool
}

// Store is an open database.
type Store struct {
	path    string
	lock    *lock
	readers *sql.DB

	mu      sync.Mutex // one transaction at a time
	writer  *writer
	discard bool
}

var _ store.Store = (*Store)(nil)

// Open opens a database, making it if there is none. A file that cannot be used
// gives a *store.OpenError, and is left as it was.
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	s := new(Store)
	if err := s.open(ctx, path, options); err != nil {
		return nil, errors.Join(&store.OpenError{Message: fmt.Sprintf("cannot open the database %s: %v", path, err)}, s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, path string, options Options) (err error) {
	if s.path, err = locate(path); err != nil {
		return err
	}
	if s.lock, err = acquire(ctx, s.path+".lock", options.Patience); err != nil {
		return err
	}
	if err := checkHeader(s.path); errors.Is(err, fs.ErrNotExist) {
		// Variables are users' data. SQLite gives its other files the same mode.
		if err := os.WriteFile(s.path, nil, 0o600); err != nil {
			return err
		}
		s.discard = true
	} else if err != nil {
		return err
	}
	const settings = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_foreign_keys=on&_busy_timeout=5000&_mutex=no" // one goroutine uses it at a time
	if s.writer, err = connect(ctx, uri(s.path, settings)); err != nil {
		return err
	}
	if err := s.writer.migrate(ctx); err != nil {
		return err
	}
	if s.readers, err = sql.Open("sqlite3", uri(s.path, "_query_only=on&_synchronous=FULL&_busy_timeout=5000&_stmt_cache_size=32")); err != nil {
		return err
	}
	s.readers.SetMaxOpenConns(2 * runtime.GOMAXPROCS(0))
	s.readers.SetMaxIdleConns(2 * runtime.GOMAXPROCS(0))
	s.discard = s.discard && options.DiscardUnused
	return nil
}

// locate returns the one name of the file, so that two names for it share a lock.
func locate(path string) (string, error) {
	if path == "" || path == ":memory:" || strings.Contains(path, "://") {
		return "", errors.New("expected the path of a SQLite file")
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	switch info, err := os.Stat(absolute); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is a directory or a device, and not a file")
	case hardLinked(info):
		return "", errors.New("it has a hard link, and each name would get its own lock and log; remove the other name, or use a copy")
	default:
		return filepath.EvalSymlinks(absolute)
	}
	directory, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the directory %s does not exist", filepath.Dir(path))
	} else if err != nil {
		return "", err
	}
	// A link may lead to a file that is yet to be made. Stat has refused one that loops.
	if target, err := os.Readlink(absolute); err == nil && filepath.IsAbs(target) {
		return locate(target)
	} else if err == nil {
		return locate(filepath.Join(directory, target))
	}
	return filepath.Join(directory, filepath.Base(absolute)), nil
}

func uri(path, settings string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}).String()
}

// Close closes the database, and lets another process have it.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	if s.readers != nil {
		errs = append(errs, s.readers.Close())
	}
	if s.writer != nil {
		errs = append(errs, s.writer.close())
	}
	if s.discard {
		errs = append(errs, os.Remove(s.path))
	}
	if s.lock != nil {
		errs = append(errs, s.lock.release())
	}
	s.writer, s.lock, s.discard = nil, nil, false
	return errors.Join(errs...)
}

// transact runs write in a transaction, and makes it durable.
func (s *Store) transact(write func(*writer) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.writer == nil {
		return errors.New("the database is closed")
	}
	s.discard = false
	return s.writer.transact(write)
}
