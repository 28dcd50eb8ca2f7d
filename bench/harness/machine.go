package harness

import "runtime"

const unknown = "unknown"

// Machine describes where a run took place.
type Machine struct {
	CPU         string `json:"cpu"`
	Cores       int    `json:"cores"`
	MemoryBytes uint64 `json:"memory_bytes"`
	Platform    string `json:"platform"`
	Go          string `json:"go"`
	MaxProcs    int    `json:"gomaxprocs"`
	Dir         string `json:"dir"`
	Filesystem  string `json:"filesystem"`
}

func describeMachine(dir string) Machine {
	kind, err := filesystem(dir)
	if err != nil {
		kind = unknown
	}
	return Machine{
		CPU:         cpuModel(),
		Cores:       runtime.NumCPU(),
		MemoryBytes: memoryBytes(),
		Platform:    runtime.GOOS + "/" + runtime.GOARCH,
		Go:          runtime.Version(),
		MaxProcs:    runtime.GOMAXPROCS(0),
		Dir:         dir,
		Filesystem:  kind,
	}
}
