package mlp

import "math/bits"

// Purpose keeps the streams of one trial apart.
type Purpose uint64

// The values are part of the arithmetic: add to them, never renumber.
const (
	ForSplit Purpose = iota + 1
	ForWeights
	ForOrder
	ForRelevance
	ForSample
)

// Stream is a random sequence that is read by index, so it has no state to save or share.
type Stream uint64

// NewStream returns the stream that a trial uses for one purpose.
func NewStream(seed uint64, trial int, purpose Purpose) Stream {
	return Stream(Stream(Stream(Stream(0).At(seed)).At(uint64(trial))).At(uint64(purpose)))
}

// At returns 64 random bits: SplitMix64's output number index, seeded with the stream.
func (s Stream) At(index uint64) uint64 {
	z := uint64(s) + (index+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a random number from 0 to n-1.
func (s Stream) Below(index uint64, n int) int {
	high, _ := bits.Mul64(s.At(index), uint64(n))
	return int(high)
}

// Signed returns a random number between -1 and 1, which float32 holds exactly.
func (s Stream) Signed(index uint64) float32 {
	odd := int32(s.At(index)>>40)<<1 + 1 - 1<<24
	return float32(odd) * 0x1p-24
}

const orderRounds = 4

// Order is one epoch's permutation of the training rows. Any element can be
// computed without the others, which lets a GPU shuffle in parallel:
// kernels/opencl/epoch.cl mirrors it.
//
// It is a Feistel network on a square of at least n cells, applied again
// until it lands below n.
type Order struct {
	n, side uint32
	keys    [orderRounds]uint32
}

// OrderSide is the side of the square that orders n rows. Tiny squares would mix poorly.
func OrderSide(n int) int {
	side := 16
	for side*side < n {
		side++
	}
	return side
}

// NewOrder returns the order of n rows in an epoch, counted from 1.
func NewOrder(stream Stream, epoch, n int) Order {
	o := Order{n: uint32(n), side: uint32(OrderSide(n))}
	for round := range o.keys {
		o.keys[round] = uint32(stream.At(uint64(epoch*orderRounds + round)))
	}
	return o
}

// At returns the position of the pattern that is presented i-th.
func (o *Order) At(i int) int {
	cell := uint32(i)
	for {
		left, right := cell/o.side, cell%o.side
		for _, key := range &o.keys {
			left, right = right, addModulo(left, o.shift(right, key), o.side)
		}
		if cell = left*o.side + right; cell < o.n {
			return int(cell)
		}
	}
}

// shift is how far a round moves one half of a cell, given the other half.
func (o *Order) shift(half, key uint32) uint32 {
	hash := (half + key) * 0x9e3779b1
	hash = (hash ^ hash>>15) * 0x85ebca6b
	return uint32(uint64(hash) * uint64(o.side) >> 32)
}

// addModulo adds two numbers that are below the modulus. It has no branch, which would often be mispredicted.
func addModulo(a, b, modulus uint32) uint32 {
	over := a + b - modulus
	return over + modulus&uint32(int32(over)>>31)
}

// fill sets all n positions as At would, but faster. It hashes each half once, and never divides.
// A half grows to under three times the side, so the table repeats itself that far and no round takes a remainder.
func (o *Order) fill(positions []int32) {
	type entry struct {
		shifts [orderRounds]uint32
		// half is the entry's index modulo the side.
		half, timesSide uint32
	}
	n, side := o.n, o.side
	table := make([]entry, 3*side)
	for half := range side {
		e := entry{half: half, timesSide: half * side}
		for round, key := range &o.keys {
			e.shifts[round] = o.shift(half, key)
		}
		table[half], table[side+half], table[2*side+half] = e, e, e
	}
	for row := uint32(0); row*side < n; row++ {
		cells := positions[row*side : min(n, (row+1)*side)]
		for column := range cells {
			for left, right := row, uint32(column); ; {
				left += table[right].shifts[0]
				right += table[left].shifts[1]
				left += table[right].shifts[2]
				right += table[left].shifts[3]
				if cell := table[left].timesSide + table[right].half; cell < n {
					cells[column] = int32(cell)
					break
				}
				left, right = table[left].half, table[right].half
			}
		}
	}
}
