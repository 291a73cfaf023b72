package kernels

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// packs groups the jobs that can share launches, in the order of their first members.
func packs(jobs []*mlp.Job) [][]*mlp.Job {
	var packs [][]*mlp.Job
	index := map[string]int{}
	for _, job := range jobs {
		key := shapeOf(job.Run).key()
		if _, there := index[key]; !there {
			index[key], packs = len(packs), append(packs, nil)
		}
		packs[index[key]] = append(packs[index[key]], job)
	}
	for _, pack := range packs {
		// With the runs of a trial together, a pack that goes in waves seldom needs the same rows in two of them.
		slices.SortStableFunc(pack, func(a, b *mlp.Job) int {
			return cmp.Or(cmp.Compare(b.Until-b.Epoch(), a.Until-a.Epoch()), cmp.Compare(a.Trial.Index, b.Trial.Index))
		})
	}
	return packs
}

// room is what a wave may take of a device.
type room struct {
	bytes, largestBuffer int64
	// multiplyAdds is how many even a slow kernel does in the time that a launch may last.
	multiplyAdds int64
}

func roomOf(d cl.Device) room {
	const cyclesForEachMHz = 100_000 // in 100 ms
	return room{
		bytes:         d.Memory / 2, // the display and other programs need theirs
		largestBuffer: d.MaxAllocation,
		multiplyAdds:  int64(max(1, d.ComputeUnits)) * int64(max(1000, d.ClockMHz)) * cyclesForEachMHz,
	}
}

// needs returns the wave's bytes in all, and whether they fit.
func (w *wave) needs(r room) (bytes int64, fits bool) {
	inputs, labels := trialBytes(w.parts.Rows(), w.net[0])
	trials := int64(w.trialCount)
	bytes, largest := trials*(inputs+labels), trials*inputs
	for _, a := range w.allocations() {
		bytes, largest = bytes+a.bytes, max(largest, a.bytes)
	}
	return bytes, bytes <= r.bytes && largest <= r.largestBuffer
}

const (
	mostWaveRuns     = 1 << 15 // NVIDIA's limit for a launch's second dimension is twice this
	mostJournalLines = 1 << 17
	mostBurstPoints  = 2048
	// More blocks in flight than this fill no device any better.
	mostBlocksInFlight = 1 << 13
)

// nextWave takes as many of the pack's first jobs as have room, and whose
// smallest step, one block of each, is short enough for a launch.
// Its kernels need so many floats of scratch for each pattern.
func nextWave(s shape, scratchFloats int, pack []*mlp.Job, r room) (*wave, error) {
	mostRuns := min(mostWaveRuns, max(1, r.multiplyAdds/int64(s.net.Weights()*mlp.Block)))
	w := &wave{shape: s}
	trials := map[*mlp.Trial]bool{}
	for _, job := range pack[:min(len(pack), int(mostRuns))] {
		trials[job.Trial] = true
		fitted, runs := w.sizes, w.runCount+1
		w.sizes = sizes{runCount: runs, trialCount: len(trials), slots: 1, journalPoints: 1, scratchFloats: scratchFloats}
		bytes, fits := w.needs(r)
		if !fits && runs == 1 {
			return nil, fmt.Errorf("one run of %v on %d rows needs %d MB of device memory, and %d MB can be used, at most %d MB in one piece",
				s.net, s.parts.Rows(), bytes>>20, r.bytes>>20, r.largestBuffer>>20)
		}
		if !fits {
			w.sizes = fitted
			break
		}
	}
	w.jobs, w.live, w.lessonRows = copies(pack[:w.runCount]), w.runCount, s.parts.Train

	blocks := mlp.CeilDiv(max(s.batch, s.scored().Len()), mlp.Block)
	w.widen(&w.slots, min(blocks, mlp.CeilDiv(mostBlocksInFlight, w.runCount)), r)
	w.widen(&w.journalPoints, min(mostBurstPoints, mostJournalLines/w.runCount), r)
	return w, nil
}

// widen raises one of the wave's sizes from 1 to as much of want as there is room for.
func (w *wave) widen(size *int, want int, r room) {
	for *size = want; *size > 1; *size /= 2 {
		if _, fits := w.needs(r); fits {
			return
		}
	}
}
