package schedule

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// These workers train nothing. They only take time, which under synctest is simulated.

// byKind has a figure for on-line runs, and one for batches.
type byKind [2]float64

func kindOf(r mlp.Run) int { return min(r.Batch-1, 1) }

func sleep(ctx context.Context, seconds float64) error {
	select {
	case <-time.After(time.Duration(seconds * float64(time.Second))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func record(job *mlp.Job, epochs int, seconds float64, observer mlp.Observer) {
	epochs = min(epochs, job.Until-max(0, job.Epoch()))
	for until := max(0, job.Epoch()) + epochs; job.Epoch() < until; {
		job.Record(0, 0, mlp.Counts{})
	}
	job.Took += time.Duration(seconds * float64(time.Second))
	if observer.Advanced(job, epochs); job.Finished() {
		_ = observer.Finished(job)
	}
}

// coreEpoch is a core's seconds for an epoch.
var coreEpoch = byKind{0.02, 0.01}

type madeUpCores struct {
	threads int
	// crowded counts the packs running on devices that share the processor.
	crowded *atomic.Int64
}

func (c madeUpCores) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	var group errgroup.Group
	group.SetLimit(c.threads)
	for _, job := range jobs {
		group.Go(func() error {
			for !job.Finished() {
				point := max(0, job.Epoch())
				seconds := coreEpoch[kindOf(job.Run)] * (job.Effort(point+1) - job.Effort(point))
				if c.crowded.Load() > 0 {
					seconds *= 1.5
				}
				if err := sleep(ctx, seconds); err != nil {
					return err
				}
				record(job, 1, seconds, observer)
			}
			return nil
		})
	}
	return group.Wait()
}

// deviceModel takes at least latency for an epoch of a pack, and perRun for each run once it is full.
type deviceModel struct {
	build float64
	// upload is paid once, by whichever pack first needs the rows. With lateUpload, Prepare leaves it to Advance.
	upload     float64
	lateUpload bool
	// remembers says that an earlier sweep measured packs of rememberedRuns runs.
	remembers       bool
	latency, perRun byKind
	sharesProcessor bool
	diesAt          float64 // seconds; 0 is never
}

// packStart is the seconds that every pack takes to make its buffers and send its weights.
const packStart = 0.03

type madeUpDevice struct {
	deviceModel
	began    time.Time
	crowded  *atomic.Int64
	packs    atomic.Int64 // counts the calls of Advance
	mutex    sync.Mutex
	uploaded time.Time // when the rows will be there
	busy     float64   // the share of it that the running packs want
}

var errDied = errors.New("the device fell off the bus")

func (d *madeUpDevice) Suits(mlp.Run) error { return nil }
func (d *madeUpDevice) PacksAtOnce() int    { return 8 }
func (d *madeUpDevice) Close() error        { return nil }

const rememberedRuns = 9

func (d *madeUpDevice) RememberedSpeeds(run mlp.Run) map[int]time.Duration {
	if !d.remembers {
		return nil
	}
	k := kindOf(run)
	return map[int]time.Duration{rememberedRuns: time.Duration(max(d.latency[k], rememberedRuns*d.perRun[k]) * float64(time.Second))}
}

func (d *madeUpDevice) Prepare(ctx context.Context, jobs []*mlp.Job) error {
	seconds := d.build
	if !d.lateUpload {
		seconds = max(seconds, d.uploadLeft())
	}
	// Builds that ended at the same instant would be heard of in a random order. Those of large batches end last.
	return sleep(ctx, seconds+float64(jobs[0].Batch)*1e-6)
}

func (d *madeUpDevice) uploadLeft() (seconds float64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.uploaded.IsZero() {
		d.uploaded = time.Now().Add(time.Duration(d.upload * float64(time.Second)))
	}
	return max(0, time.Until(d.uploaded).Seconds())
}

func (d *madeUpDevice) occupy(share float64) (slowDown float64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.busy += share
	return max(1, d.busy)
}

func (d *madeUpDevice) Advance(ctx context.Context, jobs []*mlp.Job, observer mlp.Observer) error {
	const burst = 0.05
	d.packs.Add(1)
	if d.sharesProcessor {
		d.crowded.Add(1)
		defer d.crowded.Add(-1)
	}
	k, err := kindOf(jobs[0].Run), sleep(ctx, packStart+d.uploadLeft())
	if err == nil {
		observer.(*assignment).Loaded()
	}
	for ; len(jobs) > 0 && err == nil; jobs = slices.DeleteFunc(jobs, (*mlp.Job).Finished) {
		work := d.perRun[k] * float64(len(jobs))
		alone := max(d.latency[k], work)
		epoch := alone * d.occupy(work/alone)
		epochs := max(1, int(burst/epoch))
		for _, job := range jobs { // a burst ends with the shortest run
			epochs = min(epochs, job.Until-max(0, job.Epoch()))
		}
		err = sleep(ctx, epoch*float64(epochs))
		d.occupy(-work / alone)
		if d.diesAt > 0 && time.Since(d.began).Seconds() > d.diesAt {
			return errDied
		}
		for _, job := range jobs {
			if err == nil {
				record(job, epochs, epoch*float64(epochs), observer)
			}
		}
	}
	return err
}

// ready is when one more kind could start on the device. With one thread, builds go one after another.
func (d deviceModel) ready(threads int, last float64) float64 {
	first := max(d.build, d.upload)
	if d.lateUpload {
		first = d.build + d.upload
	}
	if threads == 1 {
		return max(first, last+d.build)
	}
	return first
}

// group is some runs that are alike.
type group struct{ kind, epochs, runs int }

// bestFixedDivision tries every way to give each run one worker for good, with all speeds known. It
// flatters the division: the cores share their work almost perfectly, and a device loses nothing by starting.
func bestFixedDivision(groups []group, threads int, devices []deviceModel) float64 {
	type load struct {
		work, longest byKind
		inTurns       float64 // the longest that one core needs for its share of any group
	}
	loads := make([]load, 1+len(devices))
	finish := func() (last float64) {
		var crowdedFor float64
		for i, d := range devices {
			var ready, work, end float64
			for _, k := range []int{1, 0} {
				if l := loads[1+i]; l.work[k] > 0 {
					ready = d.ready(threads, ready)
					work = max(work, ready) + l.work[k]*d.perRun[k]
					end = max(end, work, ready+l.longest[k]*d.latency[k])
				}
			}
			if d.diesAt > 0 && end > d.diesAt {
				end = 1e9
			}
			if last = max(last, end); d.sharesProcessor {
				crowdedFor = max(crowdedFor, end-ready)
			}
		}
		c := loads[0]
		cores := max((c.work[0]*coreEpoch[0]+c.work[1]*coreEpoch[1])/float64(threads), c.inTurns)
		return max(last, cores+crowdedFor/3)
	}
	var deal func(at, left, worker int) float64
	deal = func(at, left, worker int) float64 {
		if worker == len(loads) {
			if at+1 == len(groups) {
				return finish()
			}
			return deal(at+1, groups[at+1].runs, 0)
		}
		g, before, best, least := groups[at], loads[worker], 1e18, 0
		if worker == len(loads)-1 {
			least = left
		}
		for n := least; n <= left; n++ {
			if loads[worker] = before; n > 0 {
				loads[worker].work[g.kind] += float64(n * g.epochs)
				loads[worker].longest[g.kind] = max(before.longest[g.kind], float64(g.epochs))
				loads[worker].inTurns = max(before.inTurns, float64(mlp.CeilDiv(n, threads)*g.epochs)*coreEpoch[g.kind])
			}
			best = min(best, deal(at, left-n, worker+1))
		}
		loads[worker] = before
		return best
	}
	return deal(0, groups[0].runs, 0)
}
