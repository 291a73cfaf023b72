package kernels

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// rowSet has the scaled rows of some trials on the device, each in its trial's order. The
// trials have the same numbers of rows and inputs. Any number of waves may read it at once.
type rowSet struct {
	// slots says where in the buffers each trial lies.
	slots          map[*mlp.Trial]int
	bytes          int64
	inputs, labels *cl.Buffer
	filled         *task[struct{}]

	// The mutex of deviceMemory guards the rest.
	users int
	// unwanted says that the set is to go once it has no users.
	unwanted bool
}

// trialBytes is what one trial takes in each buffer of a rowSet.
func trialBytes(rows, inputs int) (inputBytes, labelBytes int64) {
	return 4 * int64(rows) * int64(patternFloats(inputs)), 4 * int64(rows)
}

func newRowSet(trials []*mlp.Trial) *rowSet {
	inputs, labels := trialBytes(trials[0].Parts.Rows(), trials[0].Data.Inputs)
	set := &rowSet{slots: map[*mlp.Trial]int{}, bytes: int64(len(trials)) * (inputs + labels)}
	for slot, trial := range trials {
		set.slots[trial] = slot
	}
	return set
}

func (s *rowSet) has(trial *mlp.Trial) bool {
	_, there := s.slots[trial]
	return there
}

// count returns how many of the trials the set has.
func (s *rowSet) count(trials []*mlp.Trial) (n int) {
	for _, trial := range trials {
		n += flag(s.has(trial))
	}
	return n
}

// fill makes a set's buffers. A trial that one of the sources has is copied on the device, and the others are uploaded.
func (t *Trainer) fill(ctx context.Context, set *rowSet, trials []*mlp.Trial, sources []*rowSet) error {
	for _, source := range sources {
		if _, err := source.filled.wait(ctx); err != nil {
			return err
		}
	}
	inputs, labels := trialBytes(trials[0].Parts.Rows(), trials[0].Data.Inputs)
	var c connection
	return t.connect(&c, func() error {
		set.inputs, set.labels = c.newBuffer(int64(len(trials))*inputs), c.newBuffer(int64(len(trials))*labels)
		for slot, trial := range trials {
			i := slices.IndexFunc(sources, func(s *rowSet) bool { return s.has(trial) })
			if i < 0 {
				t.uploadTrial(ctx, &c, set, trial)
				continue
			}
			source, to, from := sources[i], int64(slot), int64(sources[i].slots[trial])
			c.call(func() error { return c.queue.Copy(set.inputs, to*inputs, source.inputs, from*inputs, inputs) })
			c.call(func() error { return c.queue.Copy(set.labels, to*labels, source.labels, from*labels, labels) })
		}
		c.wait()
		return cmp.Or(c.err, ctx.Err())
	})
}

// uploadTrial has every core scale a megabyte of rows at a time, and take its turn to send them.
func (t *Trainer) uploadTrial(ctx context.Context, c *connection, set *rowSet, trial *mlp.Trial) {
	rows, width := trial.Parts.Rows(), patternFloats(trial.Data.Inputs)
	chunk, first := min(rows, max(1, 1<<18/width)), set.slots[trial]*rows
	var taken atomic.Int64
	var sending sync.Mutex
	var cores sync.WaitGroup
	for range min(cmp.Or(t.options.Threads, runtime.GOMAXPROCS(0)), mlp.CeilDiv(rows, chunk)) {
		cores.Go(func() {
			inputs, labels := make([]float32, chunk*width), make([]int32, chunk)
			for failed := false; !failed && ctx.Err() == nil; {
				from := int(taken.Add(int64(chunk))) - chunk
				n := min(chunk, rows-from)
				if n <= 0 {
					return
				}
				for i := range n {
					labels[i] = int32(trial.Pattern(from+i, inputs[i*width:]))
					inputs[i*width+trial.Data.Inputs] = 1
				}
				sending.Lock()
				write(c, set.inputs, (first+from)*width, inputs[:n*width])
				write(c, set.labels, first+from, labels[:n])
				failed = c.err != nil
				sending.Unlock()
			}
		})
	}
	cores.Wait()
}
