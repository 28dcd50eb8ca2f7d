package pgtemp

import "syscall"

// stopWithParent has the kernel shut the server down if the caller dies without
// calling Stop, as a test does when it panics or times out.
func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGQUIT }
