package dataset

import (
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// repeatCounter finds how many encoded rows are copies of others.
type repeatCounter struct {
	training    distinctCounter
	testRepeats int // test rows that equal a training row
}

func (c *repeatCounter) add(encoded []byte, isTest bool) {
	if hash := xxhash.Sum64(encoded); isTest {
		c.testRepeats += c.training.weight(hash)
	} else {
		c.training.add(hash)
	}
}

// repeatsNotice warns if a tenth of the rows are copies. With a test file, it judges that file's rows.
func (s *Set) repeatsNotice(c *repeatCounter) []string {
	rows, distinct := s.ownRows(), c.training.count()
	repeats, what := rows-distinct, "of the rows repeat an earlier row, so a split scores copies of training rows"
	if s.TestRows > 0 {
		rows, repeats, what = s.TestRows, c.testRepeats, "of the test rows are also in the training file"
	}
	// Where the columns allow few different rows, new rows will repeat too, so the accuracy is fair.
	if repeats < fewRows || 10*repeats < rows || s.possibleRows < 10*float64(distinct) {
		return nil
	}
	return []string{fmt.Sprintf("%d%% %s, and the accuracy on new rows may be lower", 100*min(repeats, rows)/rows, what)}
}
