package cpuref

import (
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cpuref/internal/vector"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// training is a job in the trainer's hands.
type training struct {
	*mlp.Job
	kind  *kind
	taken bool // from the queue
	// work is what was left of it when it last began to wait.
	work float64

	learner  learner
	timeline mlp.Timeline
	// lesson leads to the next scoring point, and positions is room for its order.
	lesson    mlp.Lesson
	positions []int32
	// improvedAt is the updates from which the patience counts.
	improvedAt int64
	// The hold-out rows, and the test rows.
	parts [2]scoredRows
	// counts are those of the lesson under way.
	counts mlp.Counts
	// presented sums its training rows.
	presented mlp.LossSum
}

// scoredRows is the rows behind one curve.
type scoredRows struct {
	mlp.Selection
	// points has what a right answer earns in each class.
	points []int32
	sum    mlp.LossSum
}

// advance takes the jobs of one core a step further: it scores one that has not
// begun, or else trains them to their next scoring points. A job that is on its own may use more cores.
func (t trainer) advance(ctx context.Context, jobs []*training, cores int, observer mlp.Observer) error {
	began := time.Now()
	if i := slices.IndexFunc(jobs, func(job *training) bool { return job.Epoch() < 0 || job.Finished() }); i >= 0 {
		jobs = jobs[i : i+1]
	}
	for _, job := range jobs {
		if job.learner == nil {
			if job.Begin(); job.Finished() {
				return nil
			}
			job.prepare(t.newLearner(t.set, job.Run, &job.State))
		}
		job.counts, job.lesson = mlp.Counts{}, job.Lesson(job.Epoch()+1, job.Trial.Parts)
		if l, ok := job.learner.(interface{ UseCores(int) }); ok && !job.Alone {
			l.UseCores(cores)
		}
	}
	jobs = inStep(jobs)
	if err := train(ctx, jobs); err != nil {
		return err
	}
	for _, job := range jobs {
		if err := job.score(ctx); err != nil {
			return err
		}
	}
	// All are recorded before the observer hears of any, since it may cancel.
	for _, job := range jobs {
		job.record()
	}
	took := time.Since(began)
	for _, job := range jobs {
		job.Took, job.SharedCore = job.Took+took, job.SharedCore || len(jobs) > 1
		observer.Advanced(job.Job, min(1, job.Epoch()))
	}
	return nil
}

// inStep returns the jobs whose lessons are as long as that of the job furthest behind. Only those can train in turns, so the others wait.
func inStep(jobs []*training) []*training {
	last := slices.MinFunc(jobs, func(a, b *training) int { return a.Epoch() - b.Epoch() })
	waits := func(job *training) bool { return job.lesson.Len() != last.lesson.Len() }
	if !slices.ContainsFunc(jobs, waits) {
		return jobs
	}
	return slices.DeleteFunc(slices.Clone(jobs), waits)
}

func (t *training) prepare(l learner) {
	t.learner, t.timeline = l, t.Timeline()
	t.improvedAt = t.timeline.Updates(t.LastImprovement())
	holdout, test := &t.parts[0], &t.parts[1]
	holdout.Selection, test.Selection = t.Scored()
	for _, w := range t.ClassWeights() {
		holdout.points, test.points = append(holdout.points, w.Holdout), append(test.points, w.Test)
	}
}

// train gives each job its lesson. There is none before point 0, which is the scoring of the untrained network.
func train(ctx context.Context, jobs []*training) error {
	if jobs[0].Epoch() < 0 {
		return nil
	}
	var inTurns []vector.Epoch
	var order []int32
	for i, job := range jobs {
		// The on-line runs of one trial have the same order in the same epoch.
		if i == 0 || job.Trial != jobs[i-1].Trial || job.lesson != jobs[i-1].lesson {
			job.positions = job.Positions(job.lesson, job.positions)
			order = job.positions
		}
		if job.lesson.EndsEpoch {
			job.counts.Epochs++
		}
		rate := job.RateAt(job.lesson.Epoch)
		if len(jobs) == 1 {
			return job.learner.Train(ctx, order, rate, &job.counts)
		}
		inTurns = append(inTurns, vector.Epoch{Learner: job.learner.(*vector.Online), Order: order, Rate: rate, Counts: &job.counts})
	}
	return vector.TrainInTurns(ctx, inTurns)
}

func (t *training) score(ctx context.Context) (err error) {
	t.presented = t.learner.TakeLosses()
	for i := range t.parts {
		part := &t.parts[i]
		if part.sum.Right, err = t.learner.Score(ctx, part.Selection, part.points, &t.counts); err != nil {
			return err
		}
		part.sum.Loss = t.learner.TakeLosses().Loss
	}
	return nil
}

// record moves the job's state on to the learner's weights and their scores.
func (t *training) record() {
	t.RecordEpoch(t.presented, t.parts[0].sum, t.parts[1].sum, t.counts)
	t.learner.Export(&t.State)

	point := t.Epoch()
	if t.Diverged = point > 0 && !mlp.Finite(t.Weights); t.Diverged {
		return
	}
	standing, updates := t.Standing(), t.timeline.Updates(point)
	if standing != mlp.NoBetter {
		t.BestEpoch = point
		t.BestWeights = append(t.BestWeights[:0], t.Weights...)
	}
	if standing == mlp.Improves {
		t.improvedAt = updates
	}
	if t.Patience > 0 && updates-t.improvedAt >= t.PatienceUpdates() {
		t.Stopped = true
	}
}
