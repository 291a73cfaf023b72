package kernels

import (
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// tile holds the sizes that tile.cl takes.
type tile struct {
	patterns, items         int
	itemPatterns, itemUnits int
}

const (
	mostTilePatterns = 64
	// Thinner tiles spend more time at barriers than the layered form spends on launches.
	leastTilePatterns = 16
	// These bound the registers of a work-item: for its gradient, and for the inputs that it fetches ahead.
	mostGradientCells = 64
	mostFedInputs     = 48
)

// tilesFor lists the tiles that cut a chain of patterns evenly, largest first.
//
// With work-groups to spare, 4 by 4 sums for each work-item make the best use
// of local memory. With few, latency rules, and many small work-items do better.
func tilesFor(s shape, chain int, crowded bool, l limits) []tile {
	var tiles []tile
	for most := min(mostTilePatterns, l.items); most >= leastTilePatterns; most -= 4 {
		t := tile{patterns: mlp.RoundUp(mlp.CeilDiv(chain, mlp.CeilDiv(chain, most)), 4)}
		shares := 0
		for _, size := range [][2]int{{2, 2}, {2, 4}, {4, 4}} {
			t.itemPatterns, t.itemUnits = size[0], size[1]
			shares = t.patterns / t.itemPatterns * mlp.CeilDiv(s.widest(), t.itemUnits)
			if shares <= l.items && (!crowded || shares <= 128) {
				break
			}
		}
		t.items = min(l.items, max(128, mlp.RoundUp(shares, warp)))
		if t.patterns <= t.items && mlp.CeilDiv(s.net[0], t.items/t.patterns) <= mostFedInputs {
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// localFloats is what the forward pass takes, with extra rows in the tile.
func (t tile) localFloats(s shape, extraRows int) int {
	rows := extraRows
	for _, width := range s.net {
		rows += width + 1
	}
	return rows*(t.patterns|4) + newLayout(s).weights
}

func (t tile) macros() defines {
	return defines{
		"PATTERNS": t.patterns, "ITEMS": t.items, "ITEM_PATTERNS": t.itemPatterns, "ITEM_UNITS": t.itemUnits,
		// Unrolled whole, a product tempts compilers to keep all its weights in registers, and they spill.
		"TERMS_UNROLLED": 8,
	}
}

// tiled is the form of tiled_train.cl.
type tiled struct {
	tile
	patchInputs, patchUnits int
	manyBlocks              bool
}

// newTiled returns the tiled form, or nil if the network is too big for it.
func newTiled(s shape, runs int, l limits) form {
	if s.online {
		return nil
	}
	deltaRows, transposed := 3, 0
	for _, layer := range s.net.Layers()[1:] {
		deltaRows += layer.In
		transposed += layer.Out * mlp.RoundUp(layer.In, 4)
	}
	for _, t := range tilesFor(s, s.chain(), s.manyBlocks() || runs >= 2*l.computeUnits, l) {
		f := tiled{tile: t, manyBlocks: s.manyBlocks()}
		cells := f.choosePatch(s.net)
		if cells > mostGradientCells/2 {
			f.items = l.items
			cells = f.choosePatch(s.net)
		}
		if cells <= mostGradientCells && t.localFloats(s, deltaRows)+transposed <= l.localFloats {
			return f
		}
	}
	return nil
}

// choosePatch sets the patch that is quickest, and returns the gradient cells of a work-item.
func (f *tiled) choosePatch(net mlp.Network) (cells int) {
	leastCost := 0
	for _, size := range [][2]int{{4, 4}, {3, 4}, {2, 4}, {2, 2}} {
		patches := 0
		for _, layer := range net.Layers() {
			patches += mlp.CeilDiv(layer.In+1, size[0]) * mlp.CeilDiv(layer.Out, size[1])
		}
		each := mlp.CeilDiv(patches, f.items)
		// For each pattern, a patch takes a multiply-add for each cell and a load for each row and column.
		if cost := each * (size[0]*size[1] + size[0] + size[1]); leastCost == 0 || cost < leastCost {
			leastCost, cells = cost, each*size[0]*size[1]
			f.patchInputs, f.patchUnits = size[0], size[1]
		}
	}
	return cells
}

func (f tiled) kernel() string {
	if f.manyBlocks {
		return "sumBlocks"
	}
	return "trainBatches"
}

func (f tiled) program() program {
	macros := f.macros()
	macros["PATCH_INPUTS"], macros["PATCH_UNITS"] = f.patchInputs, f.patchUnits
	if !f.manyBlocks && f.itemPatterns < 4 {
		macros["TERMS_UNROLLED"] = 32 // small work-items have the registers, and need the loads far ahead
	}
	return program{macros.String() + include("tile.cl", "tiled_train.cl"), map[string]int{f.kernel(): f.items}}
}

func (tiled) scratch() int { return 0 }

func (f tiled) train(w *wave, patterns mlp.Span) {
	if f.manyBlocks {
		w.launch(f.kernel(), mlp.CeilDiv(patterns.Len(), mlp.Block), w.gradients, w.slots, patterns.From, patterns.To)
	} else {
		w.launch(f.kernel(), 1, patterns.From, patterns.To)
	}
}

// tiledScorer scores by tiled_score.cl.
type tiledScorer struct{ tile }

// newTiledScorer returns the tiled scorer, or nil if the network is too big for it.
func newTiledScorer(s shape, l limits) scorer {
	for _, t := range tilesFor(s, mlp.Block, true, l) {
		if t.localFloats(s, 0) <= l.localFloats {
			return tiledScorer{t}
		}
	}
	return nil
}

func (t tiledScorer) program() program {
	return program{t.macros().String() + include("tile.cl", "tiled_score.cl"), map[string]int{"scoreTiles": t.items}}
}

func (tiledScorer) scratch() int { return 0 }

func (tiledScorer) score(w *wave, rows mlp.Span) {
	w.launch("scoreTiles", mlp.CeilDiv(rows.Len(), mlp.Block), rows.From, rows.To)
}
