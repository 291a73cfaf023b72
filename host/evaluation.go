package host

import (
	"math"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/metrics"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/predictor"
)

// Evaluation says how well a model predicted some rows whose classes or targets are known.
type Evaluation struct {
	// Part names the rows. From [Train] it is "test", or failing those
	// "hold-out" or "training". From [Model.PredictFile] it is "labelled", and from [Fit] "out-of-fold" or "test".
	Part string `json:"part"`
	Rows int    `json:"rows"`
	// Accuracy is the share of the rows that are right, from 0 to 1.
	// BalancedAccuracy is the mean of that share over the classes that occur.
	Accuracy         float64 `json:"accuracy"`
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	// Confusion[i][j] counts the rows of Classes[i] that were predicted as Classes[j].
	// It is nil under SparseConfusion; [Evaluation.ConfusionRow] serves either way.
	Classes   []string `json:"classes"`
	Confusion [][]int  `json:"confusion"`
	// UnseenRows counts those of the rows whose classes the model lacks. They
	// are wrong, and the balanced accuracy takes them as one more class.
	UnseenRows int `json:"unseen_rows"`
	// LogLoss is the mean of minus the natural logarithm of the true class's share of the scores. It leaves out UnseenRows.
	// AUC is the area under the ROC curve, if the model has two classes and both occur.
	LogLoss *float64 `json:"log_loss,omitempty"`
	AUC     *float64 `json:"auc,omitempty"`

	// A regression has these three, Part and Rows; its other fields are zero. RMSE and MAE, the
	// mean absolute error, are in the target's units. R2 is nil if the targets do not vary.
	RMSE *float64 `json:"rmse,omitempty"`
	MAE  *float64 `json:"mae,omitempty"`
	R2   *float64 `json:"r2,omitempty"`

	losses  float64
	ranking metrics.Ranking
	errors  metrics.Errors
	// predicted counts, for each class, its rows by their predictions.
	predicted []map[int]int
}

// ConfusionRow appends a class's row of the confusion matrix to row.
func (e *Evaluation) ConfusionRow(row []int, class int) []int {
	if e.Confusion != nil {
		return append(row, e.Confusion[class]...)
	}
	from := len(row)
	row = append(row, make([]int, len(e.Classes))...)
	for prediction, rows := range e.predicted[class] {
		row[from+prediction] = rows
	}
	return row
}

func newEvaluation(part string, classes []string) *Evaluation {
	return &Evaluation{Part: part, Classes: classes, predicted: make([]map[int]int, len(classes))}
}

func (e *Evaluation) addRows(data *mlp.Data, rows []int32, predict func(raw []float32) predictor.Prediction) {
	for _, row := range rows {
		var target float32
		if data.Targets != nil {
			target = data.Targets[row]
		}
		e.add(int(data.Labels[row]), target, predict(data.Row(int(row))))
	}
}

// add takes a class and a target as a [dataset.Row] has them.
func (e *Evaluation) add(class int, target float32, p predictor.Prediction) {
	switch {
	case class == dataset.NoClass:
		return
	case class == dataset.UnseenClass:
		e.UnseenRows++
	case len(e.Classes) == 0:
		e.errors.Add(float64(target), float64(p.Outputs[0]))
	default:
		if e.predicted[class] == nil {
			e.predicted[class] = map[int]int{}
		}
		e.predicted[class][p.Class]++
		e.losses -= math.Log(metrics.Probability(p.Outputs, class))
		if len(e.Classes) == 2 {
			e.ranking.Add(p.Outputs, class)
		}
	}
	e.Rows++
}

// concluded returns the evaluation with its figures, or nil if it has no rows.
func (e *Evaluation) concluded(sparse bool) *Evaluation {
	if e.Rows == 0 {
		return nil
	}
	if len(e.Classes) == 0 {
		e.RMSE, e.MAE, e.R2 = ifFinite(e.errors.RMSE()), ifFinite(e.errors.MAE()), ifFinite(e.errors.R2())
		return e
	}
	e.LogLoss, e.AUC, e.ranking = ifFinite(e.losses/float64(e.Rows-e.UnseenRows)), ifFinite(e.ranking.AUC()), metrics.Ranking{}
	right, recalls, occurring := 0, 0.0, min(1, e.UnseenRows)
	for class, predictions := range e.predicted {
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
	e.Accuracy, e.BalancedAccuracy = float64(right)/float64(e.Rows), recalls/float64(occurring)
	if !sparse {
		matrix := make([][]int, len(e.Classes))
		for class := range matrix {
			matrix[class] = e.ConfusionRow(nil, class)
		}
		e.Confusion, e.predicted = matrix, nil
	}
	return e
}

func ifFinite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
