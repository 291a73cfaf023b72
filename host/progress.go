package host

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Progress says how far the training has come. It starts again from 0 when more is begun, as under Extend.
type Progress struct {
	// Fraction is the share of the work that is done, from 0 to 1.
	Fraction       float64
	RunsDone, Runs int
	// Left is a guess at the time to go, and 0 until there is one.
	Elapsed, Left time.Duration
}

const progressInterval = 200 * time.Millisecond

// meter reports progress at intervals, until it is stopped.
type meter struct {
	began    time.Time
	runs     int
	runsDone atomic.Int64
	stop     func()

	mutex   sync.Mutex
	gauges  []*gauge
	earlier int64 // work done under gauges that have been replaced
}

// gauge follows one shift. Work is in guessed nanoseconds of a core.
type gauge struct {
	meter       *meter
	perEpoch    map[*mlp.Job]int64
	total, done atomic.Int64
	began       atomic.Pointer[time.Time]
}

func startMeter(report func(Progress), runs int) *meter {
	m := &meter{began: time.Now(), runs: runs}
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ticks:
				report(m.progress())
			case <-stopped:
				return
			}
		}
	})
	m.stop = func() {
		close(stopped)
		reporter.Wait()
		if runs > 0 {
			report(m.progress())
		}
	}
	return m
}

// watch returns a gauge for each shift, in place of the earlier ones.
func (m *meter) watch(shifts []shift) []*gauge {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, g := range m.gauges {
		m.earlier += g.done.Load()
	}
	m.gauges = make([]*gauge, len(shifts))
	for i, s := range shifts {
		g := &gauge{meter: m, perEpoch: map[*mlp.Job]int64{}}
		for _, job := range s.jobs {
			g.perEpoch[job] = 1 + int64(epochSeconds(job)*1e9)
			g.total.Add(g.perEpoch[job] * int64(epochsLeft(job)))
		}
		m.gauges[i] = g
	}
	return m.gauges
}

func (g *gauge) start() { g.began.Store(new(time.Now())) }

func (g *gauge) advanced(job *mlp.Job, epochs int) { g.done.Add(g.perEpoch[job] * int64(epochs)) }

// finished writes off the epochs that a run did not need.
func (g *gauge) finished(job *mlp.Job) {
	g.total.Add(-g.perEpoch[job] * int64(epochsLeft(job)))
	g.meter.runsDone.Add(1)
}

func (m *meter) progress() Progress {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	p := Progress{RunsDone: int(m.runsDone.Load()), Runs: m.runs, Elapsed: time.Since(m.began)}
	allDone, all := m.earlier, m.earlier
	for _, g := range m.gauges {
		done, total := g.done.Load(), g.total.Load()
		allDone, all = allDone+done, all+total
		// Each worker has its own pace, and the slowest decides.
		if began := g.began.Load(); began != nil && done > 0 {
			p.Left = max(p.Left, time.Duration(float64(time.Since(*began))*float64(total-done)/float64(done)))
		}
	}
	if all > 0 {
		p.Fraction = float64(allDone) / float64(all)
	}
	return p
}
