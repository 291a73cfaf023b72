package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gradsweep/gradsweep/host/api"
)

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

// AtRate returns the point that a search trains to try a rate.
func (p *Point) AtRate(rate float64) *Point {
	at := *p
	at.Rate, at.Search = rate, false
	return &at
}

// Candidates lists the points that this one may come to: itself, or for a search one at each rate.
func (p *Point) Candidates() (points []*Point) {
	if !p.Search {
		return []*Point{p}
	}
	for _, rate := range SearchedRates {
		points = append(points, p.AtRate(rate))
		if p.WithinEpochs { // a ladder also trains a rate as train would
			whole := p.AtRate(rate)
			whole.WithinEpochs = false
			points = append(points, whole)
		}
	}
	return points
}

// NearestRate is the index in SearchedRates of the rate that differs from this one by the least factor.
func NearestRate(rate float64) int {
	index, _ := slices.BinarySearch(SearchedRates[:len(SearchedRates)-1], rate)
	if index > 0 && rate/SearchedRates[index-1] < SearchedRates[index]/rate {
		index--
	}
	return index
}

// MostRates is the number of rates among the Candidates.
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
