package cpuref

import "github.com/gradsweep/gradsweep/internal/mlp"

func fastestPass(run mlp.Run, weights []float32) forwardPass {
	if !Vectorised() {
		return plainPass(run, weights)
	}
	v := newVector(run, weights)
	return func(inputs []float32) []float32 {
		copy(v.values[0].row(0), inputs)
		v.forward(1)
		return v.values[len(v.layers)].row(0)[:run.Trial.Data.Classes]
	}
}
