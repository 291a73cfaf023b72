package mlp

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
)

// Network lists the widths of a layered network: inputs, hidden layers, classes.
//
// Its weights are one slice. Each layer in turn has a matrix of outputs by
// inputs, row by row, and then its biases.
type Network []int

// NewNetwork puts hidden layers between the inputs and the classes.
func NewNetwork(inputs int, hidden []int, classes int) Network {
	return append(append(Network{inputs}, hidden...), classes)
}

// Layer locates one layer in a network's weights.
type Layer struct {
	In, Out int
	At      int // index of the layer's first weight
}

// Weight is the index of the weight from an input to a unit.
func (l Layer) Weight(unit, input int) int { return l.At + unit*l.In + input }

// Bias is the index of a unit's bias.
func (l Layer) Bias(unit int) int { return l.At + l.Out*l.In + unit }

// Size is the number of weights, biases included.
func (l Layer) Size() int { return (l.In + 1) * l.Out }

// Layers lists the layers from the inputs up.
func (n Network) Layers() []Layer {
	layers, at := make([]Layer, len(n)-1), 0
	for i := range layers {
		layers[i] = Layer{In: n[i], Out: n[i+1], At: at}
		at += layers[i].Size()
	}
	return layers
}

// Weights is the number of weights, biases included.
func (n Network) Weights() int {
	total := 0
	for _, l := range n.Layers() {
		total += l.Size()
	}
	return total
}

// String gives the widths as in "16-32-26".
func (n Network) String() string { return strings.ReplaceAll(api.HiddenName(n), "x", "-") }

// Bits returns a weight's bits. Devices disagree on a NaN's sign and payload, so all NaNs are one.
func Bits(weight float32) uint32 {
	if weight != weight {
		return 0x7fc00000
	}
	return math.Float32bits(weight)
}

// Digest is the SHA-256 of the weights as little-endian float32, in hexadecimal.
func Digest(weights []float32) string {
	encoded := make([]byte, 0, 4*len(weights))
	for _, w := range weights {
		encoded = binary.LittleEndian.AppendUint32(encoded, Bits(w))
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:])
}

// Finite reports whether no weight is infinite or NaN.
func Finite(weights []float32) bool {
	const exponent = 0x7f800000
	for _, w := range weights {
		if math.Float32bits(w)&exponent == exponent {
			return false
		}
	}
	return true
}
