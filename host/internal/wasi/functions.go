package wasi

import (
	"strings"

	"github.com/tetratelabs/wazero/api"
)

// Function is one function of WASI.
type Function struct {
	Params, Results []api.ValueType
	run             handler
}

type handler func(s *System, memory api.Memory, args []uint64) errno

// Type is its signature, such as "(i32, i64) -> i32".
func (f Function) Type() string {
	params := make([]string, len(f.Params))
	for i, t := range f.Params {
		params[i] = api.ValueTypeName(t)
	}
	if len(f.Results) == 0 {
		return "(" + strings.Join(params, ", ") + ") -> ()"
	}
	return "(" + strings.Join(params, ", ") + ") -> i32"
}

const (
	i32 = api.ValueTypeI32
	i64 = api.ValueTypeI64
)

func function(run handler, params ...api.ValueType) Function {
	return Function{Params: params, Results: []api.ValueType{i32}, run: run}
}

// Functions is all of WASI preview 1, by name.
var Functions = map[string]Function{
	"args_get":          function(always(success), i32, i32),
	"args_sizes_get":    function(emptySizes, i32, i32),
	"environ_get":       function(always(success), i32, i32),
	"environ_sizes_get": function(emptySizes, i32, i32),
	"clock_res_get":     function((*System).clockResolution, i32, i32),
	"clock_time_get":    function((*System).clockTime, i32, i64, i32),
	"poll_oneoff":       function((*System).poll, i32, i32, i32, i32),
	"random_get":        function((*System).randomBytes, i32, i32),
	"sched_yield":       function(always(success)),
	"proc_raise":        function(always(errNoSystem), i32),
	"proc_exit":         {Params: []api.ValueType{i32}, run: exit},

	"fd_fdstat_get": function((*System).stat, i32, i32),
	"fd_read":       function(read, i32, i32, i32, i32),
	"fd_write":      function((*System).write, i32, i32, i32, i32),

	"fd_advise":               function(noFile, i32, i64, i64, i32),
	"fd_allocate":             function(noFile, i32, i64, i64),
	"fd_close":                function(noFile, i32),
	"fd_datasync":             function(noFile, i32),
	"fd_fdstat_set_flags":     function(noFile, i32, i32),
	"fd_fdstat_set_rights":    function(noFile, i32, i64, i64),
	"fd_filestat_get":         function(noFile, i32, i32),
	"fd_filestat_set_size":    function(noFile, i32, i64),
	"fd_filestat_set_times":   function(noFile, i32, i64, i64, i32),
	"fd_pread":                function(noFile, i32, i32, i32, i64, i32),
	"fd_prestat_dir_name":     function(noFile, i32, i32, i32),
	"fd_prestat_get":          function(noFile, i32, i32),
	"fd_pwrite":               function(noFile, i32, i32, i32, i64, i32),
	"fd_readdir":              function(noFile, i32, i32, i32, i64, i32),
	"fd_renumber":             function(noFile, i32, i32),
	"fd_seek":                 function(noFile, i32, i64, i32, i32),
	"fd_sync":                 function(noFile, i32),
	"fd_tell":                 function(noFile, i32, i32),
	"path_create_directory":   function(noFile, i32, i32, i32),
	"path_filestat_get":       function(noFile, i32, i32, i32, i32, i32),
	"path_filestat_set_times": function(noFile, i32, i32, i32, i32, i64, i64, i32),
	"path_link":               function(noFile, i32, i32, i32, i32, i32, i32, i32),
	"path_open":               function(noFile, i32, i32, i32, i32, i32, i64, i64, i32, i32),
	"path_readlink":           function(noFile, i32, i32, i32, i32, i32, i32),
	"path_remove_directory":   function(noFile, i32, i32, i32),
	"path_rename":             function(noFile, i32, i32, i32, i32, i32, i32),
	"path_symlink":            function(noFile, i32, i32, i32, i32, i32),
	"path_unlink_file":        function(noFile, i32, i32, i32),
	"sock_accept":             function(noFile, i32, i32, i32),
	"sock_recv":               function(noFile, i32, i32, i32, i32, i32, i32),
	"sock_send":               function(noFile, i32, i32, i32, i32, i32),
	"sock_shutdown":           function(noFile, i32, i32),
}

var noFile = always(errBadFile)

func always(result errno) handler {
	return func(*System, api.Memory, []uint64) errno { return result }
}

func emptySizes(_ *System, memory api.Memory, args []uint64) errno {
	return faultUnless(memory.WriteUint32Le(uint32(args[0]), 0) && memory.WriteUint32Le(uint32(args[1]), 0))
}

func exit(_ *System, _ api.Memory, args []uint64) errno { panic(Exit(args[0])) }
