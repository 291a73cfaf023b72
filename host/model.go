package host

import (
	"bytes"
	"io"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/internal/destination"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/onnx"
)

// Model is a trained network, or a mix of them, with its data's encoding and scaling. Get one from
// [Fit], [Train] or [LoadModel]. It is never changed, so it can serve many calls at once.
type Model struct{ file *modelfile.Model }

var errEmptyModel = badInput("the model is empty: get one from Fit, Train or LoadModel")

func (m *Model) empty() bool { return m == nil || m.file == nil }

// LoadModel reads a file that [Model.Save] wrote.
func LoadModel(path string) (*Model, error) { return modelfile.ReadFile(path, ReadModel) }

// ReadModel reads what [Model.WriteTo] or [Model.Save] wrote.
func ReadModel(r io.Reader) (*Model, error) {
	file, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	return &Model{file}, nil
}

// Save writes the model as a safetensors file, which docs/models.md describes.
// It replaces only an empty file or another model. After a failure, whatever was at the path is still there.
func (m *Model) Save(path string) error {
	if m.empty() {
		return errEmptyModel
	}
	return destination.Model.Write(path, m.file.Write)
}

// SaveONNX writes the model as an ONNX graph, from the raw columns to the prediction, which docs/models.md describes.
// It replaces only an empty file or another such graph. After a failure, whatever was at the path is still there.
func (m *Model) SaveONNX(path string) error {
	if m.empty() {
		return errEmptyModel
	}
	return destination.ONNX.Write(path, func(w io.Writer) error { return onnx.Write(w, m.file) })
}

// WriteTo writes the bytes that [Model.Save] puts in a file.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	if m.empty() {
		return 0, errEmptyModel
	}
	var encoded bytes.Buffer
	if err := m.file.Write(&encoded); err != nil {
		return 0, err
	}
	return encoded.WriteTo(w)
}

// Layer is one layer of a network. Its units' sums are Weights times its inputs, plus Biases.
type Layer struct {
	// Weights has a row for each unit, and a column for each input.
	Weights *mat.Dense
	Biases  []float64
}

// Weights returns a copy of the model's layers, from the inputs on. The first takes inputs that are scaled as docs/models.md describes.
// It returns nil for a mix of several networks.
func (m *Model) Weights() (layers []Layer) {
	if m.empty() || len(m.file.Members) > 1 {
		return nil
	}
	for _, l := range m.file.Members[0].Network.Layers() {
		layer, stored := Layer{mat.NewDense(l.Out, l.In, nil), make([]float64, l.Out)}, m.file.Members[0].Weights
		for unit := range l.Out {
			for input := range l.In {
				layer.Weights.Set(unit, input, float64(stored[l.Weight(unit, input)]))
			}
			layer.Biases[unit] = float64(stored[l.Bias(unit)])
		}
		layers = append(layers, layer)
	}
	return layers
}

// Classes lists the class names, sorted, which is the order of the scores. A regression has none.
func (m *Model) Classes() []string {
	if m.empty() {
		return nil
	}
	return slices.Clone(m.file.Schema.ClassNames())
}
