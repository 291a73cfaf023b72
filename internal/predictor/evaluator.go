package predictor

import (
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/modelfile"
)

// mostClassesInMatrix keeps a confusion matrix within 8 MB.
const mostClassesInMatrix = 1000

// Evaluator scores predictions one at a time, in memory that does not grow with their number.
type Evaluator struct {
	counts  api.Evaluation // its figures are not yet set
	logLoss float64        // summed
	ranking ranking
	errors  regressionErrors
}

// NewEvaluator takes the name of the rows, and the classes, of which a regression has none.
func NewEvaluator(part string, classes []string) *Evaluator {
	return &Evaluator{counts: api.Evaluation{Part: part, Classes: slices.Clone(classes), Predicted: make([]map[int]int, len(classes))}}
}

// EvaluateTrial scores a model on a trial's test rows, or else its hold-out rows, or else its training rows.
func EvaluateTrial(m *modelfile.Model, data *mlp.Data, t *mlp.Trial) *api.Evaluation {
	part, rows := "test", t.Parts.TestSpan()
	if rows.Len() == 0 {
		if part, rows = "hold-out", t.Parts.HoldoutSpan(); t.Parts.Holdout == 0 {
			part = "training"
		}
	}
	e := NewEvaluator(part, m.Schema.ClassNames())
	e.AddRows(data, t.Rows[rows.From:rows.To], New(m))
	return withMatrix(e.Evaluation())
}

// AddRows predicts and scores some rows of the data.
func (e *Evaluator) AddRows(data *mlp.Data, rows []int32, p Predictor) {
	for i, made := range Listed(p, data, rows) {
		index := rows[i]
		row := dataset.Row{Class: int(data.Labels[index])}
		if data.Targets != nil {
			row.Target = data.Targets[index]
		}
		e.add(row, made)
	}
}

func (e *Evaluator) add(row dataset.Row, p Prediction) {
	switch c := &e.counts; {
	case row.Class == dataset.NoClass:
		return
	case row.Class == dataset.UnseenClass:
		c.UnseenRows++
	case len(c.Classes) == 0:
		e.errors.Add(float64(row.Target), float64(p.Outputs[0]))
	default:
		if c.Predicted[row.Class] == nil {
			c.Predicted[row.Class] = map[int]int{}
		}
		c.Predicted[row.Class][p.Class]++
		e.logLoss -= math.Log(probability(p.Outputs, row.Class))
		if len(c.Classes) == 2 {
			e.ranking.Add(p.Outputs, row.Class)
		}
	}
	e.counts.Rows++
}

// Evaluation returns the figures, with no Confusion. It is nil if no row was scored.
func (e *Evaluator) Evaluation() *api.Evaluation {
	result := e.counts
	if result.Rows == 0 {
		return nil
	}
	if len(result.Classes) == 0 {
		result.RMSE, result.MAE, result.R2 = ifFinite(e.errors.RMSE()), ifFinite(e.errors.MAE()), ifFinite(e.errors.R2())
		return &result
	}
	result.LogLoss, result.AUC = ifFinite(e.logLoss/float64(result.Rows-result.UnseenRows)), ifFinite(e.ranking.AUC())
	right, recalls, occurring := 0, 0.0, min(1, result.UnseenRows)
	for class, predictions := range result.Predicted {
		rows := 0
		for _, count := range predictions {
			rows += count
		}
		if rows > 0 {
			right += predictions[class]
			recalls += float64(predictions[class]) / float64(rows)
			occurring++
		}
	}
	result.Accuracy, result.BalancedAccuracy = float64(right)/float64(result.Rows), recalls/float64(occurring)
	return &result
}

// withMatrix sets an evaluation's Confusion, unless that would be large.
func withMatrix(e *api.Evaluation) *api.Evaluation {
	if e != nil && len(e.Classes) <= mostClassesInMatrix {
		var matrix [][]int
		for class := range e.Classes {
			matrix = append(matrix, e.ConfusionRow(nil, class))
		}
		e.Confusion = matrix
	}
	return e
}

func ifFinite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
