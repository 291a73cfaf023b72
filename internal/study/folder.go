package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gradsweep/gradsweep/internal/store"
)

// Source is a folder's stored results.
type Source interface {
	Protocol() store.Protocol
	Datasets() []store.Dataset
	Runs(ctx context.Context, dataset string) ([]*store.Run, error)
}

// AnalyseFolder studies each data set, in order of name. It holds one data set's
// runs at a time, and passes them to visit, which may read their whole curves.
func AnalyseFolder(ctx context.Context, from Source, o Options, visit func(store.Dataset, []*Family) error) (studies []*Study, err error) {
	for _, d := range slices.SortedFunc(slices.Values(from.Datasets()), func(a, b store.Dataset) int { return cmp.Compare(a.Name, b.Name) }) {
		runs, err := from.Runs(ctx, d.Name)
		if err != nil {
			return nil, fmt.Errorf("reading the runs of %q: %w", d.Name, err)
		}
		families := Families(runs, d.Parts)
		if err := visit(d, families); err != nil {
			return nil, err
		}
		studies = append(studies, analyseFamilies(from.Protocol(), d, runs, families, o))
	}
	return studies, nil
}
