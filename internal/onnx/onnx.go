// Package onnx writes a model as an ONNX graph, from the raw columns to the prediction.
// docs/models.md describes its inputs and outputs.
package onnx

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/schema"
	"github.com/gradsweep/gradsweep/internal/table"
)

var (
	gap        = math.Float32frombits(0x7fc00000)
	acrossRow  = attribute("axis", 1)
	activation = map[string]string{api.Sigmoid: "Sigmoid", api.Tanh: "Tanh", api.ReLU: "Relu"}
)

// Write writes the graph. The same model gives the same bytes.
func Write(w io.Writer, m *modelfile.Model) error {
	g := &graph{taken: map[string]bool{}}
	cells, raw := g.readColumns(m.Schema)
	var inputs, shares []string
	for _, s := range m.Scalings {
		inputs = append(inputs, g.scale(cells, raw, s))
	}
	var sums string
	for _, member := range m.Members {
		sums = g.network(inputs[member.Scaling], member)
		shares = append(shares, g.apply("Mul", g.outputLayer(sums, member.Loss, m.Scalings[member.Scaling]), vector(g, member.Share)))
	}
	mixed, classes := g.apply("Sum", shares...), append([]string{}, m.Schema.ClassNames()...)
	if m.Schema.Regression() {
		value, kind := g.apply("Squeeze", mixed, vector[int64](g, 1)), floatType
		if least := m.Schema.LeastPrediction(); least >= -math.MaxFloat32 {
			value = g.apply("Max", value, vector(g, least))
		}
		if origin := m.Schema.OutputOrigin(); origin != 0 {
			value, kind = g.apply("Add", g.cast(value, doubleType), vector(g, origin)), doubleType
		}
		g.output("prediction", value, kind)
	} else {
		ranked := mixed
		if len(m.Members) == 1 { // its scores may round to a tie
			ranked = sums
		}
		class := g.applyWith("ArgMax", []string{ranked}, acrossRow, attribute("keepdims", 0))
		if numbers := wholeNumbers(classes); numbers != nil {
			g.output("prediction", g.apply("Gather", vector(g, numbers...), class), int64Type)
		} else {
			g.output("prediction", g.apply("Gather", vector(g, classes...), class), stringType)
		}
		g.output("scores", mixed, floatType, len(classes))
	}
	names, _ := json.Marshal(classes) // strings cannot fail
	_, err := w.Write(g.model("classes", string(names)))
	return err
}

// wholeNumbers returns the classes as integers, or nil unless each is a different one. A code such as 042 is none.
func wholeNumbers(classes []string) (numbers []int64) {
	for _, class := range classes {
		key := table.Point.SameKey(class)
		n, err := strconv.ParseInt(key, 10, 64)
		if err != nil || strconv.FormatInt(n, 10) != key || slices.Contains(numbers, n) {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// rawInput says where one of the schema's inputs is among a row's cells.
type rawInput struct {
	cell int64
	// category, unless it is -1, makes the input 1 if the cell has that value and otherwise 0.
	category float32
}

// readColumns declares the graph's inputs, and joins them in a matrix of
// cells: a number, a category's index, or NaN for what is missing or unknown.
func (g *graph) readColumns(s schema.Schema) (cells string, raw []rawInput) {
	names := make([]string, len(s.Columns))
	for i, c := range s.Columns { // before any inner value can take a name
		if c.IsInput() {
			names[i] = g.unique(cmp.Or(c.Name, fmt.Sprint("column", i+1)))
		}
	}
	var columns []string
	var dateParts map[string]string // of the latest date
	secondAxis := vector[int64](g, 1)
	for _, a := range s.Attributes() {
		c, name, cell := s.Columns[a.Column], names[a.Column], int64(len(columns))
		seen, _ := s.SeenIn(a.Column)
		var column string
		switch {
		case a.Part != "":
			if a.Part == c.Parts[0] {
				dateParts = g.dateParts(g.input(name, stringType), c)
			}
			column = dateParts[a.Part]
		case a.Nominal:
			column = g.category(g.input(name, stringType), c, seen)
		default:
			column = g.number(name, c, seen, s.MissingNumbers())
		}
		for category := range a.Width {
			if !a.Nominal {
				category = -1
			}
			raw = append(raw, rawInput{cell, float32(category)})
		}
		columns = append(columns, g.apply("Unsqueeze", column, secondAxis))
	}
	return g.applyWith("Concat", columns, acrossRow), raw
}

// number declares a numeric input: as text if training's cells had signs or a unit, and as float64 if it has an origin. marks are missing values.
func (g *graph) number(name string, c schema.Column, seen schema.Seen, marks []float64) string {
	var values string
	switch {
	case seen.Empty:
		return g.times(g.input(name, floatType), gap)
	case c.Unit != "":
		values = g.formattedNumber(g.remove(g.input(name, stringType), c.Unit, 1), seen)
	case seen.Signs != "":
		values = g.formattedNumber(g.input(name, stringType), seen)
	case c.Origin != 0:
		values = g.input(name, doubleType)
	default:
		values = g.input(name, floatType)
		for _, mark := range slices.Concat(marks, c.Sentinels) {
			values = g.apply("Where", g.apply("Equal", values, vector(g, float32(mark))), vector(g, gap), values)
		}
		return values
	}
	for _, mark := range marks {
		values = g.apply("Where", g.apply("Equal", values, vector(g, mark)), vector(g, float64(gap)), values)
	}
	for _, mark := range c.Sentinels {
		values = g.apply("Where", g.apply("Equal", g.cast(values, floatType), vector(g, float32(mark))), vector(g, float64(gap)), values)
	}
	return g.cast(g.apply("Sub", values, vector(g, c.Origin)), floatType)
}

// scale makes a network's inputs from the cells, as [mlp.Expand] and [mlp.Scaling.Apply] do from a row.
func (g *graph) scale(cells string, raw []rawInput, s mlp.Scaling) string {
	inputs := len(s.Offset)
	from, category, isNumber, fill := make([]int64, inputs), make([]float32, inputs), make([]bool, inputs), slices.Clone(s.Fill)
	for i := range inputs {
		source := mlp.Source{Input: i}
		if s.Sources != nil {
			source = s.Sources[i]
		}
		from[i], category[i], isNumber[i] = raw[source.Input].cell, raw[source.Input].category, raw[source.Input].category < 0
		if source.Gap { // a category that no cell equals, and that a gap fills
			category[i], isNumber[i], fill[i] = gap, false, 1
		}
	}
	cell := g.applyWith("Gather", []string{cells, vector(g, from...)}, acrossRow)
	matches := g.cast(g.apply("Equal", cell, vector(g, category...)), floatType)
	value := g.apply("Where", g.apply("IsNaN", cell), vector(g, fill...), g.apply("Where", vector(g, isNumber...), cell, matches))
	value = g.apply("Mul", g.apply("Sub", value, vector(g, s.Offset...)), vector(g, s.Factor...))
	if s.Low == nil {
		return value
	}
	return g.apply("Min", g.apply("Max", value, vector(g, s.Low...)), vector(g, s.High...))
}

// network gives a member's outputs before activation.
func (g *graph) network(values string, member modelfile.Member) string {
	for k, l := range member.Network.Layers() {
		if k > 0 {
			values = g.apply(activation[member.Activation], values)
		}
		weights, biases := g.constant(member.Weights[l.At:l.Bias(0)], l.Out, l.In), vector(g, member.Weights[l.Bias(0):l.Bias(l.Out)]...)
		values = g.applyWith("Gemm", []string{values, weights, biases}, attribute("transB", 1))
	}
	return values
}

func (g *graph) outputLayer(sums, loss string, s mlp.Scaling) string {
	switch loss {
	case api.CrossEntropy:
		return g.applyWith("Softmax", []string{sums}, acrossRow)
	case api.MSE:
		return g.apply("Add", g.apply("Mul", sums, vector(g, float32(s.TargetSpread))), vector(g, float32(s.TargetMean)))
	}
	return g.apply("Sigmoid", sums)
}
