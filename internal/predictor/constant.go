package predictor

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/cpuref"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/schema"
)

// Constant ignores the inputs, and predicts the classes' shares of a data set's rows, or its mean target.
type Constant struct {
	schema       schema.Schema
	logShares    []float64 // nil in a regression
	mean, spread float64   // of the targets
	prediction   Prediction
}

// NewConstant makes the constant guess for a data set. Goroutines may share it.
func NewConstant(set *dataset.Set) *Constant {
	c := &Constant{schema: set.Schema}
	if set.Regression() {
		c.mean, c.spread = mlp.MeanAndSpread(set.Data.Targets)
		c.prediction = Prediction{Outputs: []float32{float32(c.mean)}, Finite: true}
		return c
	}
	for _, rows := range set.ClassCounts {
		c.logShares = append(c.logShares, logarithm(float64(rows)/float64(len(set.Data.Labels))))
	}
	// The shares come back from their logarithms, so that the saved guess predicts the same bits.
	logits := c.logits()
	c.prediction = Prediction{Outputs: make([]float32, len(logits)), Class: slices.Index(logits, slices.Max(logits)), Finite: true}
	cpuref.Probabilities(c.prediction.Outputs, logits)
	return c
}

// Predict gives the same prediction for every row.
func (c *Constant) Predict(rows [][]float32) []Prediction {
	return slices.Repeat([]Prediction{c.prediction}, len(rows))
}

func (c *Constant) RowsAtOnce() int { return mostRowsAtOnce }

// LogShare is the natural logarithm of a class's share of the rows.
func (c *Constant) LogShare(class int) float64 { return c.logShares[class] }

func (c *Constant) logits() (logits []float32) {
	for _, logShare := range c.logShares {
		logits = append(logits, float32(logShare))
	}
	return logits
}

// Saved returns the guess as model format 2 stores it. That format holds only networks, so it is one layer whose weights are 0.
func (c *Constant) Saved() *modelfile.Model {
	outputs := c.schema.Outputs()
	member := modelfile.Member{Activation: api.ReLU, Loss: api.CrossEntropy, Share: 1}
	member.Network, member.Weights = mlp.Network{1, outputs}, make([]float32, 2*outputs)
	copy(member.Weights[outputs:], c.logits())
	if c.schema.Regression() {
		member.Loss = api.MSE
	}
	zero := []float32{0}
	scaling := mlp.Scaling{Offset: zero, Factor: zero, Fill: zero, Sources: []mlp.Source{{Gap: true}}, TargetMean: c.mean, TargetSpread: c.spread}
	return &modelfile.Model{Schema: c.schema, Members: []modelfile.Member{member}, Scalings: []mlp.Scaling{scaling}}
}

// logarithm sums the series of 2 atanh((m-1)/(m+1)). math.Log differs between processors in its last bit.
func logarithm(x float64) float64 {
	m, exponent := math.Frexp(x)
	s, sum := (m-1)/(m+1), 0.0
	for n := 33.0; n > 0; n -= 2 {
		sum = 1/n + float64(s*s*sum) // converted, so that it is never fused
	}
	return float64(2*s*sum) + float64(float64(exponent)*math.Ln2)
}
