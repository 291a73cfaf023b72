package mlp

// Data is an encoded data set, not yet scaled. Every trial shares one copy.
type Data struct {
	Inputs, Classes int
	Raw             []float32 // rows by inputs; NaN is a missing cell
	Labels          []int32   // each row's class, from 0
	// Targets is nil except in a regression, which has one output, and 0 for every label.
	Targets []float32
}

// Row returns one row's raw inputs.
func (d *Data) Row(row int) []float32 { return d.Raw[row*d.Inputs:][:d.Inputs] }

// Parts gives the number of rows in each part of a split.
type Parts struct {
	Train   int `json:"train"`
	Holdout int `json:"holdout"`
	Test    int `json:"test"`
}

// Span is the positions from From up to, but without, To.
type Span struct{ From, To int }

// Len is the number of positions.
func (s Span) Len() int { return s.To - s.From }

// Rows is the size of all three parts.
func (p Parts) Rows() int { return p.Train + p.Holdout + p.Test }

// HoldoutSpan locates the hold-out rows, or the training rows if none are held out.
func (p Parts) HoldoutSpan() Span {
	if p.Holdout == 0 {
		return Span{0, p.Train}
	}
	return Span{p.Train, p.Train + p.Holdout}
}

// TestSpan locates the test rows.
func (p Parts) TestSpan() Span { return Span{p.Train + p.Holdout, p.Rows()} }

// Trial is one split of the data, with the scaling fitted on its training rows.
type Trial struct {
	Data  *Data
	Seed  uint64
	Index int
	Parts Parts
	// Rows maps a position to a row of Data: training rows, then hold-out rows, then test rows.
	Rows []int32
	// If the Scaling has Sources, Data is a copy that they have already expanded.
	Scaling
	// StandardiseTargets sets these in a regression.
	targetLabels                    []int32
	holdoutVariation, testVariation float64
	// KeepOrder says that no epoch shuffles the training rows.
	KeepOrder bool
}

// Pattern writes the scaled inputs at a position into inputs, and returns the label.
func (t *Trial) Pattern(position int, inputs []float32) int {
	row := int(t.Rows[position])
	t.Apply(inputs, t.Data.Row(row))
	return int(t.Labels()[row])
}
