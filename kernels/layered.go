package kernels

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// The passes of layered.cl.
const (
	forwardPass  = "FORWARD"
	scorePass    = "SCORE"
	backwardPass = "BACKWARD"
	gradientPass = "GRADIENT"
	stepPass     = "STEP"
)

// productStyle bounds the tiles of a layered form.
type productStyle struct {
	// depth is how many terms of each sum pass through local memory at a time.
	depth int
	// registers is the most that a work-item spends on its sums, and on what it fetches ahead.
	registers int
	items     int
	// multiple is the number of work-items that work-groups should be a multiple of.
	multiple int
}

var usualProductStyle = productStyle{depth: 16, registers: 96, items: mostItems, multiple: 1}

// product is one kernel of layered.cl.
type product struct {
	name, pass string
	layer      int
	// The result is height by width. A height of 0 is the number of patterns in the launch.
	height, width int
	productTile
}

// productTile has down by across work-items, each with rows by columns sums.
type productTile struct{ down, across, rows, columns int }

func (t productTile) items() int { return t.down * t.across }
func (t productTile) tall() int  { return t.down * t.rows }
func (t productTile) wide() int  { return t.across * t.columns }

// fours is how many float4s a work-item fetches ahead from the larger operand.
func (t productTile) fours(depth int) int {
	return mlp.CeilDiv(max(t.tall(), t.wide())*depth/4, t.items())
}

// chooseTile returns the tile that a simple model finds quickest for so many results of a size.
func (style productStyle) chooseTile(height, width, terms, results int, l limits) productTile {
	const (
		busyWarps       = 8 // a compute unit with fewer waits on latency
		shortSum        = 32
		oddGroupPenalty = 4
	)
	best, leastTime := productTile{1, 1, 4, 4}, 0.0
	sizes := [][2]int{{8, 8}, {8, 4}, {4, 4}}
	if terms <= shortSum { // short sums wait on memory, so many light work-groups do best
		sizes = sizes[2:]
	}
	span := func(n int) int { return min(256, max(warp, mlp.RoundUp(n, 8))) } // a longer side would be padding
	for _, sums := range sizes {
		for down := 1; down*sums[0] <= span(height); down++ {
			for across := 1; down*across <= min(style.items, l.items) && across*sums[1] <= span(width); across++ {
				t := productTile{down, across, sums[0], sums[1]}
				if 2*style.depth*(t.tall()+t.wide()+8) > l.localFloats || t.rows*t.columns+8*t.fours(style.depth) > style.registers {
					continue
				}
				groups := results * mlp.CeilDiv(height, t.tall()) * mlp.CeilDiv(width, t.wide())
				warps := max(busyWarps, mlp.CeilDiv(groups, l.computeUnits)*mlp.CeilDiv(t.items(), warp))
				// For each term: the multiply-adds, the reads of local memory, and a share of filling it.
				filling := 16 * float64(t.tall()+t.wide()) / float64(t.items())
				time := float64(warps) * (float64(t.rows*t.columns+2*(t.rows+t.columns)) + filling)
				if t.items()%style.multiple != 0 {
					time *= oddGroupPenalty
				}
				if leastTime == 0 || time < leastTime {
					best, leastTime = t, time
				}
			}
		}
	}
	return best
}

func (f layered) newProduct(pass string, layer, patterns, runs int, l limits) product {
	in, out := f.net[layer], f.net[layer+1]
	p := product{name: fmt.Sprintf("%s%d", strings.ToLower(pass), layer), pass: pass, layer: layer, width: out}
	terms := in
	switch pass {
	case backwardPass:
		p.width, terms = in, out
	case gradientPass, stepPass:
		p.height = in + 1
		p.productTile = f.style.chooseTile(p.height, p.width, min(patterns, mlp.Block), runs*mlp.CeilDiv(patterns, mlp.Block), l)
		return p
	}
	p.productTile = f.style.chooseTile(patterns, p.width, terms, runs, l)
	return p
}

func (p product) groups(patterns int) int {
	across := mlp.CeilDiv(p.width, p.wide())
	if p.height == 0 {
		return across * mlp.CeilDiv(patterns, p.tall())
	}
	return across * mlp.CeilDiv(p.height, p.tall()) * mlp.CeilDiv(patterns, mlp.Block)
}

// layered is the form of layered.cl.
type layered struct {
	shape
	style     productStyle
	up, down  []product // the forward passes, and those that follow them
	flatItems int
	flat      []string // the kernels that are no products
}

// typicalPatterns stands for the patterns of a launch when tiles are chosen for a large batch or for scoring.
const typicalPatterns = 16 * mlp.Block

func newLayered(s shape, runs int, style productStyle, l limits) form {
	f := layered{shape: s, style: style, flatItems: l.flatItems()}
	layers, patterns := len(s.net)-1, min(s.batch, typicalPatterns)
	for k := range layers {
		f.up = append(f.up, f.newProduct(forwardPass, k, patterns, runs, l))
	}
	for k := layers - 1; k > 0; k-- {
		f.down = append(f.down, f.newProduct(backwardPass, k, patterns, runs, l))
	}
	if s.lateDeltas() {
		f.flat = append(f.flat, "deltasOfRows")
	}
	if s.online {
		f.flat = append(f.flat, "stepOnlineRows")
		return f
	}
	last := stepPass
	if s.manyBlocks() {
		last = gradientPass
	}
	for k := range layers {
		f.down = append(f.down, f.newProduct(last, k, patterns, runs, l))
	}
	return f
}

func newLayeredScorer(s shape, runs int, style productStyle, l limits) form {
	f := layered{shape: s, style: style, flatItems: l.flatItems(), flat: []string{"judgeRows"}}
	for k := range len(s.net) - 1 {
		f.up = append(f.up, f.newProduct(scorePass, k, typicalPatterns, runs, l))
	}
	return f
}

func (f layered) String() string {
	var tiles []string
	for _, p := range slices.Concat(f.up, f.down) {
		tiles = append(tiles, fmt.Sprintf("%d of %dx%d", p.items(), p.rows, p.columns))
	}
	return fmt.Sprintf("layered, %d deep, work-items %s", f.style.depth, strings.Join(tiles, ", "))
}

func (f layered) program() program {
	var instances strings.Builder
	items, mostFours := map[string]int{}, 0
	for _, p := range slices.Concat(f.up, f.down) {
		fmt.Fprintf(&instances, "PRODUCT(%s, %s, %d, %d, %d, %d, %d)\n", p.name, p.pass, p.layer, p.down, p.across, p.rows, p.columns)
		items[p.name], mostFours = p.items(), max(mostFours, p.fours(f.style.depth))
	}
	for _, name := range f.flat {
		items[name] = f.flatItems
	}
	macros := defines{"DEPTH": f.style.depth, "MOST_FOURS": mostFours}
	return program{macros.String() + include("layered.cl") + instances.String(), items}
}

func (f layered) scratch() int {
	floats := 0
	for _, width := range f.net[1:] {
		floats += 2 * patternFloats(width)
	}
	return floats
}

func (f layered) enqueue(k *loadedForm, patterns mlp.Span) {
	if k.phase == scoringPhase {
		f.multiply(k, f.up, patterns)
		f.launch(k, "judgeRows", mlp.CeilDiv(patterns.Len(), f.flatItems), patterns)
		return
	}
	for from := patterns.From; from < patterns.To; from += f.batch {
		batch := mlp.Span{From: from, To: min(from+f.batch, patterns.To)}
		f.multiply(k, f.up, batch)
		if f.lateDeltas() {
			f.launch(k, "deltasOfRows", mlp.CeilDiv(batch.Len(), f.flatItems), batch)
		}
		f.multiply(k, f.down, batch)
		if f.online {
			f.launch(k, "stepOnlineRows", mlp.CeilDiv(k.wave.layout.weights/4, f.flatItems), batch)
		}
	}
}

func (f layered) multiply(k *loadedForm, products []product, patterns mlp.Span) {
	for _, p := range products {
		f.launch(k, p.name, p.groups(patterns.Len()), patterns)
	}
}

func (layered) launch(k *loadedForm, kernel string, groups int, patterns mlp.Span) {
	w := k.wave
	k.launch(kernel, groups, w.scratch, w.slots*mlp.Block, w.gradients, w.slots, patterns.From, patterns.To)
}
