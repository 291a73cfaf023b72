// Package mlp is the vocabulary that the trainers and the host share:
// networks, data, runs, their state and counts, and the seeded streams.
// docs/arithmetic.md defines the numbers.
package mlp

// ArithmeticVersion changes whenever the same run would give other bits.
const ArithmeticVersion = 1

// Block is the most patterns whose gradient is summed in one chain.
const Block = 256
