//go:build unix

package cache

import (
	"io/fs"
	"os"
	"syscall"
)

func owned(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

func private(info fs.FileInfo) bool { return info.Mode().Perm()&0o077 == 0 }
