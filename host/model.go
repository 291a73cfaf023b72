package host

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/internal/atomicfile"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// Model is a trained network with its data's encoding and scaling. Get one from
// [Train] or [LoadModel]. It is never changed, so it can serve many calls at once.
type Model struct{ file *modelfile.Model }

var errEmptyModel = badInput("the model is empty: get one from Train or LoadModel")

func (m *Model) empty() bool { return m == nil || m.file == nil }

// LoadModel reads a file that [Model.Save] wrote.
func LoadModel(path string) (*Model, error) {
	file, err := readModelFile(path, modelfile.Read)
	if err != nil {
		return nil, err
	}
	return &Model{file}, nil
}

func readModelFile[T any](path string, read func(io.Reader) (T, error)) (content T, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return content, badInput("%s: there is no such file; name one that `gradsweep train --model` wrote", path)
	} else if err == nil && info.IsDir() {
		return content, badInput("%s: this is a folder; name a file that `gradsweep train --model` wrote", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return content, fmt.Errorf("cannot read the model: %w", err)
	}
	defer file.Close()
	content, err = read(file)
	if _, faulty := errors.AsType[*modelfile.Error](err); faulty {
		return content, badInput("%s: %w", path, err)
	}
	return content, err
}

// Save writes the model as a safetensors file, which docs/models.md describes.
// After a failure, whatever was at the path is still there.
func (m *Model) Save(path string) error {
	if m.empty() {
		return errEmptyModel
	}
	err := atomicfile.Write(path, m.file.Write)
	if _, faulty := errors.AsType[*modelfile.Error](err); faulty {
		return inputError{err}
	}
	return err
}

// Classes lists the class names, sorted, which is the order of the scores.
func (m *Model) Classes() []string {
	if m.empty() {
		return nil
	}
	return slices.Clone(m.file.Schema.ClassNames())
}

// classifier is one goroutine's use of a model.
type classifier struct {
	forward *cpuref.Forward
	// oneRow is a trial whose data is the row at hand, so that it is scaled by training's own code.
	oneRow mlp.Trial
	inputs []float32
}

func (m *Model) classifier() *classifier {
	f, inputs := m.file, m.file.Network[0]
	return &classifier{
		forward: cpuref.NewForward(f.Network, f.Activation, f.Loss, f.Weights),
		oneRow: mlp.Trial{
			Data: &mlp.Data{Inputs: inputs, Labels: []int32{0}}, Rows: []int32{0},
			Offset: f.Scaling.Offset, Factor: f.Scaling.Factor, Fill: f.Scaling.Fill,
		},
		inputs: make([]float32, inputs),
	}
}

// classify is [cpuref.Forward.Classify] for inputs that are not yet scaled.
func (c *classifier) classify(raw, scores []float32) (class int, finite bool) {
	c.oneRow.Data.Raw = raw
	c.oneRow.Pattern(0, c.inputs)
	return c.forward.Classify(c.inputs, scores)
}
