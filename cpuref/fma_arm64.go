package cpuref

// fma returns a*b + c, rounded once. On arm64 the compiler makes the expression
// one FMADDS; the conversion keeps it from fusing a product passed as c instead.
func fma(a, b, c float32) float32 {
	if !compilerFuses {
		return emulatedFMA(a, b, c)
	}
	return a*b + float32(c)
}

// The language allows that fusing, but does not promise it.
var (
	fusingProbe   float32 = 1 + 0x1p-12
	compilerFuses         = fusingProbe*fusingProbe+float32(-fusingProbe) == emulatedFMA(fusingProbe, fusingProbe, -fusingProbe)
)
