package plan

import (
	"github.com/gradsweep/gradsweep/internal/parameter"
)

// FORWARD: use parameter.ParseLayers and parameter.SpellBatch.
var ParseLayers, SpellBatch = parameter.ParseLayers, parameter.SpellBatch
