//go:build unix

package pgtemp

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrNotInstalled reports that PostgreSQL's server programs were not found.
var ErrNotInstalled = errors.New("PostgreSQL is not installed: put the directory of initdb on PATH")

// debianRoot holds a directory per major version, none of them on PATH.
const debianRoot = "/usr/lib/postgresql"

// locate returns the directory of initdb and postgres. It tries PATH, then
// pg_config, then the versions under root from the newest down.
func locate(root string) (string, error) {
	var dirs []string
	if initdb, err := exec.LookPath("initdb"); err == nil {
		if target, err := filepath.EvalSymlinks(initdb); err == nil {
			dirs = append(dirs, filepath.Dir(target))
		}
	}
	if out, err := exec.Command("pg_config", "--bindir").Output(); err == nil {
		dirs = append(dirs, strings.TrimSpace(string(out)))
	}
	versions, _ := filepath.Glob(filepath.Join(root, "*", "bin"))
	slices.SortFunc(versions, func(a, b string) int { return major(b) - major(a) })

	// An installation of the client alone has the directory but no server.
	for _, dir := range append(dirs, versions...) {
		if hasProgram(dir, "initdb") && hasProgram(dir, "postgres") {
			return dir, nil
		}
	}
	return "", ErrNotInstalled
}

// major returns the version in a path like 15/bin, or zero if it has none.
func major(bin string) int {
	version, _ := strconv.Atoi(filepath.Base(filepath.Dir(bin)))
	return version
}

func hasProgram(dir, name string) bool {
	_, err := exec.LookPath(filepath.Join(dir, name))
	return err == nil
}
