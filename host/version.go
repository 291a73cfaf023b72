package host

import (
	"runtime/debug"
	"slices"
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
