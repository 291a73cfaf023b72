package main

import (
	"slices"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The fields of cpuref's stage, a word each. The compiler holds that type against the signature made from them.
var (
	stagePointers = []string{"m", "u", "v", "x", "start", "out", "activations", "biases", "steps"}
	stageIntegers = []string{"depth", "width", "firstUnit", "ending"}
	stageFields   = slices.Concat(stagePointers, stageIntegers)
)

const wordBytes = 8

// stageCode emits the code for the stage at a pointer.
type stageCode struct{ at Register }

func (s stageCode) field(name string) Mem {
	return Mem{Base: s.at, Disp: wordBytes * slices.Index(stageFields, name)}
}

func (s stageCode) load(name string) Register {
	r := GP64()
	MOVQ(s.field(name), r)
	return r
}

func runStages() {
	stageType := "struct{" + strings.Join(stagePointers, ", ") + " *float32; " + strings.Join(stageIntegers, ", ") + " int}"
	routine("runStages", "stages []"+stageType+", class int32, rate float32",
		`runStages does each stage in turn. A stage adds the outer product of u and v to
the panel m, multiplies x by it, and ends the sums. The stores cost nothing, since
the sums wait on each other. A width is 8, 16, 24 or 32.

	for j := range width {
		sum := start[j]
		for k := range depth {
			m[k*width+j] = fma(u[k], v[j], m[k*width+j])
			sum = fma(x[k], m[k*width+j], sum)
		}
		out[j] = the ending of sum, for unit firstUnit+j and activations[j]
		if the ending gives a delta {
			biases[j], steps[j] = fma(rate, out[j], biases[j]), rate*out[j]
		}
	}`)
	s := stageCode{base("stages")}
	countDown(length("stages"), 1, func() {
		oneOf(s.field("width"), []int{32, 8, 16, 24}, func(width int) {
			sums := s.stepAndSum(width / lanes)
			endings := s.endings()
			oneOf(s.field("ending"), []int{0, 1, 2, 3, 4, 5, 6, 7}, func(ending int) { endings[ending](sums) })
		})
		ADDQ(U32(wordBytes*len(stageFields)), s.at)
	})
	finish()
}

// oneOf emits a body for each value that a word can have, likeliest first.
func oneOf(word Mem, values []int, body func(value int)) {
	done := newLabel("done")
	for _, value := range values[:len(values)-1] {
		other := newLabel("other")
		CMPQ(word, U8(value))
		JNE(LabelRef(other))
		body(value)
		JMP(LabelRef(done))
		Label(other)
	}
	body(values[len(values)-1])
	Label(done)
}

func (s stageCode) vectors(name string, n int) (g group) {
	pointer := s.load(name)
	for j := range n {
		g = append(g, loaded(vector(pointer, j)))
	}
	return g
}

func (s stageCode) store(name string, g group) {
	pointer := s.load(name)
	for j, v := range g {
		VMOVUPS(v, vector(pointer, j))
	}
}

func (s stageCode) stepAndSum(vectors int) (sums group) {
	sums, v := s.vectors("start", vectors), s.vectors("v", vectors)
	m, u, x := s.load("m"), s.load("u"), s.load("x")
	left := s.load("depth")
	for _, rows := range []int{4, 1} {
		countDown(left, rows, func() {
			for k := range rows {
				uk, xk := broadcast(Mem{Base: u, Disp: k * floatBytes}), broadcast(Mem{Base: x, Disp: k * floatBytes})
				for j, sum := range sums {
					weights := loaded(vector(m, k*vectors+j))
					VFMADD231PS(uk, v[j], weights)
					VMOVUPS(weights, vector(m, k*vectors+j))
					VFMADD231PS(xk, weights, sum)
				}
			}
			ADDQ(U32(rows*vectors*vectorBytes), m)
			ADDQ(U8(rows*floatBytes), u)
			ADDQ(U8(rows*floatBytes), x)
		})
	}
	return sums
}

// endings are in the order of cpuref's constants.
func (s stageCode) endings() []func(sums group) {
	activated := func(function func(group) group) func(group) {
		return func(sums group) { s.store("out", function(sums)) }
	}
	blamed := func(delta func(blame Op, activation Register)) func(group) {
		return func(blames group) {
			deltas := s.vectors("activations", len(blames))
			for j, blame := range blames {
				delta(blame, deltas[j])
			}
			s.endDeltas(deltas)
		}
	}
	return []func(group){
		activated(sigmoid), blamed(sigmoidDelta), s.endSquared,
		activated(tanh), blamed(tanhDelta), activated(rectifier), blamed(rectifierDelta),
		activated(func(sums group) group { return sums }),
	}
}

func (s stageCode) endSquared(sums group) {
	outputs := sigmoid(sums)
	// The lane whose number is left in class is the target.
	class := result(VPSUBD, broadcast(s.field("firstUnit")), broadcastParameter("class"))
	var deltas group
	for _, output := range outputs {
		delta := result(VANDPS, one(), result(VPCMPEQD, laneNumbers(), class))
		VSUBPS(output, delta, delta)
		VMULPS(slope(output), delta, delta)
		VPSUBD(integers("laneCount", lanes), class, class)
		deltas = append(deltas, delta)
	}
	s.endDeltas(deltas)
}

func (s stageCode) endDeltas(deltas group) {
	s.store("out", deltas)
	rate, biases, steps := broadcastParameter("rate"), s.load("biases"), s.load("steps")
	for j, delta := range deltas {
		VMOVUPS(result(VMULPS, rate, delta), vector(steps, j))
		VFMADD213PS(vector(biases, j), rate, delta)
		VMOVUPS(delta, vector(biases, j))
	}
}
