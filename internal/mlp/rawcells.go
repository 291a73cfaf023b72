package mlp

// NewRaw returns zeros for Data.Raw. Training reads the rows in random order,
// so on ordinary pages nearly every row of a large table would miss the processor's cache of addresses.
func NewRaw(rows, inputs int) []float32 {
	const largeCells = 1 << 20
	cells := make([]float32, rows*inputs)
	if len(cells) >= largeCells {
		askForHugePages(cells)
	}
	return cells
}
