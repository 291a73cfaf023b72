package kernels

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// A run's status on the device.
const (
	training = iota
	finished
	diverged
	outOfPatience
)

// deviceLesson mirrors Lesson in network.cl.
type deviceLesson struct {
	updates           int64
	rate              float32
	epoch, from, rows int32
}

func newDeviceLesson(run mlp.Run, point int) deviceLesson {
	timeline := run.Timeline()
	l := timeline.Lesson(point)
	return deviceLesson{timeline.Updates(point), run.RateAt(max(1, l.Epoch)), int32(l.Epoch), int32(l.From), int32(l.Len())}
}

// scheduled reports whether the host must send each of a run's lessons, because they are not all alike.
func scheduled(run mlp.Run) bool { return run.RateVaries() || run.ScoresWithinEpochs() }

// deviceRun mirrors Run in network.cl.
type deviceRun struct {
	lesson                                                 deviceLesson
	orderStream, leastLoss, patience, improvedAt           uint64
	counters                                               counters
	momentum, decay                                        float32
	gradientScale, lastGradientScale                       float32
	trial, batch, trainRows, testFrom, rows                int32
	sampled, listRoom                                      int32
	shuffled, scheduled, lastPoint, bestIsLast, tiesByLoss int32
	status, point, bestPoint, bestScore, bestByLoss, _     int32
}

func newDeviceRun(job *mlp.Job, s shape, trial int) deviceRun {
	parts := job.Trial.Parts
	r := deviceRun{
		lesson: newDeviceLesson(job.Run, job.Epoch()+1), orderStream: uint64(job.OrderStream()),
		patience: uint64(job.PatienceUpdates()), improvedAt: uint64(job.Timeline().Updates(job.LastImprovement())),
		momentum: float32(job.Momentum), decay: float32(job.WeightDecay),
		gradientScale:     job.GradientScale(job.Batch),
		lastGradientScale: job.GradientScale((parts.Train-1)%job.Batch + 1),
		trial:             int32(trial), batch: int32(job.Batch),
		// A sample is numbered from 0, and has no more rows than lie before the test rows.
		trainRows: int32(parts.Train), testFrom: int32(parts.TestSpan().From), rows: int32(parts.Rows()),
		sampled: int32(s.sampled), listRoom: int32(s.listRoom()),
		shuffled: int32(flag(job.Shuffled())), scheduled: int32(flag(scheduled(job.Run))),
		lastPoint: int32(job.Until), bestIsLast: int32(flag(parts.Holdout == 0)), tiesByLoss: int32(flag(job.TieBreak == api.ByLoss)),
		status: training, point: int32(job.Epoch()), bestPoint: int32(job.BestEpoch), bestByLoss: int32(flag(job.Metric == api.ByLoss)),
	}
	if job.Epoch() >= 0 {
		r.bestScore = job.Holdout[job.BestEpoch]
		if job.ScoresLosses() {
			r.leastLoss = uint64(job.HoldoutLoss[job.BestEpoch])
		}
	}
	return r
}

// counters mirrors those of network.cl. closePoint copies them to a line of the journal.
type counters struct {
	epochs, presentations, updates                        int64
	crossings, operations, multiplyAdds, scoringCrossings int64
	holdoutRight, testRight, trainRight                   int64
	trainLoss, holdoutLoss, testLoss                      int64
}

func (c *counters) recordIn(job *mlp.Job) {
	sum := func(loss, right int64) mlp.LossSum { return mlp.LossSum{Loss: loss, Right: int32(right)} }
	job.RecordEpoch(sum(c.trainLoss, c.trainRight), sum(c.holdoutLoss, c.holdoutRight), sum(c.testLoss, c.testRight), mlp.Counts{
		Epochs:           c.epochs,
		Presentations:    c.presentations,
		Updates:          c.updates,
		Crossings:        c.crossings,
		Operations:       c.operations,
		MultiplyAdds:     c.multiplyAdds,
		ScoringCrossings: c.scoringCrossings,
	})
}

// patternFloats is the length of a row of values: they end in a one, and are padded to fours.
func patternFloats(width int) int { return mlp.RoundUp(width+1, 4) }

// layout converts between mlp.Network's order of weights and the padded one of network.cl.
type layout struct {
	net     mlp.Network
	weights int // floats, with padding
	state   int // the weights, then the rule's arrays
	kept    int // the state, then the best weights
}

func newLayout(s shape) layout {
	l := layout{net: s.net}
	for _, layer := range s.net.Layers() {
		l.weights += (layer.In + 1) * mlp.RoundUp(layer.Out, 4)
	}
	l.state = (1 + s.rule.Memories()) * l.weights
	l.kept = l.state + l.weights
	return l
}

// each visits both indices of every element of so many arrays, laid end to end.
func (l layout) each(arrays int, visit func(plain, padded int)) {
	layers, size := l.net.Layers(), l.net.Weights()
	for array := range arrays {
		at := array * l.weights
		for _, layer := range layers {
			row := mlp.RoundUp(layer.Out, 4)
			for unit := range layer.Out {
				for input := range layer.In {
					visit(array*size+layer.Weight(unit, input), at+input*row+unit)
				}
				visit(array*size+layer.Bias(unit), at+layer.In*row+unit)
			}
			at += (layer.In + 1) * row
		}
	}
}

// pad copies some arrays into their padded form, whose padding must be zero.
func (l layout) pad(to, from []float32) {
	l.each(len(from)/l.net.Weights(), func(plain, padded int) { to[padded] = from[plain] })
}

// unpad is the reverse of pad. It returns nil for no arrays.
func (l layout) unpad(from []float32) (to []float32) {
	if arrays := len(from) / l.weights; arrays > 0 {
		to = make([]float32, arrays*l.net.Weights())
		l.each(arrays, func(plain, padded int) { to[plain] = from[padded] })
	}
	return to
}
