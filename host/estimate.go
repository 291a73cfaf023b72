package host

import (
	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Rough guesses at how long work takes. They decide where a run goes and how
// far the progress bar is, and never touch a result.

// coreNanoseconds guesses at one core's time for some work. It is in integers,
// so that every machine cuts a grid into the same shards.
func coreNanoseconds(c mlp.Counts) int64 {
	const multiplyAddsEach, perPattern, perUpdate = 30, 30, 160
	other := c.Operations - c.Crossings
	return 1 + (c.MultiplyAdds+c.ScoringCrossings)/multiplyAddsEach + other + perPattern*c.Presentations + perUpdate*c.Updates
}

// epochSeconds guesses at one core's time for an average epoch of a job.
func epochSeconds(job *mlp.Job) float64 {
	return float64(coreNanoseconds(job.ClosedForm(job.Until))) / 1e9 / float64(max(1, job.Until))
}

func epochsLeft(job *mlp.Job) int { return job.Until - max(0, job.Epoch()) }

// coreSeconds guesses at one core's time for what is left of a job.
func coreSeconds(job *mlp.Job) float64 { return epochSeconds(job) * float64(epochsLeft(job)) }

func totalCoreSeconds(jobs []*mlp.Job) (seconds float64) {
	for _, job := range jobs {
		seconds += coreSeconds(job)
	}
	return seconds
}

// gpuStartSeconds is about what it takes to open a driver and build a pack's kernels.
const gpuStartSeconds = 3

// gpuLoad guesses at the time of some jobs on GPUs. A run's updates follow one
// another, so its latency is a floor that more compute units do not lower.
type gpuLoad struct{ longestRun, coreSeconds float64 }

func (l *gpuLoad) add(job *mlp.Job) {
	const perUpdate, perWeightAndUpdate = 250e-9, 0.1e-9
	updates := float64(epochsLeft(job)) * float64(mlp.CeilDiv(job.Trial.Parts.Train, job.Batch))
	l.longestRun = max(l.longestRun, updates*(perUpdate+perWeightAndUpdate*float64(job.Network().Weights())))
	l.coreSeconds += coreSeconds(job)
}

func (l gpuLoad) seconds(gpus []cl.Device) float64 {
	const coresInAUnitAndGHz = 1.5
	var cores float64
	for _, d := range gpus {
		cores += coresInAUnitAndGHz * float64(max(1, d.ComputeUnits)) * float64(max(500, d.ClockMHz)) / 1000
	}
	return max(l.longestRun, l.coreSeconds/cores)
}
