//go:build !unix

package sqlite

import "io/fs"

// hardLinked cannot tell: only Unix counts a file's names in its FileInfo.
func hardLinked(fs.FileInfo) bool { return false }
