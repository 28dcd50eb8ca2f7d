//go:build unix

package pgtemp

import (
	"errors"
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// unprivilegedUser returns the user to run PostgreSQL as, or nil if the current
// one will do: PostgreSQL refuses only root.
func unprivilegedUser() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"nobody", "postgres"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL refuses to run as root, and there is no user nobody or postgres to run it as")
}
