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

// integer loads a constant into every lane.
func integer(value uint32) group {
	if _, known := constants.offsets[value]; !known {
		constants.offsets[value] = constants.bytes
		appendConstants(value, value)
		appendConstants(value, value)
	}
	return broadcast(constants.start.Offset(constants.offsets[value]))
}

func number(value float32) group { return integer(math.Float32bits(value)) }
func zero() group                { return number(0) }
