package bundled

import (
	"fmt"
	"strings"
)

const xorCSV = "x1,x2,class\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"

// quarterWave holds sin(k pi/16). math.Sin may differ between processors.
var quarterWave = [...]float64{
	0, 0.1950903220161282, 0.3826834323650898, 0.5555702330196022, 0.7071067811865475,
	0.8314696123025452, 0.9238795325112867, 0.9807852804032304, 1,
}

// sine returns sin(k pi/16).
func sine(k int) float64 {
	switch k %= 32; {
	case k > 16:
		return -sine(k - 16)
	case k > 8:
		return quarterWave[16-k]
	}
	return quarterWave[k]
}

// spiralsCSV draws two spirals of three turns and 97 points, each the other's mirror through the origin.
func spiralsCSV() string {
	var csv strings.Builder
	csv.WriteString("x,y,class\n")
	for i := range 97 {
		radius := float64(104-i) / 16
		x, y := radius*sine(i), radius*sine(i+8)
		fmt.Fprintf(&csv, "%g,%g,1\n%g,%g,0\n", x, y, -x, -y)
	}
	return csv.String()
}
