package host

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

func longestFirst(jobs []*mlp.Job) []*mlp.Job {
	seconds := make(map[*mlp.Job]float64, len(jobs))
	for _, job := range jobs {
		seconds[job] = coreSeconds(job)
	}
	return slices.SortedStableFunc(slices.Values(jobs), func(a, b *mlp.Job) int { return cmp.Compare(seconds[b], seconds[a]) })
}

// worthAGPU reports whether the jobs that a GPU could take would keep the cores longer than it takes to start one.
func worthAGPU(jobs []*mlp.Job, threads int) bool {
	portable := slices.DeleteFunc(slices.Clone(jobs), func(job *mlp.Job) bool { return job.CPUOnly() })
	return len(portable) > 0 && totalCoreSeconds(portable)/float64(min(threads, len(portable))) > gpuStartSeconds
}

// divide shares jobs, longest first, between the cores and the GPUs. Batches go
// to the GPUs. The cores take the longest on-line runs, at least one each, and
// then as many more as gets everything done soonest.
func divide(jobs []*mlp.Job, threads int, gpus []cl.Device) (cores, devices []*mlp.Job) {
	var online []*mlp.Job
	var load gpuLoad
	for _, job := range jobs {
		switch {
		case job.CPUOnly():
			cores = append(cores, job)
		case job.Batch == Online:
			online = append(online, job)
		default:
			devices = append(devices, job)
			load.add(job)
		}
	}
	if len(online) == 0 {
		return cores, devices
	}
	// Start with all the on-line runs on the cores, and move the shortest over one by one.
	onCores := totalCoreSeconds(cores) + totalCoreSeconds(online)
	coresFinish := func() float64 { return max(coreSeconds(online[0]), onCores/float64(threads)) }
	kept, soonest := len(online), max(coresFinish(), load.seconds(gpus))
	for n := len(online) - 1; n >= max(1, threads-len(cores)); n-- {
		load.add(online[n])
		onCores -= coreSeconds(online[n])
		if finish := max(coresFinish(), gpuStartSeconds+load.seconds(gpus)); finish < soonest {
			kept, soonest = n, finish
		}
	}
	return longestFirst(append(cores, online[:kept]...)), append(devices, online[kept:]...)
}

// shareBySpeed deals jobs, longest first, each to the device that would be done with it soonest.
func shareBySpeed(jobs []*mlp.Job, speeds []float64) [][]*mlp.Job {
	shares, loads := make([][]*mlp.Job, len(speeds)), make([]float64, len(speeds))
	for _, job := range jobs {
		seconds, best := coreSeconds(job), 0
		for i := range speeds {
			if (loads[i]+seconds)/speeds[i] < (loads[best]+seconds)/speeds[best] {
				best = i
			}
		}
		shares[best], loads[best] = append(shares[best], job), loads[best]+seconds
	}
	return shares
}

// measureSpeed trains throw-away copies of the longest jobs for a moment, and
// returns how many cores' worth of them the worker gets through.
func (m Machine) measureSpeed(ctx context.Context, w *worker, jobs []*mlp.Job, refresh time.Duration) (float64, error) {
	const sampleRuns, enough = 32, 200 * time.Millisecond
	var sample []*mlp.Job
	for _, job := range jobs {
		if job.Trial.Data == jobs[0].Trial.Data && job.Batch == jobs[0].Batch && len(sample) < sampleRuns {
			sample = append(sample, &mlp.Job{Run: job.Run})
		}
	}
	if err := m.prepare(ctx, w, sample, refresh); err != nil {
		return 0, err
	}
	var work float64
	var spent time.Duration
	for epochs := 1; spent < enough; {
		for _, job := range sample {
			job.State, job.Until = mlp.State{}, epochs
		}
		began := time.Now()
		if err := w.trainer.Advance(ctx, sample, mlp.Unobserved{}); err != nil {
			return 0, err
		}
		took, cutShort := time.Since(began), !slices.ContainsFunc(sample, func(job *mlp.Job) bool { return job.Epoch() == epochs })
		if took < enough && !cutShort && 4*epochs <= epochsLeft(jobs[0]) {
			epochs *= 4
			continue
		}
		// Runs too short to time are repeated. One that diverged or lost patience did less work.
		spent += took
		for _, job := range sample {
			work += epochSeconds(job) * float64(job.Epoch())
		}
	}
	return work / spent.Seconds(), nil
}
