package plan

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// searchEpochs is the cap of a search, unless the grid gives one.
const searchEpochs = 1000

// SearchedRates are the rates that --rates auto may try, rising: 1, 2 and 5 times each power of ten, from 1e-9 to 1000.
var SearchedRates = func() (rates []float64) {
	for power := -9; power < 3; power++ {
		for _, digit := range []int{1, 2, 5} {
			rate, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digit, power), 64) // the very number that --rates would read
			rates = append(rates, rate)
		}
	}
	return append(rates, 1000)
}()

// orAuto lets --rates take the word auto. The grid then has one setting for each search, with no rate.
func orAuto(p *Parameter) *Parameter {
	p.field = autoRates{p.field}
	return p
}

type autoRates struct{ field }

func (f autoRates) Parse(g *Grid, text string) error {
	if g.AutoRates = strings.EqualFold(strings.TrimSpace(text), "auto"); g.AutoRates {
		return nil
	}
	if strings.Contains(strings.ToLower(text), "auto") {
		return errors.New("give auto alone, or only numbers")
	}
	return f.field.Parse(g, text)
}

func (f autoRates) Spell(g *Grid) string {
	if g.AutoRates {
		return "auto"
	}
	return f.field.Spell(g)
}

func (f autoRates) count(g *Grid) int {
	if g.AutoRates {
		return 1
	}
	return f.field.count(g)
}

func (f autoRates) check(g *Grid, flag string) error {
	if g.AutoRates {
		return nil
	}
	return f.field.check(g, flag)
}

func (f autoRates) apply(g *Grid, i int, s *mlp.Setting) {
	if !g.AutoRates {
		f.field.apply(g, i, s)
	}
}

// CheckFixedRates refuses --rates auto for a command that cannot search.
func (g Grid) CheckFixedRates() error {
	if g.AutoRates {
		return badinput.New("--rates auto is a search, which only sweep carries out: give a number, such as 0.1")
	}
	return nil
}

// AtRate returns the point that a search trains to try a rate.
func (p *Point) AtRate(rate float64) *Point {
	at := *p
	at.Rate, at.Search = rate, false
	return &at
}

// Candidates lists the points that this one may come to: itself, or for a search one at each rate.
func (p *Point) Candidates() []*Point {
	if !p.Search {
		return []*Point{p}
	}
	points := make([]*Point, len(SearchedRates))
	for i, rate := range SearchedRates {
		points[i] = p.AtRate(rate)
	}
	return points
}

// MostRates is the number of Candidates.
func (p *Point) MostRates() int {
	if p.Search {
		return len(SearchedRates)
	}
	return 1
}

// LikelyRate is the index in SearchedRates around which a search begins. A poor guess costs only time.
func (p *Point) LikelyRate() int {
	rate := 0.02 // for the rules whose steps do not grow with the gradient
	if p.Algorithm != api.Adam && p.Algorithm != api.AdamW && p.Algorithm != api.Rprop {
		// The best rate for a summed gradient falls with the batch size, once that passes about ten.
		rate = min(0.5, 5/float64(p.Batch)) * (1 - p.Momentum)
		if p.Gradient == api.Mean {
			rate *= float64(p.Batch)
		}
		if p.Loss == api.CrossEntropy || p.Activation != api.Sigmoid {
			rate /= 5
		}
	}
	index, _ := slices.BinarySearch(SearchedRates, rate)
	return index
}
