//go:build unix

// Package pgtemp runs a private, throwaway PostgreSQL server for tests and
// benchmarks.
//
// The server listens on a free loopback port, admits only a random password,
// and runs as an unprivileged user when the caller is root. Its settings are
// PostgreSQL's defaults, so commits are durable, unless Options says otherwise.
package pgtemp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"sync"
)

const (
	host      = "127.0.0.1"
	superuser = "postgres"
)

// Options configures a server. The zero value is ready to use.
type Options struct {
	// Dir is where the server makes its own directory; empty means
	// os.TempDir. When the caller is root, other users must be able to enter
	// Dir and its parents, which rules out testing.T.TempDir as it comes.
	Dir string
	// Settings are server parameters, by their names in postgresql.conf.
	Settings map[string]string
}

// Server is a running PostgreSQL server.
type Server struct {
	url  string
	stop func() error
}

// Start creates a cluster and returns once its server accepts connections. The
// caller must Stop it: ctx bounds the start only. A failed Start leaves nothing
// behind, and returns ErrNotInstalled if there is no PostgreSQL to run.
func Start(ctx context.Context, opts Options) (_ *Server, err error) {
	c, err := newCluster(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(c.dir))
		}
	}()

	password := rand.Text()
	if err := c.initialize(ctx, password); err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	p, err := startPostmaster(ctx, c, port, opts.Settings)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, password),
		Host:     net.JoinHostPort(host, port),
		Path:     "postgres",
		RawQuery: "sslmode=disable",
	}
	return &Server{
		url:  address.String(),
		stop: sync.OnceValue(func() error { return errors.Join(p.stop(), os.RemoveAll(c.dir)) }),
	}, nil
}

// URL returns the superuser's connection string for an empty database.
func (s *Server) URL() string { return s.url }

// Stop disconnects every client, waits for the server to exit and deletes its
// files. Later calls return the first one's result.
func (s *Server) Stop() error { return s.stop() }

func freePort() (string, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return "", fmt.Errorf("find a free port: %w", err)
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
