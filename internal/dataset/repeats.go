package dataset

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/gradsweep/gradsweep/internal/distinct"
)

// repeatCounter finds how many encoded rows are copies of others.
type repeatCounter struct {
	training    distinct.Counter
	testRepeats int // test rows that equal a training row
}

func (c *repeatCounter) add(encoded []byte, isTest bool) {
	if hash := xxhash.Sum64(encoded); isTest {
		c.testRepeats += c.training.Weight(hash)
	} else {
		c.training.Add(hash)
	}
}

// repeatsNotice warns if a tenth of the rows are copies. With a test file, it judges that file's rows.
func (s *Set) repeatsNotice(c *repeatCounter) []string {
	rows, different := s.OwnRows(), c.training.Count()
	repeats, what := rows-different, "of the rows repeat an earlier row, so a split scores copies of training rows"
	if s.TestRows > 0 {
		rows, repeats, what = s.TestRows, c.testRepeats, "of the test rows are also in the training file"
	}
	const fewRepeats = 10
	// Where the columns allow few different rows, new rows will repeat too, so the accuracy is fair.
	if repeats < fewRepeats || 10*repeats < rows || s.possibleRows < 10*float64(different) {
		return nil
	}
	return []string{fmt.Sprintf("%d%% %s, and the accuracy on new rows may be lower", 100*min(repeats, rows)/rows, what)}
}
