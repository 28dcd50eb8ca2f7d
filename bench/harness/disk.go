package harness

import (
	"fmt"
	"os"
)

// DiskDir returns dir, or for "" a directory for temporary files, provided that
// it is on a disk. In memory a commit costs nothing, and nothing is durable.
func DiskDir(dir string) (string, error) {
	if dir == "" {
		if dir = os.TempDir(); checkDisk(dir) != nil {
			dir = "/var/tmp"
		}
	}
	return dir, checkDisk(dir)
}

func checkDisk(dir string) error {
	kind, err := filesystem(dir)
	if err != nil {
		return fmt.Errorf("data directory %s: %w", dir, err)
	}
	if kind == "tmpfs" || kind == "ramfs" {
		return fmt.Errorf("data directory %s is on %s, where no commit is durable: choose one on a disk", dir, kind)
	}
	return nil
}
