// Package plugins holds the module of the built-in plugins.
//
// Their source is in the packages below this one, which only the Wasm build
// and tests import: a built-in runs in the sandbox, like any other plugin.
package plugins

import _ "embed" // for Wasm

//go:generate go run ./cmd/build builtin.wasm

// Wasm is the module named braid. It must not be modified.
//
//go:embed builtin.wasm
var Wasm []byte
