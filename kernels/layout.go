package kernels

import (
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// The counters of network.cl.
const (
	epochsCounter = iota
	presentationsCounter
	updatesCounter
	crossingsCounter
	operationsCounter
	multiplyAddsCounter
	scoringCrossingsCounter
	holdoutCounter
	testCounter
	trainRightCounter
	trainLossCounter
	holdoutLossCounter
	testLossCounter
	counters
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
	counters                                               [counters][2]uint32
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

// journalLine is what closePoint records of one run's scoring point.
type journalLine [counters]int64

func (line *journalLine) recordIn(job *mlp.Job) {
	sum := func(loss, right int) mlp.LossSum { return mlp.LossSum{Loss: line[loss], Right: int32(line[right])} }
	job.RecordEpoch(sum(trainLossCounter, trainRightCounter), sum(holdoutLossCounter, holdoutCounter), sum(testLossCounter, testCounter), mlp.Counts{
		Epochs:           line[epochsCounter],
		Presentations:    line[presentationsCounter],
		Updates:          line[updatesCounter],
		Crossings:        line[crossingsCounter],
		Operations:       line[operationsCounter],
		MultiplyAdds:     line[multiplyAddsCounter],
		ScoringCrossings: line[scoringCrossingsCounter],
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

// pad writes a state into kept, whose padding must be zero.
func (l layout) pad(kept []float32, state *mlp.State) {
	for _, part := range l.partsOf(state) {
		l.each(len(*part.values)/l.net.Weights(), func(plain, padded int) { kept[part.at+padded] = (*part.values)[plain] })
	}
}

// unpad is the reverse of pad.
func (l layout) unpad(state *mlp.State, kept []float32) {
	for _, part := range l.partsOf(state) {
		if part.arrays > 0 {
			values := make([]float32, part.arrays*l.net.Weights())
			l.each(part.arrays, func(plain, padded int) { values[plain] = kept[part.at+padded] })
			*part.values = values
		}
	}
}

type statePart struct {
	values     *[]float32
	at, arrays int
}

func (l layout) partsOf(state *mlp.State) [3]statePart {
	return [...]statePart{{&state.Weights, 0, 1}, {&state.Memory, l.weights, l.state/l.weights - 1}, {&state.BestWeights, l.state, 1}}
}
