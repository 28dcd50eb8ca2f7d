package harness

import "golang.org/x/sys/unix"

func filesystem(dir string) (string, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return "", err
	}
	return unix.ByteSliceToString(stat.Fstypename[:]), nil
}

func cpuModel() string {
	model, err := unix.Sysctl("machdep.cpu.brand_string")
	if err != nil {
		return unknown
	}
	return model
}

func memoryBytes() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return size
}
