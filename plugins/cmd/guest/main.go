// Command guest is the Wasm module of the built-in plugins.
package main

import (
	"github.com/braid-engine/braid/plugins/builtin"
	"github.com/braid-engine/braid/sdk"
)

func init() { sdk.Serve(builtin.Module) }

func main() {}
