package wasi

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental/wazerotest"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestSignaturesAreThoseOfTheRuntimesOwnWASI(t *testing.T) {
	ctx := context.Background()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	reference, err := wasi_snapshot_preview1.NewBuilder(runtime).Compile(ctx)
	require.NoError(t, err)
	assert.Len(t, Functions, len(reference.ExportedFunctions()))
	for name, f := range reference.ExportedFunctions() {
		assert.Equal(t, Function{Params: f.ParamTypes(), Results: f.ResultTypes()}.Type(), Functions[name].Type(), name)
	}
}

func TestBadArgumentsGiveErrors(t *testing.T) {
	const size, wild = wazerotest.PageSize, 0xffff_fff0
	for _, c := range []struct {
		name string
		args []uint64
		want errno
	}{
		{"args_sizes_get", []uint64{0, wild}, errFault},
		{"clock_res_get", []uint64{9, 0}, errInvalid},
		{"clock_res_get", []uint64{0, wild}, errFault},
		{"clock_time_get", []uint64{9, 0, 0}, errInvalid},
		{"clock_time_get", []uint64{0, 0, wild}, errFault},
		{"fd_fdstat_get", []uint64{3, 0}, errBadFile},
		{"fd_fdstat_get", []uint64{1, wild}, errFault},
		{"fd_read", []uint64{3, 0, 0, 0}, errBadFile},
		{"fd_read", []uint64{0, 0, 0, wild}, errFault},
		{"fd_write", []uint64{3, 0, 0, 0}, errBadFile},
		{"fd_write", []uint64{1, 0, 1 << 29, 0}, errFault},
		{"poll_oneoff", []uint64{0, 0, 0, 0}, errInvalid},
		{"poll_oneoff", []uint64{0, 0, 1 << 28, 0}, errFault},
		{"random_get", []uint64{1, size}, errFault},
		{"path_open", make([]uint64, 9), errBadFile},
		{"sock_accept", make([]uint64, 3), errBadFile},
	} {
		system, stack := System{Charge: func(int64) {}}, slices.Clone(c.args)
		system.Call(Functions[c.name], wazerotest.NewFixedMemory(size), stack)
		assert.Equal(t, c.want, errno(stack[0]), "%s%v", c.name, c.args)
	}
}

func TestCallsAreChargedByLength(t *testing.T) {
	var fuel int64
	system := System{Charge: func(n int64) { fuel += n }}
	system.Call(Functions["random_get"], wazerotest.NewFixedMemory(wazerotest.PageSize), []uint64{0, 1000})
	assert.EqualValues(t, costCall+1000*costByte, fuel)
}
