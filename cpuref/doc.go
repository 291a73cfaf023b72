// Package cpuref trains networks on the CPU.
//
// plain.go, arithmetic.go and rule.go are the definition of every result: they
// read like the textbook, and all other trainers must equal them bit for bit.
// The vector version does so with AVX2 and FMA where the processor has them. It
// is in the _amd64 files; go generate writes its assembly from internal/gen.
//
// Cascade-correlation and the growing training set run on the CPU alone. Each
// is written once, over the plain loops or the vector ones.
//
// Programs use this package through package host.
package cpuref
