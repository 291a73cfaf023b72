package plan

import (
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/store"
)

// ProtocolOf returns the part of a grid that all the runs in a folder must share.
func ProtocolOf(g api.Grid) store.Protocol {
	return store.Protocol{Seed: g.Seed, Split: g.Split, Scale: g.Scale, NoShuffle: g.NoShuffle, Folds: g.Folds, Together: !g.SplitByRow}
}

// GridUnder returns the grid that trains one setting under a protocol.
func GridUnder(p store.Protocol, s mlp.Setting) api.Grid {
	g := parameter.GridOf(s)
	g.Seed, g.Split, g.Scale, g.NoShuffle, g.Folds = p.Seed, p.Split, p.Scale, p.NoShuffle, p.Folds
	g.SplitByRow = !p.Together
	return g
}

// forTask returns the grid as it applies to a data set, which must be of the same kind as the plan's first. A regression has one loss and one metric.
func forTask(g api.Grid, set, first *dataset.Set) (api.Grid, error) {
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
