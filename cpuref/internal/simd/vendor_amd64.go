package simd

import "github.com/klauspost/cpuid/v2"

// onlyOnAMD is the percentage on AMD's processors, and 0 on others. On Intel's Ice Lake a sparse product
// is slower than a whole one at the shares of zeros that ReLU gives.
func onlyOnAMD(percent int) int {
	if cpuid.CPU.IsVendor(cpuid.AMD) {
		return percent
	}
	return 0
}
