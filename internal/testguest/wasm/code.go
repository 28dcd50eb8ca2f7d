package wasm

import "slices"

// Code is a sequence of instructions.
type Code = []byte

// The instructions that need no argument. Those on numbers are for i32.
var (
	Unreachable = Code{0x00}
	Return      = Code{0x0f}
	Drop        = Code{0x1a}
	Load        = Code{0x28, 0, 0}
	Store       = Code{0x36, 0, 0}
	Store8      = Code{0x3a, 0, 0}
	MemoryGrow  = Code{0x40, 0}
	Eqz         = Code{0x45}
	Ne          = Code{0x47}
	Add         = Code{0x6a}
	Sub         = Code{0x6b}
	Div         = Code{0x6e}
	NullFunc    = Code{0xd0, Funcref}
	MemoryCopy  = Code{0xfc, 10, 0, 0}
	MemoryFill  = Code{0xfc, 11, 0}
	TableGrow   = Code{0xfc, 15, 0}
	TableFill   = Code{0xfc, 17, 0}

	end = Code{0x0b}
)

// Do joins instructions.
func Do(code ...Code) Code { return slices.Concat(code...) }

// Block is a block that takes no values and gives none.
func Block(code ...Code) Code { return Do(Code{0x02, 0x40}, Do(code...), end) }

// Loop is a loop that takes no values and gives none.
func Loop(code ...Code) Code { return Do(Code{0x03, 0x40}, Do(code...), end) }

// If runs code if the top of the stack is not 0.
func If(code ...Code) Code { return Do(Code{0x04, 0x40}, Do(code...), end) }

// Forever repeats code.
func Forever(code ...Code) Code { return Loop(Do(code...), Br(0)) }

// Br is br.
func Br(depth uint32) Code { return indexed(0x0c, depth) }

// BrIf is br_if.
func BrIf(depth uint32) Code { return indexed(0x0d, depth) }

// BrTable is br_table. The last depth is the default.
func BrTable(depths ...uint32) Code {
	code := indexed(0x0e, uint32(len(depths)-1))
	for _, depth := range depths {
		code = append(code, U32(depth)...)
	}
	return code
}

// Call calls a function with constant i32 arguments, after any that are on the stack.
func Call(function uint32, args ...int32) Code { return Do(Const(args...), indexed(0x10, function)) }

// Get is local.get.
func Get(local uint32) Code { return indexed(0x20, local) }

// Set is local.set.
func Set(local uint32) Code { return indexed(0x21, local) }

// GetGlobal is global.get.
func GetGlobal(global uint32) Code { return indexed(0x23, global) }

// SetGlobal is global.set.
func SetGlobal(global uint32) Code { return indexed(0x24, global) }

// RefFunc is ref.func.
func RefFunc(function uint32) Code { return indexed(0xd2, function) }

// Const pushes each value as an i32.
func Const(values ...int32) Code {
	var code Code
	for _, value := range values {
		code = appendSigned(append(code, 0x41), int64(value))
	}
	return code
}

// Const64 pushes an i64.
func Const64(value int64) Code { return appendSigned(Code{0x42}, value) }

func indexed(op byte, index uint32) Code { return append(Code{op}, U32(index)...) }

func appendSigned(code Code, value int64) Code {
	for ; value>>6 != 0 && value>>6 != -1; value >>= 7 {
		code = append(code, byte(value)|0x80)
	}
	return append(code, byte(value)&0x7f)
}
