// Package vector trains layered networks with the routines of any instruction
// set, and gives the bits of cpuref's plain trainer.
//
// A lane holds a unit, so each sum keeps the plain order. Layers are padded to
// whole vectors. The padding lanes compute values with no meaning, which do no
// harm because no sum includes them.
package vector
