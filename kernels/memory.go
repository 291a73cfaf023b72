package kernels

import (
	"context"
	"slices"
	"sync"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// deviceMemory shares the device's memory between the waves. Rows stay
// after their waves have ended, for later packs and rounds, until the room is needed.
type deviceMemory struct {
	*Trainer

	mutex sync.Mutex
	used  int64
	sets  []*rowSet // the least recently used first
	// leaving counts the sets whose buffers are being released.
	leaving int
	// waiters are closed when memory is given back.
	waiters []chan struct{}
}

// take waits for some bytes, and for a set with the trials' rows, which may not be filled yet. giveBack must follow.
func (m *deviceMemory) take(ctx context.Context, bytes int64, trials []*mlp.Trial) (*rowSet, error) {
	for {
		m.mutex.Lock()
		if set := m.takeIfFree(bytes, trials); set != nil {
			m.mutex.Unlock()
			return set, nil
		}
		m.dropOneIdleSet(trials)
		givenBack := make(chan struct{})
		m.waiters = append(m.waiters, givenBack)
		m.mutex.Unlock()
		select {
		case <-givenBack:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-m.background.ctx.Done():
			return nil, context.Cause(m.background.ctx)
		}
	}
}

// tryTake takes some bytes if they are free.
func (m *deviceMemory) tryTake(bytes int64) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.used+bytes > m.room.bytes {
		return false
	}
	m.used += bytes
	return true
}

// preload begins to upload the trials' rows. It returns nil if that would push others out.
func (m *deviceMemory) preload(trials []*mlp.Trial) *rowSet {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	set := m.takeIfFree(0, trials)
	if set != nil {
		set.users--
	}
	return set
}

// giveBack returns some bytes, and ends a use of a set unless that is nil.
func (m *deviceMemory) giveBack(bytes int64, set *rowSet) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.used -= bytes; set != nil {
		set.users--
	}
	m.tidy()
}

// forget drops the rows of a trial that will not be trained again.
func (m *deviceMemory) forget(trial *mlp.Trial) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, set := range m.sets {
		set.unwanted = set.unwanted || set.has(trial)
	}
	m.tidy()
}

// The methods below need the mutex.

func (m *deviceMemory) find(trials []*mlp.Trial) *rowSet {
	for _, set := range m.sets {
		if !set.unwanted && set.count(trials) == len(trials) {
			return set
		}
	}
	return nil
}

func (m *deviceMemory) takeIfFree(bytes int64, trials []*mlp.Trial) *rowSet {
	set := m.find(trials)
	isNew := set == nil
	if isNew {
		set = newRowSet(trials)
		bytes += set.bytes
	}
	if m.used+bytes > m.room.bytes {
		return nil
	}
	if m.used += bytes; isNew {
		m.startFilling(set, trials)
	}
	set.users++
	m.sets = append(slices.DeleteFunc(m.sets, func(other *rowSet) bool { return other == set }), set)
	return set
}

// startFilling does not depend on any caller's context, so that an upload is not lost when its wave is called off.
func (m *deviceMemory) startFilling(set *rowSet, trials []*mlp.Trial) {
	var sources []*rowSet
	for _, other := range m.sets {
		if shared := other.count(trials); shared > 0 && !other.unwanted {
			sources = append(sources, other)
			other.users++
			other.unwanted = shared == len(other.slots) // the new set will have all that it has
		}
	}
	set.users++
	set.filled = start(m.background, func(ctx context.Context) (struct{}, error) {
		err := m.fill(ctx, set, trials, sources)
		m.mutex.Lock()
		defer m.mutex.Unlock()
		for _, used := range append(sources, set) {
			used.users--
		}
		set.unwanted = set.unwanted || err != nil
		m.tidy()
		return struct{}{}, err
	})
}

// dropOneIdleSet makes room for a wave of the trials. A set that has their rows, and
// others too, goes only when nothing else is on the device and it is still in the way.
func (m *deviceMemory) dropOneIdleSet(trials []*mlp.Trial) {
	needed := m.find(trials)
	i := slices.IndexFunc(m.sets, func(set *rowSet) bool { return set.users == 0 && (set != needed || m.used == set.bytes) })
	if i >= 0 && m.leaving == 0 {
		m.sets[i].unwanted = true
		m.tidy()
	}
}

// tidy releases the unwanted sets that nothing uses, and has the waiting waves look again.
func (m *deviceMemory) tidy() {
	m.sets = slices.DeleteFunc(m.sets, func(set *rowSet) bool {
		if set.unwanted && set.users == 0 {
			m.leaving++
			start(m.background, func(context.Context) (struct{}, error) { return struct{}{}, m.release(set) })
			return true
		}
		return false
	})
	for _, waiter := range m.waiters {
		close(waiter)
	}
	m.waiters = nil
}

// release runs in the background, without the mutex, since the driver may block.
func (m *deviceMemory) release(set *rowSet) error {
	c := connection{releases: []func() error{set.inputs.Release, set.labels.Release}}
	err := m.connect(&c, func() error { return nil })
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.leaving, m.used = m.leaving-1, m.used-set.bytes
	m.tidy()
	return err
}
