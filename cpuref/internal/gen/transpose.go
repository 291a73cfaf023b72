package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func transpose() {
	routine("transpose", "to []float32, toStride int, from []float32, fromStride, rows, columns int",
		`transpose turns rows into columns. Both come in multiples of 8.

	for i := range rows {
		for j := range columns {
			to[j*toStride+i] = from[i*fromStride+j]
		}
	}`)
	to, toStride, from, fromStride := base("to"), inBytes("toStride"), base("from"), inBytes("fromStride")
	columns := integer("columns")
	countUp(integer("rows"), lanes, func(i Register) {
		toRow := GP64()
		LEAQ(element(to, i), toRow)
		countUp(columns, lanes/2, func(j Register) {
			upper, lower := GP64(), GP64()
			LEAQ(element(from, j), upper)
			LEAQ(Mem{Base: upper, Index: fromStride, Scale: lanes / 2}, lower)
			// Loading rows n and n+4 into the halves of one register spares all shuffles across halves.
			var quads [4]Register
			for n := range quads {
				v := YMM()
				VMOVUPS(vector(upper, 0), v.AsX())
				VINSERTF128(U8(1), vector(lower, 0), v, v)
				quads[n] = v
				if n < len(quads)-1 {
					ADDQ(fromStride, upper)
					ADDQ(fromStride, lower)
				}
			}
			for _, column := range interleave(interleave(quads)) {
				VMOVUPS(column, vector(toRow, 0))
				ADDQ(toStride, toRow)
			}
		})
		LEAQ(Mem{Base: from, Index: fromStride, Scale: lanes}, from)
	})
	finish()
}

// interleave is a perfect shuffle within each half. Two of them transpose 4 x 4.
func interleave(in [4]Register) (out [4]Register) {
	for n := range 2 {
		out[2*n], out[2*n+1] = YMM(), YMM()
		VUNPCKLPS(in[n+2], in[n], out[2*n])
		VUNPCKHPS(in[n+2], in[n], out[2*n+1])
	}
	return out
}
