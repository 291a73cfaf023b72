package plan

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/parameter"
	"github.com/gradsweep/gradsweep/internal/store"
)

// FORWARD: use api.Grid, and package parameter for its methods.
type Grid api.Grid

// FORWARD: use parameter.CheckSingle.
func (g Grid) CheckSingle() error { return parameter.CheckSingle(api.Grid(g)) }

// FORWARD: use plan.GridUnder.
func GridOf(s mlp.Setting) Grid { return Grid(parameter.GridOf(s)) }

// FORWARD: use plan.GridUnder.
func (g *Grid) SetProtocol(p store.Protocol) {
	g.Seed, g.Split, g.Scale, g.NoShuffle, g.Folds = p.Seed, p.Split, p.Scale, p.NoShuffle, p.Folds
}

// FORWARD: use parameter.Defaults, parameter.ParseLayers and parameter.SpellBatch.
var DefaultGrid, ParseLayers, SpellBatch = parameter.Defaults, parameter.ParseLayers, parameter.SpellBatch

// FORWARD: use trainingCategory, in the command.
const TrainingHeading = "Training:"
