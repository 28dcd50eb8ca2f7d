package meter

// The price of instructions, in fuel. A plain one costs 1, and structure is
// free. Most plain ones compile to a fraction of a cycle, so the prices of the
// slow ones are several times their cycles.
const (
	costAccess = 3    // a load or a store, with its bounds check
	costBranch = 2    // a jump
	costCheck  = 6    // a test of the gauge
	costFloat  = 8    // arithmetic and conversion
	costVector = 8    // any SIMD instruction
	costCall   = 8    // and 1 for each value passed; also a br_table
	costDivide = 60   // also a square root
	costBulk   = 60   // before its length
	costHost   = 1000 // leaving native code

	// A bulk instruction also costs its length times a power of two.
	shiftPerByte  = 1
	shiftPerEntry = 4
)

// numericCost prices an instruction from opFirstNumeric to opLastNumeric.
func numericCost(op byte) uint16 {
	switch {
	case op >= 0x6d && op <= 0x70, op >= 0x7f && op <= 0x82: // integer division and remainder
		return costDivide
	case op == 0x91, op == 0x95, op == 0x9f, op == 0xa3: // sqrt and div, of f32 and f64
		return costDivide
	case op == 0xa7, op == 0xac, op == 0xad: // between i32 and i64
		return 1
	case op >= 0x8b && op <= 0xbb:
		return costFloat
	}
	return 1
}

func vectorCost(code uint32) uint16 {
	switch code {
	case 0xe3, 0xe7, 0xef, 0xf3: // sqrt and div, of f32x4 and f64x2
		return costDivide
	}
	return costVector
}

// frameSlots estimates the native frame of a function. It grows with the code
// as well as the locals, because the compiler spills intermediate values.
func frameSlots(locals uint32, cost uint64) int64 {
	const fixedSlots, costPerSlot = 8, 12
	return int64(min(fixedSlots+uint64(locals)+cost/costPerSlot, maxFrame))
}
