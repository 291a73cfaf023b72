package main

import (
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// target emits one instruction set's code for the few operations that the routines are made of.
// An Op is a vector, in a register or in memory. A Register that is returned is new, unless that says otherwise.
type target interface {
	// enter and leave begin a routine, and return from it.
	enter()
	leave()
	// finish may rewrite a file after its registers are allocated.
	finish(file *ir.File)

	loadWord(to Register, from Mem)
	loadInt32(to Register, from Mem)
	loadUint32(to Register, from Mem)
	storeInt32(to Mem, from Register)
	// setAddress also serves to copy and to add words.
	setAddress(to Register, of Mem)
	clearWord(r Register)
	multiplyWord(r, by Register)
	jump(label string)
	// jumpIf compares a with a register or a constant. The condition is LT, GE, EQ or NE.
	jumpIf(a Register, condition string, b Op, label string)
	// repeat lowers the counter by one, and jumps unless that leaves zero.
	repeat(counter Register, label string)
	// lowestBit returns the number of the lowest bit that is set.
	lowestBit(of Register) Register
	// repeatForBits clears the lowest bit that is set, and jumps unless that leaves zero.
	repeatForBits(mask Register, label string)
	// shiftInNonzeros moves a mask to the left, and fills it with a bit for each lane: 1 unless that is zero.
	shiftInNonzeros(mask, zeros Register, values Mem)
	prefetch(at Mem)

	newVector() Register
	move(to, from Op)
	// broadcast loads one value into every lane.
	broadcast(from Mem) Register
	// firstLanes returns a function that loads fewer values than a vector holds, and zeros after them.
	firstLanes(count Register) func(from Mem) Register
	// loadQuads reads four values, or a vector, from each of lanes/4 places. Vector n of the result has the n-th four of each.
	loadQuads(from []Mem, values int) group

	operate(o operation, a Register, b Op) Register
	// shift moves each lane's bits to the left, or to the right if the distance is negative.
	shift(v Register, distance int) Register
	// choose gives yes in the lanes where a comparison holds, and no in the others. One of the two may be nil, for +0.
	choose(a Register, c comparison, b, yes, no Op) Register
	// zeroBelow gives +0 where a magnitude is under a limit, which is a power of two, and x in the other lanes.
	zeroBelow(x, magnitude, limit Register) Register
	// addProduct adds a*b to sum, or takes it away, with one rounding.
	addProduct(sum, a Register, b Op, negate bool)
	// multiplyAdd is addProduct that leaves the addend alone, and may overwrite and return x instead.
	multiplyAdd(x, factor Register, addend Op, negate bool) Register
	// loadFactor loads one value, whose only use is to multiply vectors in the two methods below.
	loadFactor(from Mem) Register
	// addMultiple adds factor*v to sum. The factor is loaded, or else is the value's place in memory and v is loaded.
	addMultiple(sum Register, factor, v Op)
	// plusMultiple returns addend + factor*v, and may overwrite the factor.
	plusMultiple(addend Mem, factor, v Register) Register
}

// operation works on two vectors, a and b, lane by lane.
type operation int

const (
	addFloats operation = iota
	subtractFloats
	multiplyFloats
	largerFloat  // a > b ? a : b
	smallerFloat // a < b ? a : b
	addIntegers
	subtractIntegers
	andBits
	xorBits
	// These two work on each four lanes: a0 b0 a1 b1, and a2 b2 a3 b3.
	interleaveLow
	interleaveHigh
)

// comparison is false for NaN.
type comparison int

const (
	equal comparison = iota
	less
	greater
	sameInteger // not for a choice whose yes is nil
)

// factorFor prepares a value for addMultiple. One that has few uses stays in memory if it can, which saves an instruction.
func factorFor(fewUses bool, from Mem) Op {
	if fewUses && set.factorsInMemory {
		return from
	}
	return set.loadFactor(from)
}

// inRegister loads a vector, unless it is in a register already.
func inRegister(v Op) Register {
	if r, ok := v.(Register); ok {
		return r
	}
	return copyOf(v)
}

func copyOf(v Op) Register {
	r := set.newVector()
	set.move(r, v)
	return r
}
