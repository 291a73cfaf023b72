package vector

import (
	"context"
	"sync"
	"sync/atomic"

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
	var (
		taken atomic.Int64
		done  sync.WaitGroup
	)
	work := func(w *workspace) {
		for piece := int(taken.Add(1)) - 1; piece < pieces; piece = int(taken.Add(1)) - 1 {
			do(w, piece)
			done.Done()
		}
	}
	done.Add(pieces)
	for _, w := range n.workspaces[1:cores] {
		go work(w)
	}
	work(n.workspaces[0])
	done.Wait()
	for _, w := range n.workspaces[:cores] {
		w.collect(counts)
	}
	return ctx.Err()
}

func (w *workspace) collect(counts *mlp.Counts) {
	counts.Add(w.counts, 1)
	w.counts = mlp.Counts{}
}
