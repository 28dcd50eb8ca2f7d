//go:build unix && !linux

package pgtemp

import "syscall"

// stopWithParent has no portable equivalent outside Linux, so there a server
// outlives a caller that dies without calling Stop.
func stopWithParent(*syscall.SysProcAttr) {}
