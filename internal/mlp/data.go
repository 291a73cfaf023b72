package mlp

// Data is an encoded data set, not yet scaled. Every trial shares one copy.
type Data struct {
	Inputs, Classes int
	Raw             []float32 // rows by inputs; NaN is a missing cell
	Labels          []int32   // each row's class, from 0
	// Targets is nil but in a regression, which has one output, and 0 for every label.
	Targets []float32
	Sources []Source // FORWARD: use Trial.Sources
}

// Source says where an encoded input comes from.
type Source struct {
	// Input is its index among the inputs that were read.
	Input int `json:"input"`
	// Gap says that it is 1 where that input is missing and otherwise 0, and not a copy.
	Gap bool `json:"gap,omitempty"`
}

// Expand writes the encoded inputs of a row as it was read.
func Expand(inputs, row []float32, sources []Source) {
	for i, source := range sources {
		switch raw := row[source.Input]; {
		case !source.Gap:
			inputs[i] = raw
		case raw != raw:
			inputs[i] = 1
		default:
			inputs[i] = 0
		}
	}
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

// HoldoutSpan locates the rows behind the hold-out curve: the training rows if none are held out.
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
	// An input is (raw - Offset) * Factor, with Fill standing in for a missing raw value.
	Offset, Factor, Fill []float32
	Sources              []Source
	// Low and High, unless they are nil, then limit each input.
	Low, High []float32
	// A regression learns each target less TargetMean, over TargetSpread. StandardiseTargets sets all of these.
	TargetMean, TargetSpread        float64
	targetLabels                    []int32
	holdoutVariation, testVariation float64
	// KeepOrder says that no epoch shuffles the training rows.
	KeepOrder bool
}

// Pattern writes the scaled inputs at a position into inputs, and returns the label.
func (t *Trial) Pattern(position int, inputs []float32) int {
	row := int(t.Rows[position])
	Scale(inputs, t.Data.Row(row), t.Offset, t.Factor, t.Fill)
	Clamp(inputs, t.Low, t.High)
	return int(t.Labels()[row])
}

// Scale turns a row's raw values into inputs, for training and prediction alike.
func Scale(inputs, row, offset, factor, fill []float32) {
	for i, raw := range row {
		if raw != raw {
			raw = fill[i]
		}
		inputs[i] = (raw - offset[i]) * factor[i]
	}
}

// Clamp keeps scaled inputs within their limits, if they have any. NaN becomes the lower limit.
func Clamp(inputs, low, high []float32) {
	for i, least := range low {
		if !(inputs[i] > least) {
			inputs[i] = least
		}
		if !(inputs[i] < high[i]) {
			inputs[i] = high[i]
		}
	}
}
