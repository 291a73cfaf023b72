package kernels

import (
	"fmt"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// tile holds the sizes that tile.cl takes.
type tile struct {
	patterns, items         int
	itemPatterns, itemUnits int
	unrolled                int
}

const (
	mostTilePatterns = 64
	// Thinner tiles spend more time at barriers than the layered form spends on launches.
	leastTilePatterns = 16
	// These bound the registers of a work-item: for its gradient, and for the inputs that it fetches ahead.
	mostGradientCells = 64
	mostFedInputs     = 48
	// Unrolled whole, a product tempts compilers to keep all its weights in registers, and they spill.
	usualUnrolled = 8
)

// evenTile is the size of the fewest equal tiles, of at most so many patterns, that cover a chain.
func evenTile(chain, most, multiple int) int {
	return mlp.RoundUp(mlp.CeilDiv(chain, mlp.CeilDiv(chain, most)), multiple)
}

// usualTiles lists the tiles of the first choice, largest first.
//
// With work-groups to spare, 4 by 4 sums for each work-item make the best use
// of local memory. With few, latency rules, and many small work-items do better.
func usualTiles(s shape, chain int, crowded bool, l limits) []tile {
	var tiles []tile
	for most := min(mostTilePatterns, l.items); most >= leastTilePatterns; most -= 4 {
		t := tile{patterns: evenTile(chain, most, 4), unrolled: usualUnrolled}
		for _, size := range [][2]int{{2, 2}, {2, 4}, {4, 4}} {
			t.itemPatterns, t.itemUnits = size[0], size[1]
			if t.shares(s) <= l.items && (!crowded || t.shares(s) <= 128) {
				break
			}
		}
		t.items = min(l.items, max(128, mlp.RoundUp(t.shares(s), warp)))
		tiles = append(tiles, t)
	}
	return tiles
}

// atMost lists tiles with no more patterns and work-items than t has, largest first.
func (t tile) atMost(s shape, chain int, l limits) (tiles []tile) {
	for most := min(t.patterns, l.items); most >= leastTilePatterns; most -= 4 {
		smaller := t
		smaller.patterns = evenTile(chain, most, max(4, t.itemPatterns))
		smaller.items = l.groupOf(min(t.items, max(128, smaller.shares(s))))
		tiles = append(tiles, smaller)
	}
	return tiles
}

// shares is how many work-items can be busy in the widest layer.
func (t tile) shares(s shape) int {
	return t.patterns / t.itemPatterns * mlp.CeilDiv(s.widest(), t.itemUnits)
}

// canFeed reports whether the work-items can hold the next tile's inputs in their registers.
func (t tile) canFeed(s shape) bool {
	return t.patterns <= t.items && mlp.CeilDiv(s.net[0], t.items/t.patterns) <= mostFedInputs
}

func (t tile) String() string {
	return fmt.Sprintf("tiled, %d patterns, %d work-items of %dx%d, unrolled by %d", t.patterns, t.items, t.itemPatterns, t.itemUnits, t.unrolled)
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
		"TERMS_UNROLLED": t.unrolled,
	}
}

// usualTiled returns the first choice of the tiled form, or nil if the network is too big for it.
func usualTiled(s shape, runs int, l limits) form {
	tiles := usualTiles(s, s.chain(), s.manyBlocks() || runs >= 2*l.computeUnits, l)
	for i, t := range tiles {
		if !s.manyBlocks() && t.itemPatterns < 4 {
			tiles[i].unrolled = 32 // small work-items have the registers, and need the loads far ahead
		}
	}
	return newTiled(s, tiles, l)
}

// newTiled returns the form of tiled_train.cl with the first of the tiles that fits, or nil.
func newTiled(s shape, tiles []tile, l limits) form {
	if s.online {
		return nil
	}
	deltaRows, transposed := 3, 0
	for _, layer := range s.net.Layers()[1:] {
		deltaRows += layer.In
		transposed += layer.Out * mlp.RoundUp(layer.In, 4)
	}
	kernel := trainBatches
	if s.manyBlocks() {
		kernel = sumBlocks
	}
	for _, t := range tiles {
		if !t.canFeed(s) {
			continue
		}
		patch, cells := choosePatch(s.net, t.items)
		if cells > mostGradientCells/2 {
			t.items = l.items
			patch, cells = choosePatch(s.net, t.items)
		}
		if cells <= mostGradientCells && t.localFloats(s, deltaRows)+transposed <= l.localFloats {
			macros := t.macros()
			macros["PATCH_INPUTS"], macros["PATCH_UNITS"] = patch[0], patch[1]
			return oneKernel{t.String(), macros.String() + include("tile.cl", "tiled_train.cl"), kernel, t.items}
		}
	}
	return nil
}

// choosePatch returns the inputs and units of the quickest patch for so many work-items, and the gradient cells of each work-item.
func choosePatch(net mlp.Network, items int) (patch [2]int, cells int) {
	leastCost := 0
	for _, size := range [][2]int{{4, 4}, {3, 4}, {2, 4}, {2, 2}} {
		patches := 0
		for _, layer := range net.Layers() {
			patches += mlp.CeilDiv(layer.In+1, size[0]) * mlp.CeilDiv(layer.Out, size[1])
		}
		each := mlp.CeilDiv(patches, items)
		// For each pattern, a patch takes a multiply-add for each cell and a load for each row and column.
		if cost := each * (size[0]*size[1] + size[0] + size[1]); leastCost == 0 || cost < leastCost {
			leastCost, patch, cells = cost, size, each*size[0]*size[1]
		}
	}
	return patch, cells
}

// newTiledScorer returns the form of tiled_score.cl with the first of the tiles that fits, or nil.
func newTiledScorer(s shape, tiles []tile, l limits) form {
	for _, t := range tiles {
		if t.canFeed(s) && t.localFloats(s, 0) <= l.localFloats {
			return oneKernel{t.String(), t.macros().String() + include("tile.cl", "tiled_score.cl"), scoreTiles, t.items}
		}
	}
	return nil
}
