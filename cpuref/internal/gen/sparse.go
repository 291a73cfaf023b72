package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sparseProduct takes a row at a time, since no two rows leave out the same terms.
func sparseProduct() {
	c, start, a, b, masks := word("c"), word("start"), word("a"), word("b"), base("masks")
	aDepthStride, bStride, bHalf := word("aDepthStride"), word("bStride"), word("bHalf")
	halves := func(first, half Register) group {
		width := declaredConstant("PanelVectors")
		return slices.Concat(vectors(first, width), vectors(addressOf(element(first, half)), width))
	}
	countDown(length("masks"), 1, func() {
		sums, mask := halves(start, word("startHalf")).copied(), code.GP64()
		set.loadUint32(mask, Mem{Base: masks})
		eachBit(mask, func(k Register) {
			aOffset := copyOfWord(k)
			set.multiplyWord(aOffset, aDepthStride)
			factor := set.loadFactor(element(a, aOffset))
			set.multiplyWord(k, bStride)
			for j, cell := range halves(addressOf(element(b, k)), bHalf) {
				set.addMultiple(sums.register(j), factor, cell)
			}
		})
		halves(c, word("cHalf")).assign(sums)
		advance(c, word("cStride"))
		advance(start, word("startStride"))
		advance(a, word("aRowStride"))
		increase(masks, floatBytes)
	})
}

func nonzerosInRows() {
	masks, values, stride, zeros := base("masks"), base("values"), word("stride"), zero().register(0)
	countUp(length("masks"), 1, func(i Register) {
		mask := code.GP64()
		set.clearWord(mask)
		for n := declaredConstant("MaskBits")/set.lanes - 1; n >= 0; n-- {
			set.shiftInNonzeros(mask, zeros, vector(values, n))
		}
		set.storeInt32(element(masks, i), mask)
		advance(values, stride)
	})
}

func nonzerosInColumns() {
	zeros := zero()
	alongColumns([]string{"masks"}, func(s []group, _ group, down func(func(group))) {
		masks, bit := zero(), integer(1)
		down(func(cells group) {
			masks.assign(masks.with(addIntegers, choose(zeros, equal, cells, nil, bit)))
			bit.assign(bit.with(addIntegers, bit))
		})
		s[0].assign(masks)
	})
}
