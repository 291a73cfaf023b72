package api

// Evaluation says how well a model predicted some rows whose classes or targets are known.
type Evaluation struct {
	// Part names the rows. From host.Train it is "test", or, if there are no test rows,
	// "hold-out" or "training". From predictions it is "labelled", and from host.Fit "out-of-fold" or "test".
	Part string `json:"part"`
	Rows int    `json:"rows"`
	// Accuracy is the share of the rows that are right, from 0 to 1.
	// BalancedAccuracy is the mean of that share over the classes that occur.
	Accuracy         float64 `json:"accuracy"`
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	// Confusion[i][j] counts the rows of Classes[i] that were predicted as Classes[j].
	// It is nil in a [Quality], and past 1,000 classes; [Evaluation.ConfusionRow] serves either way.
	Classes   []string `json:"classes"`
	Confusion [][]int  `json:"confusion"`
	// Predicted is Confusion without its zeros: Predicted[i] maps each j to its count.
	Predicted []map[int]int `json:"-"`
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
}

// ConfusionRow appends a class's row of the confusion matrix to row.
func (e *Evaluation) ConfusionRow(row []int, class int) []int {
	if e.Confusion != nil {
		return append(row, e.Confusion[class]...)
	}
	from := len(row)
	row = append(row, make([]int, len(e.Classes))...)
	for prediction, rows := range e.Predicted[class] {
		row[from+prediction] = rows
	}
	return row
}
