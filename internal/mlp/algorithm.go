package mlp

import (
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
)

// Algorithm is one way to train a network.
type Algorithm struct {
	Name string
	// Rule is its update rule. Momentum turns plain descent into another rule.
	Rule Rule
	// CPUOnly says that it has no OpenCL kernels.
	CPUOnly bool
}

// Algorithms lists every algorithm.
var Algorithms = []Algorithm{
	{Name: api.Backprop, Rule: DescentRule},
	{Name: api.Adam, Rule: AdamRule},
	{Name: api.AdamW, Rule: AdamWRule},
	{Name: api.Quickprop, Rule: QuickpropRule},
	{Name: api.Rprop, Rule: RpropRule},
	{Name: api.Cascade, Rule: DescentRule, CPUOnly: true},
	{Name: api.Growing, Rule: DescentRule, CPUOnly: true},
}

// AlgorithmNames lists the names of all the algorithms.
func AlgorithmNames() (names []string) {
	for _, a := range Algorithms {
		names = append(names, a.Name)
	}
	return names
}

// algorithm returns the setting's row of the table, or the zero Algorithm if it has none.
func (s Setting) algorithm() Algorithm {
	if i := slices.IndexFunc(Algorithms, func(a Algorithm) bool { return a.Name == s.Algorithm }); i >= 0 {
		return Algorithms[i]
	}
	return Algorithm{}
}

// CheckAlgorithm fails if the setting names an algorithm, a schedule or a tie-break that this
// release does not know. A trainer calls it before it trains a run.
func (s Setting) CheckAlgorithm() error {
	switch {
	case s.algorithm().Name == "":
		return fmt.Errorf("this release of gradsweep has no algorithm %q: use the release that stored the run, or a later one", s.Algorithm)
	case s.Schedule != "" && s.Schedule != api.Cosine && s.Schedule != api.Linear:
		return fmt.Errorf("this release of gradsweep has no schedule %q: use the release that stored the run, or a later one", s.Schedule)
	case s.TieBreak != "" && s.TieBreak != api.ByLoss:
		return fmt.Errorf("this release of gradsweep has no tie-break %q: use the release that stored the run, or a later one", s.TieBreak)
	}
	return nil
}

// CPUOnly reports whether the algorithm has no OpenCL trainer.
func (s Setting) CPUOnly() bool { return s.algorithm().CPUOnly }
