package kernels

import (
	"context"
	"sync"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// handover passes a wave's results to its caller's jobs and observer, which the wave never touches itself.
// After cut it passes nothing, so the caller may return while the wave is still stuck in the driver.
type handover struct {
	jobs     []*mlp.Job
	observer mlp.Observer

	mutex sync.Mutex
	isCut bool
}

// loaded tells an observer that times the device that the uploads are over, and training begins.
func (h *handover) loaded() {
	if timing, ok := h.observer.(interface{ Loaded() }); ok {
		timing.Loaded()
	}
}

// advanced tells of a job's progress. A state, unless nil, has just been fetched, after so much more training time.
func (h *handover) advanced(i, points int, state *mlp.State, took time.Duration) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.isCut {
		return context.Canceled
	}
	job := h.jobs[i]
	if state != nil {
		job.State, job.Took = state.Clone(), job.Took+took
	}
	h.observer.Advanced(job, points)
	if job.Finished() {
		return h.observer.Finished(job)
	}
	return nil
}

func (h *handover) cut() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.isCut = true
}
