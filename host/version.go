package host

import (
	"runtime/debug"
	"slices"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
	"github.com/gradsweep/gradsweep/internal/store"
)

const (
	// ArithmeticVersion changes only with a change in some run's bits.
	ArithmeticVersion = mlp.ArithmeticVersion
	// StoreFormat and ModelFormat are the latest formats that can be read. All earlier ones can be too.
	StoreFormat = store.Version
	ModelFormat = modelfile.Version
)

const modulePath = "github.com/gradsweep/gradsweep"

// Version is the version of this module that the program was built with, or "devel".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range slices.Concat([]*debug.Module{&info.Main}, info.Deps) {
			if module.Path == modulePath && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
