package main

import (
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// group is several vectors that take each step of a calculation together, so
// that the processor works on the others while one waits for its last result.
// Beside a larger group, a group of one stands for the same vector throughout.
type group []Op

// groupSizes are tried in turn on a long slice. Four vectors' sigmoids just fit 16 registers.
var groupSizes = []int{4, 1}

func (g group) at(i int) Op {
	if g == nil {
		return nil
	}
	return g[i%len(g)]
}

func (g group) register(i int) Register { return inRegister(g.at(i)) }

// generate makes a group of the size of the largest among some others.
func generate(vector func(i int) Op, like ...group) (g group) {
	for _, other := range like {
		for len(g) < len(other) {
			g = append(g, vector(len(g)))
		}
	}
	return g
}

// vectors addresses n vectors from a pointer on.
func vectors(pointer Register, n int) group {
	return generate(func(i int) Op { return vector(pointer, i) }, make(group, n))
}

func broadcast(from Mem) group { return group{set.broadcast(from)} }

// copied returns the vectors in new registers, as many as the largest of the groups has.
func (g group) copied(like ...group) group {
	return generate(func(i int) Op { return copyOf(g.at(i)) }, append(like, g)...)
}

// assign stores vectors in memory, or in the registers that carry them around a loop.
func (g group) assign(from group) {
	for i, to := range g {
		set.move(to, from.register(i))
	}
}

func (g group) with(o operation, b group) group {
	return generate(func(i int) Op { return set.operate(o, g.register(i), b.at(i)) }, g, b)
}

func (g group) plus(b group) group  { return g.with(addFloats, b) }
func (g group) minus(b group) group { return g.with(subtractFloats, b) }
func (g group) times(b group) group { return g.with(multiplyFloats, b) }

// atLeast and atMost give the limit if either is NaN.
func (g group) atLeast(limit group) group { return g.with(largerFloat, limit) }
func (g group) atMost(limit group) group  { return g.with(smallerFloat, limit) }

func (g group) shifted(distance int) group {
	return generate(func(i int) Op { return set.shift(g.register(i), distance) }, g)
}

// plusProduct is fma(a, b, g), and minusProduct is fma(-a, b, g). Both overwrite g's registers.
func (g group) plusProduct(a, b group) group  { return g.accumulate(a, b, false) }
func (g group) minusProduct(a, b group) group { return g.accumulate(a, b, true) }

func (g group) accumulate(a, b group, negate bool) group {
	return generate(func(i int) Op {
		sum := g.register(i)
		set.addProduct(sum, a.register(i), b.at(i), negate)
		return sum
	}, g)
}

// timesPlus is fma(g, factor, addend), and timesTakenFrom is fma(-g, factor, addend). Both may overwrite g's registers.
func (g group) timesPlus(factor, addend group) group      { return g.multiplyAdd(factor, addend, false) }
func (g group) timesTakenFrom(factor, addend group) group { return g.multiplyAdd(factor, addend, true) }

func (g group) multiplyAdd(factor, addend group, negate bool) group {
	return generate(func(i int) Op { return set.multiplyAdd(g.register(i), factor.register(i), addend.at(i), negate) }, g)
}

// choose gives yes in the lanes where a comparison holds, and no in the others. One of the two may be nil, for +0.
func choose(a group, c comparison, b, yes, no group) group {
	return generate(func(i int) Op { return set.choose(a.register(i), c, b.at(i), yes.at(i), no.at(i)) }, a, b)
}

// inRegisters loads those of the vectors that are in memory.
func (g group) inRegisters() group { return generate(func(i int) Op { return g.register(i) }, g) }
