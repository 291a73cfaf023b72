package schedule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

const progressInterval = 200 * time.Millisecond

func (t *training) reportProgress() {
	if t.runs == 0 {
		return
	}
	var workLeft float64
	for _, k := range t.kinds {
		for _, r := range k.runs {
			workLeft += k.work * cmp.Or(r.left, k.step)
		}
	}
	p := api.Progress{Fraction: 1, RunsDone: t.runsDone, Runs: t.runs, Elapsed: time.Since(t.began)}
	if workLeft > 0 {
		const aCentury = 3e9 // seconds; a Duration holds little more
		p.Fraction = t.workDone / (t.workDone + workLeft)
		p.Left = time.Duration(min(t.outlook().secondsLeft(), aCentury) * float64(time.Second))
	}
	t.reported = time.Now()
	t.Progress(p)
}

// Summary says what ran where, as in "4 batch runs on device 0 (X); 4 on-line runs on cpu (2 threads)".
// A run that moved counts where it ended. It is empty if nothing was finished.
func (s *Scheduler) Summary() string {
	online, batch := map[*Worker]int{}, map[*Worker]int{}
	for job, w := range s.finishedOn {
		if job.Batch == 1 {
			online[w]++
		} else {
			batch[w]++
		}
	}
	var places []string
	for _, w := range slices.Concat(s.Devices, s.lost, []*Worker{s.Cores}) {
		var kinds []string
		if online[w] > 0 {
			kinds = append(kinds, english.Count(online[w], "on-line run"))
		}
		if batch[w] > 0 {
			kinds = append(kinds, english.Count(batch[w], "batch run"))
		}
		if len(kinds) > 0 {
			places = append(places, strings.Join(kinds, " and ")+" on "+w.String())
		}
	}
	return strings.Join(places, "; ")
}
