package modelfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// These are the limits of training too.
const (
	mostWeights      = 100_000_000
	mostHiddenLayers = 100
)

// valueBytes has the types that are read. F64 is what NumPy makes unless told otherwise.
var valueBytes = map[string]int64{"F32": 4, "F64": 8}

// Layers is one network's tensors.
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
	networks, err := h.readNetworks(r, 1)
	if err != nil {
		return Layers{}, err
	}
	return networks[0], nil
}

// tensorPrefix is empty for a file's only network, so that any such file can give initial weights.
func tensorPrefix(member, members int) string {
	if members == 1 {
		return ""
	}
	return fmt.Sprintf("members.%d.", member)
}

func tensorNames(prefix string, layer int) (weight, bias string) {
	return fmt.Sprintf("%slayers.%d.weight", prefix, layer), fmt.Sprintf("%slayers.%d.bias", prefix, layer)
}

func misshapen(format string, args ...any) error {
	return fault(fmt.Sprintf(format, args...), "give F32 tensors layers.K.weight (outputs by inputs) and layers.K.bias, K from 0, and no others")
}

// network returns the widths of the network of so many tensors with a prefix, and their names in the order of its weights.
func (h *header) network(prefix string, tensors int) (net mlp.Network, names []string, err error) {
	weights := 0.0 // no claim can overflow a float64
	for k := 0; k == 0 || len(names) < tensors; k++ {
		weightName, biasName := tensorNames(prefix, k)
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
			return nil, nil, fault(fmt.Sprintf("%s passes the limit of %d weights in %d hidden layers", weightName, mostWeights, mostHiddenLayers), "give a smaller network")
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

// networks returns the widths of so many networks, and the names of each one's tensors.
func (h *header) networks(count int) (all []Layers, names [][]string, err error) {
	tensors, found := map[string]int{"": len(h.tensors)}, 0
	for name := range h.tensors {
		if prefix, _, _ := strings.Cut(name, "layers."); prefix != "" {
			tensors[prefix]++
		}
	}
	for i := range count {
		prefix := tensorPrefix(i, count)
		net, own, err := h.network(prefix, tensors[prefix])
		if err != nil {
			return nil, nil, err
		}
		all, names, found = append(all, Layers{Network: net}), append(names, own), found+len(own)
	}
	if found != len(h.tensors) || count == 0 {
		return nil, nil, damaged("it has %d tensors, and its %d members have %d", len(h.tensors), count, found)
	}
	return all, names, nil
}

func (h *header) readNetworks(r io.Reader, count int) ([]Layers, error) {
	all, names, err := h.networks(count)
	if err != nil {
		return nil, err
	}
	size, err := h.dataBytes(slices.Concat(names...))
	if err != nil {
		return nil, err
	}
	data, err := readUpTo(r, size+1)
	switch {
	case err != nil:
		return nil, err
	case int64(len(data)) < size:
		return nil, damaged("it ends after %d of its weights' %d bytes", len(data), size)
	case int64(len(data)) > size:
		return nil, damaged("it goes on after its last tensor")
	}
	for i := range all {
		weights := make([]float32, 0, all[i].Network.Weights())
		for _, name := range names[i] {
			t, first := h.tensors[name], len(weights)
			for value := range slices.Chunk(data[t.Offsets[0]:t.Offsets[1]], int(valueBytes[t.Type])) {
				weights = append(weights, decodeValue(value))
			}
			if !mlp.Finite(weights[first:]) {
				return nil, damaged("%s holds a value that is not a finite float32", name)
			}
		}
		all[i].Weights = weights
	}
	return all, nil
}

func decodeValue(value []byte) float32 {
	if len(value) == 8 {
		return float32(math.Float64frombits(binary.LittleEndian.Uint64(value)))
	}
	return math.Float32frombits(binary.LittleEndian.Uint32(value))
}

// describe adds the tensors of a network whose weights lie as in memory, after so many others.
func (h *header) describe(net mlp.Network, prefix string, before int) {
	offset := func(weight int) int64 { return 4 * int64(before+weight) }
	for k, l := range net.Layers() {
		weight, bias := tensorNames(prefix, k)
		h.tensors[weight] = tensor{"F32", []int{l.Out, l.In}, [2]int64{offset(l.At), offset(l.Bias(0))}}
		h.tensors[bias] = tensor{"F32", []int{l.Out}, [2]int64{offset(l.Bias(0)), offset(l.Bias(l.Out))}}
	}
}
