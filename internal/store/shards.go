package store

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
)

// LatestSweep is the sweep that began last, or the zero Sweep.
func (s *Store) LatestSweep() Sweep {
	return slices.MaxFunc(append(s.Sweeps(), Sweep{}), func(a, b Sweep) int { return a.Began.Compare(b.Began) })
}

// LastShard is the shard that the folder took last. It is zero if there is none,
// or if an unsharded sweep of the same grid came after it.
func (s *Store) LastShard() (last Shard) {
	for _, sweep := range s.Sweeps() {
		if sweep.Shard.Count > 0 {
			last = sweep.Shard
		} else if sweep.Covers == last.Grid {
			last = Shard{}
		}
	}
	return last
}

// MissingShards lists the other shards of LastShard's grid that the folder has no record of.
func (s *Store) MissingShards() []string {
	begun := map[Shard]string{}
	for _, sweep := range s.Sweeps() {
		begun[sweep.Shard] = s.dir
	}
	missing, _ := lacking(s.LastShard(), begun, nil)
	return missing
}

// mostShards bounds the work that a damaged count could ask for.
const mostShards = 1_000_000

func lacking(shard Shard, begun map[Shard]string, finished map[Shard]bool) (missing, unfinished []string) {
	for shard.Index = 0; shard.Index < min(shard.Count, mostShards); shard.Index++ {
		if dir, there := begun[shard]; !there {
			missing = append(missing, strconv.Itoa(shard.Index))
		} else if !finished[shard] {
			unfinished = append(unfinished, fmt.Sprintf("%d (in %s)", shard.Index, dir))
		}
	}
	return missing, unfinished
}

// checkShards names the shards that no folder holds whole, of the grid that each part last took a shard of.
func checkShards(parts, all []*Store) error {
	const mostNamed = 20
	begun, finished := map[Shard]string{}, map[Shard]bool{}
	for _, s := range all {
		whole := s.checkWhole() == nil
		for _, sweep := range s.Sweeps() {
			begun[sweep.Shard], finished[sweep.Shard] = s.dir, finished[sweep.Shard] || sweep.Done && whole
		}
	}
	for _, part := range parts {
		shard := part.LastShard()
		missing, unfinished := lacking(shard, begun, finished)
		var faults []string
		if len(missing) > 0 {
			faults = append(faults, "missing: "+english.Some(missing, ", ", mostNamed))
		}
		if len(unfinished) > 0 {
			faults = append(faults, "unfinished: "+english.Some(unfinished, ", ", mostNamed))
		}
		if len(faults) == 0 {
			continue
		}
		remedy := fmt.Sprintf("run the same sweep with --shard I/%d for each, and name every shard's folder", shard.Count)
		if i := slices.IndexFunc(parts, func(s *Store) bool { return s.LastShard().Count > 0 && s.LastShard().Grid != shard.Grid }); i >= 0 {
			remedy = fmt.Sprintf("%s and %s are shards of different grids, so give all shards the same data, flags and version of gradsweep", part.dir, parts[i].dir)
		}
		return badinput.New("of %d shards, these are %s; %s", shard.Count, strings.Join(faults, ", and these "), remedy)
	}
	return nil
}

// checkWhole refuses a folder that has lost results, or may have.
func (s *Store) checkWhole() error {
	const remedy = "run its sweep again, which trains only what is missing"
	if lost := s.Lost(); len(lost) > 0 {
		return refuse(s.dir, remedy, "has lost %s", english.Some(lost, "; ", 3))
	}
	if s.damaged || s.goalsLost {
		return refuse(s.dir, remedy, "is damaged")
	}
	return nil
}
