//go:build unix

package pgtemp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	startTimeout = time.Minute
	stopTimeout  = 30 * time.Second
	readyPoll    = 10 * time.Millisecond
)

// A postmaster is the server's first process, the parent of all its others.
type postmaster struct {
	cluster *cluster
	cmd     *exec.Cmd
	exited  chan struct{}
	exitErr error // set before exited is closed
}

func startPostmaster(ctx context.Context, c *cluster, port string, settings map[string]string) (*postmaster, error) {
	log, err := os.Create(c.path("log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	args := []string{"-D", c.path("data")}
	for name, value := range settings {
		args = append(args, "-c", name+"="+value)
	}
	// The last value wins, so no setting can move the server off loopback.
	args = append(args, "-h", host, "-p", port, "-c", "unix_socket_directories=")

	p := &postmaster{
		cluster: c,
		cmd:     c.command(context.WithoutCancel(ctx), "postgres", args...),
		exited:  make(chan struct{}),
	}
	p.cmd.Stdout, p.cmd.Stderr = log, log
	stopWithParent(p.cmd.SysProcAttr)

	started := make(chan error)
	go p.run(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start postgres: %w", err)
	}
	if err := p.awaitReady(ctx); err != nil {
		// Why the start failed says more than how the process ended.
		_ = p.stop()
		return nil, err
	}
	return p, nil
}

// run holds one thread for the life of the process, because stopWithParent
// takes the thread that started it for its parent.
func (p *postmaster) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)

	err := p.cmd.Start()
	started <- err
	if err == nil {
		p.exitErr = p.cmd.Wait()
	}
}

func (p *postmaster) awaitReady(ctx context.Context) error {
	timeout := time.After(startTimeout)
	for !p.ready() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-p.exited:
			return fmt.Errorf("postgres exited as it started:\n%s", p.log())
		case <-timeout:
			return fmt.Errorf("postgres was not ready within %s:\n%s", startTimeout, p.log())
		case <-time.After(readyPoll):
		}
	}
	return nil
}

// ready reads the status line of postmaster.pid, as pg_ctl does. An open port
// would not do: the server listens before it admits anyone.
func (p *postmaster) ready() bool {
	const statusLine = 7
	content, _ := os.ReadFile(p.cluster.path("data/postmaster.pid"))
	lines := strings.Split(string(content), "\n")
	return len(lines) > statusLine && strings.TrimSpace(lines[statusLine]) == "ready"
}

// stop asks for an immediate shutdown, which skips the last checkpoint of files
// that are about to be deleted, and still waits for every child.
func (p *postmaster) stop() error {
	if err := p.cmd.Process.Signal(syscall.SIGQUIT); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("stop postgres: %w", err)
	}
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		if err := p.cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
			return fmt.Errorf("kill postgres: %w", err)
		}
		<-p.exited
	}
	if p.exitErr != nil {
		return fmt.Errorf("postgres: %w\n%s", p.exitErr, p.log())
	}
	return nil
}

func (p *postmaster) log() string {
	content, err := os.ReadFile(p.cluster.path("log"))
	if err != nil {
		return err.Error()
	}
	return string(content)
}
