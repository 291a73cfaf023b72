package predictor

import (
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gradsweep/gradsweep/internal/dataset"
)

// chunk is some consecutive rows of a file, which one core predicts.
type chunk struct {
	mix    *Mix
	rows   []dataset.Row
	inputs [][]float32
	// made is set once predicting is done.
	made       []Prediction
	predicting sync.WaitGroup
}

// read copies the reader's next rows. With an error, io.EOF included, it has those before it.
func (c *chunk) read(r *dataset.Reader) error {
	const mostKeptBytes = 1 << 20
	c.rows = c.rows[:0]
	for keptBytes := 0; len(c.rows) < c.mix.RowsAtOnce() && keptBytes < mostKeptBytes; {
		row, err := r.Next()
		if err != nil {
			return err
		}
		if len(c.inputs) == len(c.rows) {
			c.inputs = append(c.inputs, make([]float32, len(row.Inputs)))
		}
		row.Inputs, row.Kept = append(c.inputs[len(c.rows)][:0], row.Inputs...), slices.Clone(row.Kept)
		for i, cell := range row.Kept {
			row.Kept[i] = strings.Clone(cell) // or it would keep its whole line
			keptBytes += len(cell)
		}
		c.rows = append(c.rows, row)
	}
	return nil
}

// eachPrediction hands use each of a reader's rows in order, while all the cores predict those ahead. It holds two chunks for each core.
func eachPrediction(mix *Mix, r *dataset.Reader, use func(dataset.Row, Prediction) error) error {
	var ahead []*chunk
	defer func() {
		for _, c := range ahead {
			c.predicting.Wait()
		}
	}()
	var readErr error
	for readErr == nil || len(ahead) > 0 {
		var c *chunk
		if readErr == nil && len(ahead) < 2*runtime.GOMAXPROCS(0) {
			c = &chunk{mix: mix.forAnotherCore()}
		} else {
			c, ahead = ahead[0], ahead[1:]
			c.predicting.Wait()
			for i, row := range c.rows {
				if err := use(row, c.made[i]); err != nil {
					return err
				}
			}
		}
		if readErr == nil {
			readErr, ahead = c.read(r), append(ahead, c)
			c.predicting.Go(func() { c.made = c.mix.Predict(c.inputs[:len(c.rows)]) })
		}
	}
	if readErr == io.EOF {
		return nil
	}
	return readErr
}
