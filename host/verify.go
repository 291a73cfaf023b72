package host

import (
	"cmp"
	"context"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/machine"
	"github.com/gradsweep/gradsweep/internal/plan"
	"github.com/gradsweep/gradsweep/internal/verify"
)

// The outcome of a cross-check, and its parts. Package [api] lists their fields.
type (
	Verification  = api.Verification
	RunCheck      = api.RunCheck
	Outcome       = api.Outcome
	GradientCheck = api.GradientCheck
)

// Verify trains a grid on the CPU and on the machine's device, "opencl" by default, and compares the
// two. It also checks any kernel variants remembered for the grid. A difference is no error: see [api.Verification.Equal].
func Verify(ctx context.Context, data *Data, grid Grid, machine Machine) (*Verification, error) {
	return VerifyAll(ctx, data, []Grid{grid}, machine)
}

// VerifyAll is [Verify] for several grids, with one verdict.
func VerifyAll(ctx context.Context, data *Data, grids []Grid, m Machine) (_ *Verification, err error) {
	plans := make([]*plan.Plan, len(grids))
	for i, grid := range grids {
		if plans[i], err = newPlan([]*Data{data}, grid, 1); err != nil {
			return nil, err
		}
	}
	return verify.Plans(ctx, plans, machine.Machine(m))
}

// VerifyStoredOptions are the choices of [VerifyStored].
type VerifyStoredOptions struct {
	// Machine's device, "opencl" by default, trains what the CPU stored. The CPU trains the rest.
	Machine
	// All trains every run again. Otherwise a sample is: the shortest of each
	// kind, and at most 16. Every run's digest and counts are checked regardless.
	All bool
	// Data stands in for the stored data sets of the same names, where those
	// cannot be read again from where they came.
	Data []*Data
}

// VerifyStored cross-checks the sweep in a folder, by training its runs again on a trainer other
// than the one that made them. A difference, or a lost result, is no error: see [api.Verification.Equal].
func VerifyStored(ctx context.Context, dir string, options VerifyStoredOptions) (*Verification, error) {
	if err := cmp.Or(checkLoaded(options.Data), checkNotFitFolder(dir)); err != nil {
		return nil, err
	}
	stored := verify.StoredOptions{Machine: machine.Machine(options.Machine), All: options.All}
	for _, d := range options.Data {
		stored.Given = append(stored.Given, d.set)
	}
	return verify.Stored(ctx, dir, stored)
}
