package sqlite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var impatient = Options{Patience: 20 * time.Millisecond}

func TestASecondOpenerIsToldWhoHasTheFile(t *testing.T) {
	path := newPath(t)
	owner := open(t, path, Options{DiscardUnused: true})
	for range 2 { // giving up must not take the owner's lock away
		assert.Contains(t, refusal(t, path, impatient), fmt.Sprintf("process %d (%s) has it open", os.Getpid(), filepath.Base(os.Args[0])))
	}
	commitOne(t, owner)
}

func TestASecondOpenerWaitsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := newPath(t)
		owner := open(t, path, Options{})
		opened := make(chan error, 1)
		go func() {
			s, err := Open(t.Context(), path, Options{})
			if err == nil {
				err = s.Close()
			}
			opened <- err
		}()
		synctest.Wait()
		assert.Empty(t, opened)
		require.NoError(t, owner.Close())
		assert.NoError(t, <-opened)
	})
}

func TestWaitingEndsWithItsContext(t *testing.T) {
	path := newPath(t)
	open(t, path, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	_, err := Open(ctx, path, Options{Patience: time.Hour})
	assert.ErrorContains(t, err, context.Canceled.Error())
}

func TestEveryNameOfAFileSharesItsLock(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("data", 0o700))
	require.NoError(t, os.Symlink("data", "linked"))
	require.NoError(t, os.Symlink("data/braid.db", "link.db"))
	names := []string{"link.db", "data/braid.db", "linked/braid.db", "data/../data/braid.db"}
	for _, first := range names {
		// The file is not there until its first name is opened.
		owner := open(t, first, Options{DiscardUnused: true})
		for _, second := range names {
			assert.Contains(t, refusal(t, second, impatient), "has it open", "%s, then %s", first, second)
		}
		require.NoError(t, owner.Close())
		require.Empty(t, files(t, "data"))
	}
}

func TestALockFileThatWasLeftBehindBarsNobody(t *testing.T) {
	path := newPath(t)
	holding("process 1 (braid)\n")(t, path+".lock")
	require.NoError(t, open(t, path, Options{}).Close())
	assert.NoFileExists(t, path+".lock")
}

func TestOneOwnerAtATime(t *testing.T) {
	path := newPath(t) + ".lock"
	var owners atomic.Int32
	var contenders sync.WaitGroup
	for range 8 {
		contenders.Go(func() {
			for range 50 {
				held, err := acquire(t.Context(), path, time.Minute)
				if !assert.NoError(t, err) {
					return
				}
				assert.EqualValues(t, 1, owners.Add(1))
				assert.FileExists(t, path)
				owners.Add(-1)
				assert.NoError(t, held.release())
			}
		})
	}
	contenders.Wait()
}

func TestAFileWithAHardLinkIsRefused(t *testing.T) {
	path := newPath(t)
	owner := open(t, path, Options{})
	commitOne(t, owner)
	require.NoError(t, os.Link(path, path+".2"))
	assert.Contains(t, refusal(t, path+".2", impatient), "hard link")
	require.NoError(t, owner.Close())
	assert.Contains(t, refusal(t, path, impatient), "hard link")
	require.NoError(t, os.Remove(path+".2"))
	open(t, path, Options{})
}
