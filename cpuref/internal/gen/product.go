package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// tileHeights lists, by vectors in a row, the rows of the tiles to try in turn.
// Twelve sums hide the latency of two fma units, and leave four registers for operands.
var tileHeights = [panelVectors + 1][]int{1: {12, 8, 4, 2, 1}, 2: {6, 4, 2, 1}, 3: {4, 3, 2, 1}, 4: {3, 2, 1}}

func product() {
	routine("product",
		"c []float32, cStride int, start []float32, startStride int, a []float32, aRowStride, aDepthStride int, "+
			"b []float32, bStride, rows, depth, width int",
		`product sets c to start + a b. The width is 8, 16, 24 or 32, the depth is
at least 1, and start may be c.

	for i := range rows {
		for j := range width {
			sum := start[i*startStride+j]
			for k := range depth {
				sum = fma(a[i*aRowStride+k*aDepthStride], b[k*bStride+j], sum)
			}
			c[i*cStride+j] = sum
		}
	}`)
	t := tiler{
		c: base("c"), start: base("start"), a: base("a"),
		aRowStride: inBytes("aRowStride"), aDepthStride: inBytes("aDepthStride"), bStride: inBytes("bStride"),
	}
	rows := integer("rows")
	forEachWidth(integer("width"), func(vectors int) {
		for _, height := range tileHeights[vectors] {
			Commentf("Tiles of %d x %d.", height, vectors*lanes)
			countDown(rows, height, func() { t.tile(height, vectors) })
		}
	})
}

// tiler holds the registers that last from tile to tile.
type tiler struct{ c, start, a, aRowStride, aDepthStride, bStride Register }

// rowsPerPointer is how many rows of a one pointer reaches, by scaling the stride.
const rowsPerPointer = 3

// tile computes some rows of c, and moves the pointers past them.
func (t tiler) tile(height, vectors int) {
	sums := make([][]Register, height)
	var aPointers []Register
	startStride := integer("startStride")
	for i := range sums {
		for j := range vectors {
			sums[i] = append(sums[i], loaded(vector(t.start, j)))
		}
		LEAQ(element(t.start, startStride), t.start)
		if i%rowsPerPointer == 0 {
			aPointers = append(aPointers, copied(t.a))
		}
		ADDQ(t.aRowStride, t.a)
	}

	b, depth, loop := base("b"), integer("depth"), newLabel("deeper")
	Label(loop)
	addOuterProduct(sums,
		func(i int) Register {
			cell := Mem{Base: aPointers[i/rowsPerPointer]}
			if below := i % rowsPerPointer; below > 0 {
				cell = cell.Idx(t.aRowStride, uint8(below))
			}
			return broadcast(cell)
		},
		func(j int) Register { return loaded(vector(b, j)) })
	for _, pointer := range aPointers {
		ADDQ(t.aDepthStride, pointer)
	}
	ADDQ(t.bStride, b)
	DECQ(depth)
	JNZ(LabelRef(loop))

	cStride := integer("cStride")
	for _, row := range sums {
		for j, sum := range row {
			VMOVUPS(sum, vector(t.c, j))
		}
		LEAQ(element(t.c, cStride), t.c)
	}
}

// addOuterProduct loads each operand once. Only the tile's shorter side stays in registers.
func addOuterProduct(sums [][]Register, loadA, loadB func(int) Register) {
	height, vectors := len(sums), len(sums[0])
	a, b := make([]Register, height), make([]Register, vectors)
	for n := range height * vectors {
		i, j := n/vectors, n%vectors
		if height < vectors {
			i, j = n%height, n/height
		}
		if a[i] == nil {
			a[i] = loadA(i)
		}
		if b[j] == nil {
			b[j] = loadB(j)
		}
		VFMADD231PS(a[i], b[j], sums[i][j])
	}
}
