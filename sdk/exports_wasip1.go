//nolint:unused // the linter does not know that go:wasmexport is a use
package sdk

import "unsafe"

// Both are globals so that the collector keeps them while the host holds their addresses.
var request, reply []byte

//go:wasmexport braid_buffer
func exportBuffer(size uint32) unsafe.Pointer {
	if request == nil || int(size) > len(request) {
		request = make([]byte, max(size, 1))
	}
	return unsafe.Pointer(unsafe.SliceData(request))
}

//go:wasmexport braid_describe
func exportDescribe() uint64 {
	if served == nil {
		panic("sdk: no module is served: call sdk.Serve from init, since main never runs")
	}
	return locate(served.Describe())
}

//go:wasmexport braid_configure
func exportConfigure(handle, size uint32) uint64 {
	return locate(served.Configure(int(handle), request[:size]))
}

//go:wasmexport braid_call
func exportCall(handle, size uint32) uint64 {
	return locate(served.Call(int(handle), request[:size]))
}

func locate(answer []byte) uint64 {
	reply = answer
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(answer))))<<32 | uint64(len(answer))
}
