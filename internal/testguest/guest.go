// Package testguest builds tiny Braid modules for tests, with no toolchain:
// ones that give fixed answers, and one for each way to misbehave.
package testguest

import (
	"bytes"
	"fmt"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/internal/testguest/wasm"
)

// Guest is a module in the direct convention that gives fixed answers.
type Guest struct {
	// The answers of the three operations.
	Describe, Configure, Call string
	// Code to run first in each function. It may return a result of its own,
	// and may use the function indices below and one i32 global.
	OnStart, OnInitialize, OnBuffer, OnDescribe, OnConfigure, OnCall wasm.Code
}

// The functions of every Guest.
const (
	FuncWrite   = iota // fd_write
	FuncExit           // proc_exit
	FuncRandom         // random_get
	FuncPoll           // poll_oneoff
	FuncRecurse        // calls itself without end
	FuncFanOut         // given n, calls itself twice with n - 1, down to 0
	FuncPrint          // prints LastWords
	funcStart
)

// LastWords is what FuncPrint prints.
const LastWords = "famous last words"

// The layout of a Guest's memory. Its answers follow LastWords, and requests
// are written after them.
const (
	// Scratch is the address of 256 zero bytes that are free for any use.
	Scratch = 0

	vectorAddress = 256
	wordsAddress  = vectorAddress + 8
	// CallAddress is where the answer to call lies.
	CallAddress = wordsAddress + int32(len(LastWords))

	// BufferBytes is the most that a request may hold.
	BufferBytes = 1 << 20
	pageBytes   = 64 << 10
)

// Fixed builds a module that gives the same three answers, whatever it is asked.
func Fixed(describe, configure, call string) []byte {
	return Guest{Describe: describe, Configure: configure, Call: call}.Bytes()
}

// Condition is version 1.0.0 of a module of that name. It provides the
// condition "check", which takes any config, reads nothing and is always live.
func Condition(module string) Guest {
	return Guest{
		Describe: fmt.Sprintf(`{"abi":%d,"name":%q,"version":"1.0.0","provides":[{"kind":"condition","name":"check"}]}`,
			abi.Version, module),
		Configure: `{}`,
		Call:      `{"live":true}`,
	}
}

// Answer is code that returns that range of memory as an operation's answer.
func Answer(address, size uint32) wasm.Code {
	return wasm.Do(wasm.Const64(int64(address)<<32|int64(size)), wasm.Return)
}

// BufferAddress is where the guest has its requests written.
func (g Guest) BufferAddress() int32 {
	return CallAddress + int32(len(g.Call)+len(g.Configure)+len(g.Describe))
}

// Bytes encodes the guest.
func (g Guest) Bytes() []byte { return g.Module().Bytes() }

// Module is the guest before it is encoded, for a test to change.
func (g Guest) Module() wasm.Module {
	data := make([]byte, wordsAddress)
	copy(data[vectorAddress:], []byte{wordsAddress & 0xff, wordsAddress >> 8, 0, 0, byte(len(LastWords))})
	data = append(data, LastWords...)
	place := func(answer string) wasm.Code {
		data = append(data, answer...)
		return Answer(uint32(len(data)-len(answer)), uint32(len(answer)))
	}
	call, configure, describe := place(g.Call), place(g.Configure), place(g.Describe)

	return wasm.Module{
		Imports: []wasm.Import{
			FuncWrite:  wasi("fd_write", signature(4, wasm.I32)),
			FuncExit:   wasi("proc_exit", signature(1)),
			FuncRandom: wasi("random_get", signature(2, wasm.I32)),
			FuncPoll:   wasi("poll_oneoff", signature(4, wasm.I32)),
		},
		Funcs: []wasm.Func{
			{Name: "recurse", Body: wasm.Call(FuncRecurse)},
			{Type: signature(1), Body: wasm.Do(wasm.Get(0), wasm.If(
				wasm.Get(0), wasm.Const(1), wasm.Sub, wasm.Call(FuncFanOut),
				wasm.Get(0), wasm.Const(1), wasm.Sub, wasm.Call(FuncFanOut),
			))},
			{Body: wasm.Do(wasm.Call(FuncWrite, 2, vectorAddress, 1, Scratch), wasm.Drop)},
			{Body: g.OnStart},
			{Name: abi.ExportInitialize, Body: g.OnInitialize},
			{Name: abi.ExportBuffer, Type: signature(1, wasm.I32), Body: wasm.Do(g.OnBuffer, wasm.Const(g.BufferAddress()))},
			{Name: abi.ExportDescribe, Type: signature(0, wasm.I64), Body: wasm.Do(g.OnDescribe, describe)},
			{Name: abi.ExportConfigure, Type: signature(2, wasm.I64), Body: wasm.Do(g.OnConfigure, configure)},
			{Name: abi.ExportCall, Type: signature(2, wasm.I64), Body: wasm.Do(g.OnCall, call)},
		},
		Tables:  []uint32{1},
		Pages:   uint32(len(data)+BufferBytes)/pageBytes + 1,
		Globals: 1,
		Start:   new(uint32(funcStart)),
		Data:    data,
	}
}

// signature is the type of a function of that many i32 parameters.
func signature(params int, results ...byte) wasm.Type {
	return wasm.Type{Params: bytes.Repeat([]byte{wasm.I32}, params), Results: results}
}

func wasi(name string, typ wasm.Type) wasm.Import {
	return wasm.Import{Module: "wasi_snapshot_preview1", Name: name, Type: typ}
}
