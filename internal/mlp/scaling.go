package mlp

// Scaling describes how a row, as it was read, becomes a network's inputs, and how a regression's output becomes a value.
// It is fitted on a trial's training rows. Training, prediction and the ONNX graph all follow it, and model files store it.
type Scaling struct {
	// An input is (raw - Offset) * Factor, with Fill standing in for a missing raw value.
	Offset []float32 `json:"offset"`
	Factor []float32 `json:"factor"`
	Fill   []float32 `json:"fill"`
	// Low and High, unless they are nil, then limit each input.
	Low  []float32 `json:"low,omitempty"`
	High []float32 `json:"high,omitempty"`
	// Sources says where each input's raw value comes from. If it is nil, they are the row's own values.
	Sources []Source `json:"sources,omitempty"`
	// A regression learns (target - TargetMean) / TargetSpread.
	TargetMean   float64 `json:"target_mean,omitempty"`
	TargetSpread float64 `json:"target_spread,omitempty"`
}

// Source says where an encoded input comes from.
type Source struct {
	// Input is its index among the inputs that were read.
	Input int `json:"input"`
	// Gap says that it is 1 where that input is missing and otherwise 0, and not a copy.
	Gap bool `json:"gap,omitempty"`
}

// Apply writes the inputs for a row that [Expand] has made.
func (s *Scaling) Apply(inputs, row []float32) {
	for i, raw := range row {
		if raw != raw {
			raw = s.Fill[i]
		}
		inputs[i] = (raw - s.Offset[i]) * s.Factor[i]
	}
	Clamp(inputs, s.Low, s.High)
}

// Value turns a regression's output into the target's units.
func (s *Scaling) Value(output float32) float32 {
	return float32(float64(float64(output)*s.TargetSpread) + s.TargetMean) // the product is converted, so that it is never fused
}

// Expand writes the raw value of each source, from a row as it was read. With no sources it copies the row.
func Expand(inputs, row []float32, sources []Source) {
	if sources == nil {
		copy(inputs, row)
	}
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
