package plan

import (
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/memlimit"
	"github.com/gradsweep/gradsweep/internal/transform"
)

// Memory estimates the most bytes that training the plan adds to the process,
// if so many runs train at a time. The data itself is in memory already.
func (p *Plan) Memory(atOnce int) float64 {
	const (
		runOverhead = 4 << 10
		epochBytes  = 16 // two scores, with room to grow and to be copied
		ratesInRace = 12 // a ladder keeps the weights of one batch size at a time
		lossBytes   = 56 // likewise, for three losses and a score
		// A run in training has its arrays again in the trainer's layout, with gradients, and twice
		// more on their way to the store. Until the collector frees them, the old copies stay too.
		workCopies, workCopiesOfEachArray = 6, 5
	)
	var runs, bytes, largestRun float64
	for _, t := range p.Tasks {
		rows := float64(t.Parts.Rows())
		bytes += 4 * rows * float64(p.Grid.Trials)
		if t.Trials == nil && transform.ChoosesInputs(p.Grid.Scale) {
			bytes += 4 * rows * float64(t.Inputs)
		}
		for _, point := range t.Points {
			trials := float64(p.Grid.Trials * point.MostRates())
			arrays := float64(2 + point.Rule().Memories()) // the last and the best weights, and the rule's
			scorings := float64(point.PointAfterEpochs(point.Limit))
			runs += trials
			if point.AllCurves || point.Metric == api.ByLoss || point.TieBreak == api.ByLoss {
				bytes += trials * lossBytes * scorings
			}
			bytes += trials * (runOverhead + epochBytes*scorings)
			if !point.Search || t.Ladders == nil {
				bytes += trials * 4 * arrays * point.mostWeights()
			} else if slices.ContainsFunc(t.Ladders, func(l *Ladder) bool { return l.Points[0] == point }) {
				bytes += float64(p.Grid.Trials) * ratesInRace * 4 * arrays * point.mostWeights()
			}
			working := (workCopies+workCopiesOfEachArray*arrays)*point.mostWeights() + rows*float64(1+point.Pool+point.MaxHidden)
			largestRun = max(largestRun, 4*working)
		}
	}
	return bytes + min(runs, float64(atOnce))*largestRun
}

// CheckMemory refuses a plan of which so many copies need more bytes than the process may have.
func (p *Plan) CheckMemory(copies, threads int) error {
	remedy, points := "ask for fewer hidden units", len(p.Points())
	if p.Grid.Trials > 1 {
		remedy += " or trials"
	}
	if points > 1 {
		remedy += ", or split the sweep with --shard"
	}
	return memlimit.Check(float64(copies)*p.Memory(threads), "training "+english.Count(points*p.Grid.Trials, "run"), remedy)
}
