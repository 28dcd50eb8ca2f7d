//go:build wasip1

// Command goguest is a plugin with no SDK, which does what each request names.
package main

import (
	"crypto/rand"
	"os"
	"runtime"
	"strconv"
	"time"
	"unsafe"
)

var (
	request []byte
	answer  string
	hoard   [][]byte
)

func main() {}

func reply(text string) uint64 {
	answer = text
	return uint64(uintptr(unsafe.Pointer(unsafe.StringData(answer))))<<32 | uint64(len(answer))
}

//go:wasmexport braid_buffer
func buffer(size int32) unsafe.Pointer {
	request = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport braid_describe
func describe() uint64 {
	return reply(`{"abi":1,"name":"go","version":"1","provides":[{"kind":"condition","name":"check"}]}`)
}

//go:wasmexport braid_configure
func configure(_, _ int32) uint64 { return reply(`{}`) }

//go:wasmexport braid_call
func call(_, size int32) uint64 { return reply(do(string(request[:size]))) }

func do(what string) string {
	switch what {
	case "file":
		_, err := os.ReadFile("/go.mod")
		return err.Error()
	case "environment":
		return strconv.Itoa(len(os.Environ()) + len(os.Args))
	case "sleep":
		time.Sleep(48 * time.Hour)
		return time.Now().UTC().Format(time.DateOnly)
	case "random":
		return rand.Text()
	case "collect":
		runtime.GC()
	case "descend":
		return strconv.Itoa(descend(5000))
	case "recurse":
		descend(-1)
	case "panic":
		for range 1000 {
			println("chatter")
		}
		panic("the rule is broken")
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "exit":
		os.Exit(3)
	case "spin":
		for n := 0; ; n++ {
			answer = strconv.Itoa(n)
		}
	}
	return "done"
}

func descend(n int) int {
	if n == 0 {
		return 0
	}
	return 1 + descend(n-1)
}
