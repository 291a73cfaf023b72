// Package cpuref trains networks on the CPU.
//
// plain.go, arithmetic.go, loss.go and rule.go are the definition of every result: they
// read like the textbook, and all other trainers must equal them bit for bit.
// internal/vector does so with AVX-512, AVX2 or NEON, through the routines of
// internal/simd, whose assembly go generate writes from internal/gen.
//
// Cascade-correlation and the growing training set run on the CPU alone. Each
// is written once, over the plain loops or the vector ones.
//
// Programs train through package host. [New], [NewPlain] and [Forward] serve only host
// and the packages behind it, since they take or return internal types.
// Any program may call [InstructionSet] and [Vectorised].
package cpuref
