//go:build !amd64

package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

func fastestPass(run mlp.Run, weights []float32) forwardPass { return plainPass(run, weights) }
