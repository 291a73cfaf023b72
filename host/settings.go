package host

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// axis is one of a grid's lists.
type axis struct {
	flag      string
	ignoredBy []string
	values    int
	set       func(s *mlp.Setting, value int)
}

func axisOf[T any](flag string, values []T, field func(*mlp.Setting) *T, ignoredBy ...string) axis {
	return axis{flag, ignoredBy, len(values), func(s *mlp.Setting, i int) { *field(s) = values[i] }}
}

func (g Grid) axes() []axis {
	const adam, quickprop, rprop, cascade, growing = mlp.Adam, mlp.Quickprop, mlp.Rprop, mlp.Cascade, mlp.Growing
	type s = *mlp.Setting
	return []axis{
		axisOf("--hidden", g.Hidden, func(s s) *[]int { return &s.Hidden }, cascade),
		axisOf("--activation", g.Activations, func(s s) *string { return &s.Activation }, cascade),
		axisOf("--loss", g.Losses, func(s s) *string { return &s.Loss }, cascade),
		axisOf("--momentum", g.Momenta, func(s s) *float64 { return &s.Momentum }, adam, quickprop, rprop, cascade, growing),
		axisOf("--weight-decay", g.WeightDecays, func(s s) *float64 { return &s.WeightDecay }, cascade, growing),
		axisOf("--gradient", []string{g.Gradient}, func(s s) *string { return &s.Gradient }, cascade, growing),
		axisOf("--batch", g.Batches, func(s s) *int { return &s.Batch }, quickprop, rprop, cascade, growing),
		axisOf("--rates", g.Rates, func(s s) *float64 { return &s.Rate }, cascade),
	}
}

// base is an algorithm's setting before any axis is applied: what it has in place of those that it ignores.
func (g Grid) base(algorithm string) mlp.Setting {
	s := mlp.Setting{
		Algorithm: algorithm, Batch: FullBatch, Activation: mlp.Sigmoid, Loss: mlp.Squared, Gradient: mlp.Sum,
		ClassWeight: g.ClassWeight, Metric: g.Metric, Patience: g.Patience, InitRange: g.InitRange,
	}
	switch algorithm {
	case mlp.Cascade:
		s.Pool, s.MaxHidden = g.Pool, g.MaxHidden
	case mlp.Growing:
		s.Batch, s.StageEpochs, s.MaxPatterns, s.Passes = Online, g.StageEpochs, g.MaxPatterns, g.Passes
	}
	return s
}

// size is the most settings that the grid can give.
func (g Grid) size() float64 {
	size := float64(len(g.Algorithms))
	for _, a := range g.axes() {
		size *= float64(a.values)
	}
	return size
}

// settings lists the grid's settings for so many training rows, each once.
func (g Grid) settings(trainRows int) []mlp.Setting {
	var all []mlp.Setting
	seen := map[string]bool{}
	var vary func(s mlp.Setting, axes []axis)
	vary = func(s mlp.Setting, axes []axis) {
		switch {
		case len(axes) == 0:
			s = resolved(s, trainRows)
			if key := settingKey(s); !seen[key] {
				seen[key], all = true, append(all, s)
			}
		case slices.Contains(axes[0].ignoredBy, s.Algorithm):
			vary(s, axes[1:])
		default:
			for i := range axes[0].values {
				axes[0].set(&s, i)
				vary(s, axes[1:])
			}
		}
	}
	for _, algorithm := range g.Algorithms {
		vary(g.base(algorithm), g.axes())
	}
	return all
}

// resolved gives settings that train alike one spelling.
func resolved(s mlp.Setting, trainRows int) mlp.Setting {
	if s.Batch == FullBatch || s.Batch > trainRows {
		s.Batch = trainRows
	}
	s.Momentum, s.WeightDecay = math.Abs(s.Momentum), math.Abs(s.WeightDecay) // -0 is 0
	s.Hidden = append([]int{}, s.Hidden...)
	if len(s.Hidden) == 0 {
		s.Activation = mlp.Sigmoid
	}
	return s
}

func settingKey(s mlp.Setting) string { return fmt.Sprintf("%#v", s) }

// ignored returns a notice for each algorithm that passes over something that the grid asks for.
func (g Grid) ignored() (notices []string) {
	for _, algorithm := range algorithms {
		if !slices.Contains(g.Algorithms, algorithm) {
			continue
		}
		var flags []string
		for _, a := range g.axes() {
			asked := g.base(algorithm)
			a.set(&asked, 0)
			if slices.Contains(a.ignoredBy, algorithm) && (a.values > 1 || settingKey(asked) != settingKey(g.base(algorithm))) {
				flags = append(flags, a.flag)
			}
		}
		if algorithm == mlp.Growing && g.Epochs > 0 {
			flags = append(flags, "--epochs")
		}
		if len(flags) > 0 {
			notices = append(notices, fmt.Sprintf("%s ignores %s", algorithm, strings.Join(flags, ", ")))
		}
	}
	return notices
}

// epochs is how long a setting trains, unless it is extended.
func (g Grid) epochs(s mlp.Setting, trainRows int) int {
	switch {
	case s.Algorithm == mlp.Growing:
		return s.GrowingEpochs(trainRows)
	case g.Epochs > 0:
		return g.Epochs
	case s.Algorithm == mlp.Cascade:
		return mlp.CascadeEpochs
	case s.Rate >= 0.01:
		return 1000
	case s.Rate >= 0.001:
		return 5000
	}
	return 10000
}

// epochLimit is how far a point may be extended.
func (g Grid) epochLimit(p *point, extend int) int {
	epochs := g.epochs(p.Setting, p.task.parts.Train)
	if p.Algorithm == mlp.Growing {
		return epochs
	}
	return min(mostEpochs, extend*epochs)
}
