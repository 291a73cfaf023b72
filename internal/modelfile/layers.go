package modelfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// These are the limits of training too.
const (
	mostWeights      = 100_000_000
	mostHiddenLayers = 100
)

// valueBytes has the types that are read. F64 is what NumPy makes unless told otherwise.
var valueBytes = map[string]int64{"F32": 4, "F64": 8}

// Layers is a file's tensors.
type Layers struct {
	Network mlp.Network
	Weights []float32 // in the network's order
}

// ReadLayers reads the tensors of a safetensors file, whatever its metadata.
func ReadLayers(r io.Reader) (Layers, error) {
	h, err := readHeader(r)
	if err != nil {
		return Layers{}, err
	}
	return h.readLayers(r)
}

func tensorNames(layer int) (weight, bias string) {
	return fmt.Sprintf("layers.%d.weight", layer), fmt.Sprintf("layers.%d.bias", layer)
}

func misshapen(format string, args ...any) error {
	return &Error{fmt.Sprintf(format, args...), "give F32 tensors layers.K.weight (outputs by inputs) and layers.K.bias, K from 0, and no others"}
}

// network returns the widths, and the tensors' names in the order of its weights.
func (h *header) network() (net mlp.Network, names []string, err error) {
	weights := 0.0 // no claim can overflow a float64
	for k := 0; k == 0 || len(names) < len(h.tensors); k++ {
		weightName, biasName := tensorNames(k)
		weight, bias := h.tensors[weightName].Shape, h.tensors[biasName].Shape
		switch {
		case weight == nil || bias == nil:
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(h.tensors)), func(name string) bool { return slices.Contains(names, name) })
			return nil, nil, misshapen("where %s and %s should be, it has %.60q", weightName, biasName, others[:min(len(others), 3)])
		case len(weight) != 2 || len(bias) != 1 || bias[0] != weight[0] || slices.Min(weight) < 1:
			return nil, nil, misshapen("%s and %s have the shapes %.40s and %.40s", weightName, biasName, fmt.Sprint(weight), fmt.Sprint(bias))
		case k == 0:
			net = mlp.Network{weight[1]}
		case weight[1] != net[k]:
			return nil, nil, misshapen("%s takes %d inputs, and the layer before gives %d", weightName, weight[1], net[k])
		}
		if weights += (float64(weight[1]) + 1) * float64(weight[0]); weights > mostWeights || k > mostHiddenLayers {
			return nil, nil, &Error{fmt.Sprintf("%s passes the limit of %d weights in %d hidden layers", weightName, mostWeights, mostHiddenLayers), "give a smaller network"}
		}
		net, names = append(net, weight[0]), append(names, weightName, biasName)
	}
	return net, names, nil
}

// dataBytes checks that the tensors, whose shapes are sound, lie end to end, and returns their size.
func (h *header) dataBytes(names []string) (end int64, err error) {
	byOffset := func(a, b string) int { return cmp.Compare(h.tensors[a].Offsets[0], h.tensors[b].Offsets[0]) }
	for _, name := range slices.SortedStableFunc(slices.Values(names), byOffset) {
		t := h.tensors[name]
		size, known := valueBytes[t.Type]
		if !known {
			return 0, misshapen("%s has the type %.20q", name, t.Type)
		}
		for _, extent := range t.Shape {
			size *= int64(extent)
		}
		if t.Offsets != [2]int64{end, end + size} {
			return 0, damaged("the offsets of %s are %v, where its shape needs %v", name, t.Offsets, [2]int64{end, end + size})
		}
		end += size
	}
	return end, nil
}

func (h *header) readLayers(r io.Reader) (Layers, error) {
	net, names, err := h.network()
	if err != nil {
		return Layers{}, err
	}
	size, err := h.dataBytes(names)
	if err != nil {
		return Layers{}, err
	}
	data, err := readUpTo(r, size+1)
	switch {
	case err != nil:
		return Layers{}, err
	case int64(len(data)) < size:
		return Layers{}, damaged("it ends after %d of its weights' %d bytes", len(data), size)
	case int64(len(data)) > size:
		return Layers{}, damaged("it goes on after its last tensor")
	}
	weights := make([]float32, 0, net.Weights())
	for _, name := range names {
		t, first := h.tensors[name], len(weights)
		for value := range slices.Chunk(data[t.Offsets[0]:t.Offsets[1]], int(valueBytes[t.Type])) {
			weights = append(weights, decodeValue(value))
		}
		if !mlp.Finite(weights[first:]) {
			return Layers{}, damaged("%s holds a value that is not a finite float32", name)
		}
	}
	return Layers{net, weights}, nil
}

func decodeValue(value []byte) float32 {
	if len(value) == 8 {
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(value)))
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(value))
}

// tensors describes the weights as they lie in memory.
func (l Layers) tensors() map[string]tensor {
	tensors := map[string]tensor{}
	for k, layer := range l.Network.Layers() {
		weight, bias := tensorNames(k)
		start, biases, end := 4*int64(layer.At), 4*int64(layer.Bias(0)), 4*int64(layer.At+layer.Size())
		tensors[weight] = tensor{"F32", []int{layer.Out, layer.In}, [2]int64{start, biases}}
		tensors[bias] = tensor{"F32", []int{layer.Out}, [2]int64{biases, end}}
	}
	return tensors
}
