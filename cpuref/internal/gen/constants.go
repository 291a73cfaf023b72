package main

import (
	"math"

	"github.com/mmcloughlin/avo/attr"
	. "github.com/mmcloughlin/avo/operand"
)

// constants is a file's one table. It starts with the numbers of a panel's
// lanes, and the bits of four lanes. Each other constant follows four times, which is a vector for NEON.
var constants struct {
	start   Mem
	bytes   int
	offsets map[uint32]int
	// held are those that stay in registers, and room is how many more may.
	held map[uint32]group
	room int
}

func beginConstants() {
	constants.start, constants.bytes, constants.offsets = code.StaticGlobal("constants"), 0, map[uint32]int{}
	code.DataAttributes(attr.RODATA | attr.NOPTR)
	for lane := uint32(0); int(lane) < declaredConstant("PanelVectors")*set.lanes; lane += 2 {
		appendConstants(lane, lane+1)
	}
	appendConstants(1, 2)
	appendConstants(4, 8)
}

func appendConstants(first, second uint32) {
	code.AppendDatum(U64(uint64(second)<<32 | uint64(first)))
	constants.bytes += 2 * floatBytes
}

// laneNumbers addresses the numbers of the lanes in a panel's n-th vector.
func laneNumbers(n int) Mem { return constants.start.Offset(n * set.lanes * floatBytes) }

// laneBits addresses 1, 2, 4 and 8.
func laneBits() Mem { return laneNumbers(declaredConstant("PanelVectors")) }

// integer loads a constant into every lane, unless it is held.
func integer(value uint32) group {
	if held := constants.held[value]; held != nil {
		return held
	}
	if _, known := constants.offsets[value]; !known {
		constants.offsets[value] = constants.bytes
		appendConstants(value, value)
		appendConstants(value, value)
	}
	loaded := broadcast(constants.start.Offset(constants.offsets[value]))
	if constants.room > 0 {
		constants.held[value], constants.room = loaded, constants.room-1
	}
	return loaded
}

// holdingConstants keeps in registers the first constants that some code loads, for it and for the code that follows it.
// first must have no branches. Neither of the two may overwrite a constant.
func holdingConstants(first, rest func()) {
	constants.held, constants.room = map[uint32]group{}, set.heldConstants
	first()
	constants.room = 0
	rest()
	constants.held = nil
}

func number(value float32) group { return integer(math.Float32bits(value)) }
func zero() group                { return number(0) }
