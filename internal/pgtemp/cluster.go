//go:build unix

package pgtemp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// A cluster is a server's directory, with the programs and the user that work
// in it.
type cluster struct {
	bin   string
	dir   string
	owner *syscall.Credential // nil for the current user
}

func newCluster(parent string) (*cluster, error) {
	bin, err := locate(debianRoot)
	if err != nil {
		return nil, err
	}
	owner, err := unprivilegedUser()
	if err != nil {
		return nil, err
	}
	if parent == "" {
		parent = os.TempDir()
	}
	if parent, err = filepath.Abs(parent); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "pgtemp-")
	if err != nil {
		return nil, err
	}
	return &cluster{bin: bin, dir: dir, owner: owner}, nil
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

// initialize runs initdb. Its files are not synced, since a cluster never
// outlives a crash; that has no bearing on the server's commits.
func (c *cluster) initialize(ctx context.Context, password string) error {
	passwordFile := c.path("password")
	if err := os.WriteFile(passwordFile, []byte(password), 0o600); err != nil {
		return err
	}
	if c.owner != nil {
		for _, path := range []string{c.dir, passwordFile} {
			if err := os.Chown(path, int(c.owner.Uid), int(c.owner.Gid)); err != nil {
				return err
			}
		}
	}

	cmd := c.command(ctx, "initdb", "--pgdata", c.path("data"), "--no-sync",
		"--username", superuser, "--auth", "scram-sha-256", "--pwfile", passwordFile,
		"--encoding", "UTF8", "--locale", "C")
	out, err := cmd.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case c.owner != nil && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("PostgreSQL refuses to run as root, so user %d must be able to reach %s and %s: %w",
			c.owner.Uid, filepath.Dir(c.dir), c.bin, err)
	default:
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
}

// command prepares a program in a process group of its own, so that an
// interrupt from the terminal reaches only the caller, which can then close its
// connections before it stops the server. The end of ctx kills the group.
func (c *cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(c.bin, program), args...)
	cmd.Dir = c.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner, Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
