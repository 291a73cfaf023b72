package kernels

import (
	"math"
	"time"

	"gonum.org/v1/gonum/stat"
)

const (
	// A challenger wins if it takes at most this share of the holder's time, and
	// is ahead by so many standard errors. At hopeless times that, it is out at once.
	winningShare, winningErrors, hopeless = 0.98, 2.5, 2.0
	// Fewer rounds say too little of the noise.
	roundsToWin, roundsToLose = 5, 3
	// A challenger that has not won after so many rounds has lost.
	roundsInASweep, thoroughRounds = 12, 40

	// A side's turn lasts this long, or for so many timings.
	turnTime, turnTimings = burstTime / 2, 16
)

// contest decides whether a challenger computes a phase quicker than the holder,
// the best variant so far. They take short turns at the real work, so that whatever
// else loads the device slows both alike.
type contest struct {
	challenger *builtVariant
	phase      phase
	mostRounds int

	runs  int     // that this round is timed on
	round [2]turn // the challenger's turn, then the holder's
	// shares has the logarithm of the challenger's time over the holder's, for each round.
	shares []float64
	// decided says that the contest is over, and won that the challenger is quicker.
	decided, won bool
	// spent is the time of all the timed work.
	spent time.Duration
}

type turn struct {
	took            time.Duration
	blocks, timings int
}

func (t turn) over() bool { return t.took >= turnTime || t.timings >= turnTimings }

func (t turn) perBlock() float64 { return t.took.Seconds() / float64(t.blocks) }

// challengersTurn reports who should do the next piece of work.
func (c *contest) challengersTurn() bool { return !c.round[0].over() }

// timed records a piece of work by the side whose turn it is. A piece that is
// short, and less than a whole phase, leaves a GPU half idle and is passed over.
func (c *contest) timed(runs, blocks int, whole bool, took time.Duration) {
	c.spent += took
	side := flag(!c.challengersTurn())
	if runs != c.runs { // the turns of a round must have the same runs
		c.runs, c.round = runs, [2]turn{}
		if side != 0 {
			return
		}
	}
	if !whole && took < turnTime {
		return
	}
	t := &c.round[side]
	t.took, t.blocks, t.timings = t.took+took, t.blocks+blocks, t.timings+1
	if c.round[1].over() {
		c.judge(c.round[0].perBlock() / c.round[1].perBlock())
		c.round = [2]turn{}
	}
}

func (c *contest) judge(share float64) {
	// One stall, on either side, must not outweigh all the other rounds.
	c.shares = append(c.shares, math.Log(min(max(share, 1/hopeless), hopeless)))
	rounds := len(c.shares)
	mean, deviation := stat.MeanStdDev(c.shares, nil)
	standardError, goal := stat.StdErr(deviation, float64(rounds)), math.Log(winningShare)
	c.won = rounds >= roundsToWin && mean <= goal && mean+winningErrors*standardError < 0
	c.decided = c.won || rounds >= c.mostRounds || rounds == 1 && share >= hopeless || rounds >= roundsToLose && mean-standardError > goal
}
