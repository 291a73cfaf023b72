package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func runPasses() {
	first, left := base("passes"), length("passes")
	var counts []int
	for count := range declaredConstant("MostInLockstep") {
		counts = append(counts, count+1)
	}
	countDown(left, 1, func() {
		head := lockstep{first: first}
		oneOf(wordAt(head.field(0, "Lockstep")), counts, func(passes int) {
			oneOfTheWidths(wordAt(head.field(0, "Width")), set.passVectors/passes, func(width int) {
				code.Commentf("%d in lockstep, of width %d.", passes, width*set.lanes)
				l := lockstep{first, passes, width}
				l.end(l.stepAndSum())
			})
			increase(first, passes*declaredSize("Pass"))
			if passes > 1 {
				increase(left, 1-passes)
			}
		})
	})
}

// lockstep emits the code for some passes of so many vectors each. Its groups hold one pass after the other.
type lockstep struct {
	first         Register
	passes, width int
}

func (l lockstep) field(pass int, name string) Mem {
	_, offset := declaredField("Pass", name)
	return Mem{Base: l.first, Disp: pass*declaredSize("Pass") + offset}
}

// vectors addresses what a field of each pass points at.
func (l lockstep) vectors(name string) (g group) {
	for pass := range l.passes {
		g = append(g, vectors(wordAt(l.field(pass, name)), l.width)...)
	}
	return g
}

func (l lockstep) stepAndSum() group {
	sums, v := l.vectors("Start").copied(), l.vectors("V").copied()
	var panels, u, x []Register
	for pass := range l.passes {
		row := word("pattern")
		set.multiplyWord(row, wordAt(l.field(pass, "InputStride")))
		u, x = append(u, wordAt(l.field(pass, "U"))), append(x, wordAt(l.field(pass, "X")))
		advance(u[pass], row)
		advance(x[pass], row)
	}
	for pass := range l.passes {
		panels = append(panels, wordAt(l.field(pass, "Weights")))
	}
	left := wordAt(l.field(0, "Depth"))
	for _, rows := range []int{4, 1} {
		countDown(left, rows, func() {
			for k := range rows {
				for pass, panel := range panels {
					uk := set.loadFactor(Mem{Base: u[pass], Disp: k * floatBytes})
					xk := factorFor(l.width == 1, Mem{Base: x[pass], Disp: k * floatBytes})
					for j := range l.width {
						at, n := vector(panel, k*l.width+j), pass*l.width+j
						var weights Register
						if j == l.width-1 {
							weights = set.plusMultiple(at, uk, v.register(n))
						} else {
							weights = copyOf(at)
							set.addMultiple(weights, uk, v.register(n))
						}
						set.move(at, weights)
						set.addMultiple(sums.register(n), xk, weights)
					}
				}
			}
			advanceVectors(rows*l.width, panels...)
			for _, pointer := range slices.Concat(u, x) {
				increase(pointer, rows*floatBytes)
			}
		})
	}
	return sums
}

// end emits every ending. Those that give deltas share the code that takes the biases' steps.
func (l lockstep) end(sums group) {
	done := newLabel("ended")
	give := func(values group) {
		l.vectors("Out").assign(values)
		set.jump(done)
	}
	var likeliestFirst []int
	endings := map[int]func(){}
	add := func(ending int, emit func()) { likeliestFirst, endings[ending] = append(likeliestFirst, ending), emit }
	for i, a := range activations {
		add(declaredConstant("ActivateEnding")+i, func() { give(a.value(sums)) })
		add(declaredConstant("HiddenDeltaEnding")+i, func() { sums.assign(a.delta(sums, l.vectors("Activations").copied())) })
		if i == 0 {
			add(declaredConstant("SquaredDeltaEnding"), func() {
				l.vectors("Sums").assign(sums)
				sums.assign(l.squaredDeltas(sigmoid(sums)))
			})
		}
	}
	add(declaredConstant("SumEnding"), func() { give(sums) })
	oneOf(wordAt(l.field(0, "Ending")), likeliestFirst, func(ending int) { endings[ending]() })

	l.vectors("Out").assign(sums)
	for pass, deltas := range slices.Collect(slices.Chunk(sums, l.width)) {
		pointer := func(name string) Register { return wordAt(l.field(pass, name)) }
		takeBiasSteps(vectors(pointer("Biases"), l.width), vectors(pointer("Steps"), l.width), deltas, broadcast(Mem{Base: pointer("Rate")}))
	}
	code.Label(done)
}

func (l lockstep) squaredDeltas(outputs group) group {
	var classes, units group
	for pass := range l.passes {
		class := broadcast(element(wordAt(l.field(pass, "Classes")), word("pattern")))
		class = class.with(subtractIntegers, broadcast(l.field(pass, "FirstUnit")))
		for j := range l.width {
			classes, units = append(classes, class...), append(units, laneNumbers(j))
		}
	}
	return targets(classes, units).minus(outputs).times(slope(outputs))
}
