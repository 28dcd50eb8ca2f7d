//go:build !unix

package cache

import "io/fs"

// Without Unix's owners and modes, a directory is as private as its parent.

func owned(fs.FileInfo) bool   { return true }
func private(fs.FileInfo) bool { return true }
