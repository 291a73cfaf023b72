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
	Classes   []string `json:"classes"`
	Confusion [][]int  `json:"confusion"`
	// UnseenRows counts those of the rows whose classes the model lacks. They
	// are wrong, and the balanced accuracy takes them as one more class.
	UnseenRows int `json:"unseen_rows"`
}

func newEvaluation(part string, classes []string) *Evaluation {
	e := &Evaluation{Part: part, Classes: classes, Confusion: make([][]int, len(classes))}
	for class := range e.Confusion {
		e.Confusion[class] = make([]int, len(classes))
	}
	return e
}

// add takes a class as a [dataset.Row] has it.
func (e *Evaluation) add(class, predicted int) {
	switch class {
	case dataset.NoClass:
		return
	case dataset.UnseenClass:
		e.UnseenRows++
	default:
		e.Confusion[class][predicted]++
	}
	e.Rows++
}

// concluded returns the evaluation with its accuracies, or nil if it has no rows.
func (e *Evaluation) concluded() *Evaluation {
	if e.Rows == 0 {
		return nil
	}
	right, recalls, occurring := 0, 0.0, min(1, e.UnseenRows)
	for class, predictions := range e.Confusion {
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
	return e
}
