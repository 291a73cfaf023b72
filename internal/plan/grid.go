package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/store"
)

// DefaultGrid has every parameter's default.
func DefaultGrid() (g Grid) {
	for _, p := range Parameters {
		p.setDefault(&g)
	}
	return g
}

// GridOf returns the grid of one setting. A word or a number that the setting leaves out has its default.
func GridOf(s mlp.Setting) Grid {
	g := DefaultGrid()
	if s.Regression() { // the data decides that, and --loss has no word for it
		s.Loss = api.Squared
	}
	for _, p := range Parameters {
		// A cascade may be allowed no hidden unit, but one with no pool either has left both out.
		if p.OptionOf != api.Cascade || s.Pool != 0 || s.MaxHidden != 0 {
			p.take(&g, &s)
		}
	}
	g.Epochs = s.ScheduleEpochs
	return g
}

// Protocol is the part of the grid that all the runs in a folder must share.
func (g Grid) Protocol() store.Protocol {
	return store.Protocol{Seed: g.Seed, Split: g.Split, Scale: g.Scale, NoShuffle: g.NoShuffle, Folds: g.Folds}
}

// SetProtocol is the inverse of Protocol.
func (g *Grid) SetProtocol(p store.Protocol) {
	g.Seed, g.Split, g.Scale, g.NoShuffle, g.Folds = p.Seed, p.Split, p.Scale, p.NoShuffle, p.Folds
}

// Check returns the first fault of the grid that shows without the data.
func (g Grid) Check() error {
	size := 1.0
	for _, p := range Parameters {
		if err := p.check(&g, "--"+p.Flag); err != nil {
			return err
		}
		size *= float64(p.count(&g))
	}
	switch {
	case size > MostOfAKind:
		return badinput.New("the grid has %.0f settings, which cannot fit in memory: shorten its lists", size)
	case g.Nesterov && slices.Contains(g.Algorithms, api.Backprop) && slices.Max(g.Momenta) == 0:
		return badinput.New("--nesterov needs momentum: add --momentum 0.9, or leave it out")
	}
	return nil
}

// CheckSingle refuses a grid that gives no model, or several.
func (g Grid) CheckSingle() error {
	for _, p := range Parameters {
		if values := p.count(&g); values > 1 {
			return badinput.New("--%s has %d values, and train takes one: choose among them with a sweep", p.Flag, values)
		}
	}
	if slices.Contains(g.Algorithms, api.Cascade) {
		return badinput.New("cascade builds a network that is not layered, which a model cannot hold: give another --algorithm, or use sweep")
	}
	return g.CheckFixedRates()
}

// forTask returns the grid as it applies to a data set, which must be of the same kind as the plan's first. A regression has one loss and one metric.
func (g Grid) forTask(set, first *dataset.Set) (Grid, error) {
	switch {
	case set.Regression() != first.Regression():
		return g, badinput.New("only one of %q and %q is a regression, and R² cannot be compared with accuracy: sweep them apart", first.Name, set.Name)
	case !set.Regression():
		return g, nil
	case slices.Contains(g.Algorithms, api.Cascade):
		return g, badinput.New("cascade only classifies, so it cannot go with --regress: give another --algorithm")
	case g.ClassWeight == api.Balanced || g.Metric == api.Balanced:
		return g, badinput.New("a regression has no classes to balance: leave out --class-weight and --metric")
	}
	g.Losses, g.Metric = []string{api.MSE}, api.ByLoss
	return g, nil
}

// blankSetting has the values that an algorithm keeps for the parameters that it ignores.
func blankSetting(algorithm string) mlp.Setting {
	s := mlp.Setting{Algorithm: algorithm, Batch: FullBatch, Activation: api.Sigmoid, Loss: api.Squared, Gradient: api.Sum, Schedule: api.Constant}
	if algorithm == api.Growing {
		s.Batch = Online
	}
	return s
}

// settings lists the grid's settings for so many training rows, each once.
func (g Grid) settings(trainRows int) (all []mlp.Setting) {
	seen := map[string]bool{}
	var vary func(s mlp.Setting, rest []*Parameter)
	vary = func(s mlp.Setting, rest []*Parameter) {
		switch {
		case len(rest) == 0:
			if s = g.resolved(s, trainRows); !seen[s.Key()] {
				seen[s.Key()], all = true, append(all, s)
			}
		case !rest[0].usedBy(s.Algorithm):
			vary(s, rest[1:])
		default:
			for i := range rest[0].count(&g) {
				rest[0].apply(&g, i, &s)
				vary(s, rest[1:])
			}
		}
	}
	for _, algorithm := range g.Algorithms {
		vary(blankSetting(algorithm), Parameters[1:]) // the first is the algorithm
	}
	return all
}

// resolved gives one spelling to settings that train alike.
func (g Grid) resolved(s mlp.Setting, trainRows int) mlp.Setting {
	if s.Batch == FullBatch || s.Batch > trainRows {
		s.Batch = trainRows
	}
	s.Momentum, s.WeightDecay = math.Abs(s.Momentum), math.Abs(s.WeightDecay) // -0 is 0
	s.Nesterov = s.Nesterov && s.Momentum != 0
	s.Hidden = append([]int{}, s.Hidden...)
	if len(s.Hidden) == 0 {
		s.Activation = api.Sigmoid
	}
	if s.Schedule == api.Constant {
		s.Schedule = ""
	}
	if s.Schedule != "" {
		s.ScheduleEpochs = g.epochs(s, trainRows)
	}
	return s
}

// epochs is how long a setting trains, unless it is extended.
func (g Grid) epochs(s mlp.Setting, trainRows int) int {
	switch {
	case s.Algorithm == api.Growing:
		return s.GrowingEpochs(trainRows)
	case g.Epochs > 0:
		return g.Epochs
	case s.Algorithm == api.Cascade:
		return mlp.CascadeEpochs
	case g.AutoRates:
		return searchEpochs
	case s.Rate >= 0.01:
		return 1000
	case s.Rate >= 0.001:
		return 5000
	}
	return 10000
}

// Notices says what the grid asks for in vain.
func (g Grid) Notices() (notices []string) {
	for _, algorithm := range mlp.AlgorithmNames() {
		if !slices.Contains(g.Algorithms, algorithm) {
			continue
		}
		var flags []string
		for _, p := range Parameters {
			asked := blankSetting(algorithm)
			p.apply(&g, 0, &asked)
			if slices.Contains(p.ignoredBy, algorithm) && (p.count(&g) > 1 || asked.Key() != blankSetting(algorithm).Key()) {
				flags = append(flags, "--"+p.Flag)
			}
		}
		if algorithm == api.Growing && g.Epochs > 0 {
			flags = append(flags, "--epochs")
		}
		if len(flags) > 0 {
			notices = append(notices, fmt.Sprintf("%s ignores %s", algorithm, strings.Join(flags, ", ")))
		}
	}
	if slices.Contains(g.Algorithms, api.AdamW) && slices.Max(g.WeightDecays) == 0 {
		notices = append(notices, "with no --weight-decay, adamw trains just as adam does; 0.01 is usual")
	}
	return notices
}
