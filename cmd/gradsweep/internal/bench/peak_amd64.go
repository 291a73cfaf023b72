package bench

import "golang.org/x/sys/cpu"

var vectorLoops = []peakLoop{
	{"avx512", cpu.X86.HasAVX512F, 12 * 16, avx512MultiplyAdds},
	{"avx2", cpu.X86.HasAVX2 && cpu.X86.HasFMA, 12 * 8, avx2MultiplyAdds},
}

// Each runs twelve independent chains of multiply-adds, for one round or more.
func avx512MultiplyAdds(rounds int)
func avx2MultiplyAdds(rounds int)
