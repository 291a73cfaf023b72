package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Parameters, pointers and loops.

const floatBytes = 4

// parameter addresses a parameter, or a field of one, as in "step.Rate".
func parameter(path string) Mem {
	name, field, isField := strings.Cut(path, ".")
	component := code.Param(name)
	if isField {
		component = component.Field(field)
	}
	return must(component.Resolve()).Addr
}

func wordAt(at Mem) Register {
	r := code.GP64()
	set.loadWord(r, at)
	return r
}

func int32At(at Mem) Register {
	r := code.GP64()
	set.loadInt32(r, at)
	return r
}

// word loads a parameter that is an integer or a pointer.
func word(name string) Register    { return wordAt(parameter(name)) }
func base(slice string) Register   { return wordAt(must(code.Param(slice).Base().Resolve()).Addr) }
func length(slice string) Register { return wordAt(must(code.Param(slice).Len().Resolve()).Addr) }

func addressOf(at Mem) Register {
	r := code.GP64()
	set.setAddress(r, at)
	return r
}

func copyOfWord(r Register) Register { return addressOf(Mem{Base: r}) }

// element addresses a slice of 32-bit values.
func element(pointer, index Register) Mem { return Mem{Base: pointer, Index: index, Scale: floatBytes} }

// vector addresses the n-th vector after a pointer.
func vector(pointer Register, n int) Mem { return Mem{Base: pointer, Disp: n * set.lanes * floatBytes} }

func increase(r Register, by int) { set.setAddress(r, Mem{Base: r, Disp: by}) }

// advance moves a pointer on by a number of 32-bit values.
func advance(pointer, by Register) { set.setAddress(pointer, element(pointer, by)) }

func advanceVectors(n int, pointers ...Register) {
	for _, pointer := range pointers {
		set.setAddress(pointer, vector(pointer, n))
	}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// unless emits: if !(a condition b) { body }.
func unless(a Register, condition string, b int, body func()) {
	skip := newLabel("skip")
	set.jumpIf(a, condition, I32(b), skip)
	body()
	code.Label(skip)
}

// countDown emits: for ; left >= step; left -= step { body }.
func countDown(left Register, step int, body func()) {
	unless(left, "LT", step, func() {
		loop := newLabel("loop")
		code.Label(loop)
		body()
		increase(left, -step)
		set.jumpIf(left, "GE", I32(step), loop)
	})
}

// countUp emits: for i := 0; i < limit; i += step { body(i) }.
func countUp(limit Register, step int, body func(i Register)) {
	unless(limit, "LT", 1, func() {
		loop, i := newLabel("loop"), code.GP64()
		set.clearWord(i)
		code.Label(loop)
		body(i)
		increase(i, step)
		set.jumpIf(i, "LT", limit, loop)
	})
}

// times emits a loop that runs at least once, and uses up its counter.
func times(counter Register, body func()) {
	loop := newLabel("loop")
	code.Label(loop)
	body()
	set.repeat(counter, loop)
}

// eachBit emits a loop over the numbers of the bits that a mask has, from the lowest. It uses up the mask, and the body may change the number.
func eachBit(mask Register, body func(bit Register)) {
	unless(mask, "EQ", 0, func() {
		loop := newLabel("loop")
		code.Label(loop)
		body(set.lowestBit(mask))
		set.repeatForBits(mask, loop)
	})
}

// oneOf emits a body for each value that a word can have. The likeliest should come first.
func oneOf(r Register, values []int, body func(value int)) {
	done := newLabel("done")
	for _, value := range values[:len(values)-1] {
		unless(r, "NE", value, func() {
			body(value)
			set.jump(done)
		})
	}
	body(values[len(values)-1])
	code.Label(done)
}

// oneOfTheWidths emits a body for each width of up to so many vectors that a panel can have.
func oneOfTheWidths(width Register, most int, body func(vectors int)) {
	var widths []int
	for n := min(most, declaredConstant("PanelVectors")); n > 0; n-- {
		widths = append(widths, n*set.lanes)
	}
	oneOf(width, widths, func(width int) { body(width / set.lanes) })
}
