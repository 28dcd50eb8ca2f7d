package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// lock is a process's hold on a database: a locked file beside it that says who
// has it. The system lets go of it if the process dies.
type lock struct{ file *flock.Flock }

func acquire(ctx context.Context, path string, patience time.Duration) (*lock, error) {
	waiting, stop := context.WithTimeout(ctx, cmp.Or(patience, 5*time.Second))
	defer stop()
	for {
		file := flock.New(path)
		if _, err := file.TryLockContext(waiting, 5*time.Millisecond); err != nil {
			if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
				return nil, err
			}
			owner, _ := os.ReadFile(path) // it is only for the message
			return nil, fmt.Errorf("%s has it open; wait for that to end, stop it, or use another file",
				cmp.Or(strings.TrimSpace(string(owner)), "another process"))
		}
		// The last owner removes the file, so the one that was locked may be gone.
		locked, lockedErr := file.Stat()
		present, presentErr := os.Stat(path)
		if lockedErr == nil && presentErr == nil && os.SameFile(locked, present) {
			_ = os.WriteFile(path, fmt.Appendf(nil, "process %d (%s)\n", os.Getpid(), filepath.Base(os.Args[0])), 0o600) // likewise
			return &lock{file}, nil
		}
		if err := file.Unlock(); err != nil {
			return nil, err
		}
	}
}

func (l *lock) release() error {
	_ = os.Remove(l.file.Path()) // one that is left behind does no harm
	return l.file.Unlock()
}
