package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/reg"
)

// cursor walks some slices in step, for the length of the first.
type cursor struct {
	pointers []Register
	left     Register
}

func newCursor(names ...string) cursor {
	var c cursor
	for _, name := range names {
		c.pointers = append(c.pointers, base(name))
	}
	c.left = length(names[0])
	return c
}

// groups addresses so many vectors of each slice, after skipping some.
func (c cursor) groups(skip, size int) (in []group) {
	for _, pointer := range c.pointers {
		in = append(in, vectors(pointer, skip+size)[skip:])
	}
	return in
}

// each emits a loop over as many groups of a size as are left.
func (c cursor) each(size int, body func(slices []group)) {
	countDown(c.left, size*set.lanes, func() {
		body(c.groups(0, size))
		advanceVectors(size, c.pointers...)
	})
}

// eachInStages is each for a body in two stages, of which the first leaves its results in memory.
// The first stage runs a group ahead, mixed in with the second, so that each uses the ports that the other leaves free.
func (c cursor) eachInStages(size int, first, second func(slices []group)) {
	unless(c.left, "LT", size*set.lanes, func() {
		holdingConstants(func() { first(c.groups(0, size)) }, func() {
			increase(c.left, -size*set.lanes)
			c.each(size, func(in []group) {
				interleaved(func() { second(in) }, func() { first(c.groups(size, size)) })
			})
		})
		second(c.groups(0, size))
		advanceVectors(size, c.pointers...)
	})
}

// interleaved emits two independent stretches of code with no branches, each spread evenly through the other.
func interleaved(a, b func()) {
	functions := must(code.Result()).Functions()
	nodes := &functions[len(functions)-1].Nodes
	start := len(*nodes)
	a()
	middle := len(*nodes)
	b()
	as, bs := slices.Clone((*nodes)[start:middle]), slices.Clone((*nodes)[middle:])
	*nodes = (*nodes)[:start]
	for i, node := range as {
		*nodes = append(append(*nodes, node), bs[i*len(bs)/len(as):(i+1)*len(bs)/len(as)]...)
	}
}

// alongSlices emits a loop over some slices in step for each size of group, from the largest.
func alongSlices(sizes []int, names []string, body func(slices []group)) {
	c := newCursor(names...)
	for _, size := range sizes {
		c.each(size, body)
	}
}
