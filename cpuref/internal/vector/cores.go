package vector

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gradsweep/gradsweep/internal/mlp"
)

// workForACore is the fewest multiply-adds that repay waking a core, which takes tens of microseconds.
const workForACore = 4 << 20

// UseCores says how many cores the next calls may use. It changes no result.
func (n *Network) UseCores(cores int) { n.cores = cores }

// coresFor is how many cores some pieces of work, of so many multiply-adds in all, are worth.
func (n *Network) coresFor(pieces, multiplyAdds int) int {
	return max(1, min(n.cores, pieces, multiplyAdds/workForACore))
}

// share does some pieces of work, in any order, on as many cores as they are worth, and collects their counts.
// A core that is slow to wake delays nothing, because the others take its pieces.
func (n *Network) share(ctx context.Context, pieces, multiplyAdds int, counts *mlp.Counts, do func(w *workspace, piece int)) error {
	cores := n.coresFor(pieces, multiplyAdds)
	if cores == 1 {
		for piece := range pieces {
			do(n.workspaces[0], piece)
		}
		n.workspaces[0].collect(counts)
		return ctx.Err()
	}
	for len(n.workspaces) < cores {
		n.workspaces = append(n.workspaces, n.newWorkspace())
	}
	var taken, done atomic.Int64
	work := func(w *workspace) {
		for piece := int(taken.Add(1)) - 1; piece < pieces; piece = int(taken.Add(1)) - 1 {
			do(w, piece)
			done.Add(1)
		}
	}
	for _, w := range n.workspaces[1:cores] {
		if w.next.Swap(&work) == nil {
			go w.help()
		}
	}
	work(n.workspaces[0])
	for int(done.Load()) < pieces {
		runtime.Gosched()
	}
	for _, w := range n.workspaces[:cores] {
		w.collect(counts)
	}
	return ctx.Err()
}

func (w *workspace) collect(counts *mlp.Counts) {
	counts.Add(w.counts, 1)
	w.counts = mlp.Counts{}
}

// help does the work that share hands it. Between two batches it stays awake for a while, because waking a core takes longer than a step.
func (w *workspace) help() {
	const stayAwake = 2 * time.Millisecond
	for work := w.next.Load(); ; work = w.next.Load() {
		(*work)(w)
		for began := time.Now(); w.next.Load() == work && time.Since(began) < stayAwake; {
			runtime.Gosched()
		}
		if w.next.CompareAndSwap(work, nil) {
			return
		}
	}
}
