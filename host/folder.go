package host

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// DefaultFolder names a folder under gradsweep-results for a sweep. The name
// follows from the data and the grid's seed, split, scaling, NoShuffle, SplitByRow and Folds, so any grid
// that shares those adds to the same folder. Ladders have a folder apart from other grids.
func DefaultFolder(data []*Data, grid Grid, shard Shard) string {
	const longestStem = 40
	identities := make([]string, len(data))
	for i, d := range data {
		identities[i] = fmt.Sprintf("%q %s", d.set.Name, d.set.Hash)
	}
	slices.Sort(identities)
	stem := fmt.Sprintf("%d-sets", len(data))
	if len(data) == 1 {
		stem = unsafeInName.ReplaceAllString(data[0].set.Name, "-")
		stem = strings.Trim(stem[:min(len(stem), longestStem)], "-")
	}
	if stem == "" {
		stem = "data"
	}
	identity := fmt.Append(nil, identities, grid.Seed, grid.Split, grid.Scale)
	if grid.NoShuffle {
		identity = append(identity, " no-shuffle"...)
	}
	if !grid.SplitByRow {
		identity = append(identity, " together"...)
	}
	if grid.Folds > 0 {
		identity = fmt.Append(identity, " folds ", grid.Folds)
	}
	if grid.Ladder {
		identity = append(identity, " ladder"...)
	}
	sum := sha256.Sum256(identity)
	name := fmt.Sprintf("%s-seed%d-%x", stem, grid.Seed, sum[:4])
	if shard != (Shard{}) {
		name += fmt.Sprintf("-shard-%d-of-%d", shard.Index, shard.Count)
	}
	return filepath.Join("gradsweep-results", name)
}
