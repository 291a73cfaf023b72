package kernels

import (
	"maps"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// packSpeed is the time that an epoch took for a pack of so many runs.
type packSpeed struct {
	Runs  int           `json:"runs"`
	Epoch time.Duration `json:"epoch_nanoseconds"`
}

// noteSpeed keeps the best speed in each size class: whatever else the device does can only slow a pack down.
func (t *tuner) noteSpeed(runs int, epoch time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if best, there := t.speeds[classOf(runs)]; !there || epoch/time.Duration(runs) < best.Epoch/time.Duration(best.Runs) {
		t.speeds[classOf(runs)] = packSpeed{runs, epoch}
	}
}

func (t *tuner) rememberSpeeds() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if !t.fixed && len(t.speeds) > 0 {
		t.source.rememberSpeeds(t.speeds)
	}
}

// storedSpeeds is a file of the cache, beside the shape's variants.
type storedSpeeds struct {
	Version int                     `json:"version"`
	Speeds  map[sizeClass]packSpeed `json:"speeds"`
}

func (b builder) speedsFile() string { return digest(b.identity()+b.shape.key()) + "-speeds.json" }

func (b builder) recallSpeeds() map[sizeClass]packSpeed {
	var stored storedSpeeds
	sound := map[sizeClass]packSpeed{}
	if b.cache.read(b.speedsFile(), &stored) && stored.Version == cacheVersion {
		for _, speed := range stored.Speeds {
			if 1 <= speed.Runs && speed.Runs <= mostStoredRuns && speed.Epoch > 0 {
				sound[classOf(speed.Runs)] = speed
			}
		}
	}
	return sound
}

func (b builder) rememberSpeeds(measured map[sizeClass]packSpeed) {
	all := b.recallSpeeds()
	maps.Copy(all, measured)
	b.cache.write(b.speedsFile(), storedSpeeds{cacheVersion, all})
}

// RememberedSpeeds returns the time of an epoch that earlier trainers measured
// on this device for packs like the run, by the number of runs in the pack.
func (t *Trainer) RememberedSpeeds(run mlp.Run) map[int]time.Duration {
	byRuns := map[int]time.Duration{}
	for _, speed := range t.builderFor(run).recallSpeeds() {
		byRuns[speed.Runs] = speed.Epoch
	}
	return byRuns
}
