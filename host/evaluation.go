package host

import "github.com/gradsweep/gradsweep/internal/dataset"

// Evaluation says how well a model classified some rows whose classes are known.
type Evaluation struct {
	// Part names the rows. From [Train] it is "test", or failing those
	// "hold-out" or "training". From [Model.PredictFile] it is "labelled".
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

// add takes a class as a [dataset.Row] has it.
func (e *Evaluation) add(class, predicted int) {
	switch class {
	case dataset.NoClass:
		return
	case dataset.UnseenClass:
		e.UnseenRows++
	default:
		if e.predicted[class] == nil {
			e.predicted[class] = map[int]int{}
		}
		e.predicted[class][predicted]++
	}
	e.Rows++
}

// concluded returns the evaluation with its accuracies, or nil if it has no rows.
func (e *Evaluation) concluded(sparse bool) *Evaluation {
	if e.Rows == 0 {
		return nil
	}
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
