package main

import (
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	// rowsPerPointer is how many rows of a one pointer reaches, by scaling the stride.
	rowsPerPointer = 3
	// tallestTile is bounded by the registers that are left for those pointers.
	tallestTile = 4 * rowsPerPointer
)

// product takes the tallest tiles that the registers hold, and then one for the rows that are left.
func product() {
	t := tiler{
		c: word("c"), start: word("start"), a: word("a"),
		aRowStride: word("aRowStride"), aDepthStride: word("aDepthStride"), bStride: word("bStride"),
	}
	rows := word("rows")
	oneOfTheWidths(word("width"), set.tileVectors, func(width int) {
		tallest := min(tallestTile, set.tileVectors/width)
		countDown(rows, tallest, func() { t.tile(tallest, width) })
		heights := make([]int, tallest)
		for i := range heights {
			heights[i] = i
		}
		oneOf(rows, heights, func(height int) {
			if height > 0 {
				t.tile(height, width)
			}
		})
	})
}

// tiler holds the registers that last from tile to tile.
type tiler struct{ c, start, a, aRowStride, aDepthStride, bStride Register }

// tile computes some rows of c, of so many vectors, and moves the pointers past them.
func (t tiler) tile(height, width int) {
	code.Commentf("A tile of %d x %d.", height, width*set.lanes)
	sums := make([]group, height)
	var aPointers []Register
	startStride := word("startStride")
	for i := range sums {
		sums[i] = vectors(t.start, width).copied()
		advance(t.start, startStride)
		if i%rowsPerPointer == 0 {
			aPointers = append(aPointers, copyOfWord(t.a))
		}
		advance(t.a, t.aRowStride)
	}

	b := word("b")
	times(word("depth"), func() {
		addOuterProduct(sums, vectors(b, width), func(i int) Mem {
			cell := Mem{Base: aPointers[i/rowsPerPointer]}
			if below := i % rowsPerPointer; below > 0 {
				cell = cell.Idx(t.aRowStride, uint8(below*floatBytes))
			}
			return cell
		})
		for _, pointer := range aPointers {
			advance(pointer, t.aDepthStride)
		}
		advance(b, t.bStride)
	})

	cStride := word("cStride")
	for _, row := range sums {
		vectors(t.c, width).assign(row)
		advance(t.c, cStride)
	}
}

// addOuterProduct loads each operand once. Only the tile's shorter side stays in registers.
func addOuterProduct(sums []group, bRow group, aCell func(i int) Mem) {
	height, width := len(sums), len(bRow)
	a, b := make([]Op, height), make([]Register, width)
	for n := range height * width {
		i, j := n/width, n%width
		if height < width {
			i, j = n%height, n/height
		}
		if a[i] == nil {
			a[i] = factorFor(width == 1, aCell(i))
		}
		if b[j] == nil {
			b[j] = bRow.register(j)
		}
		set.addMultiple(sums[i].register(j), a[i], b[j])
	}
}
