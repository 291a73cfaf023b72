package kernels

import "time"

const (
	// A challenger must win so many rounds before it loses so many. Of those that
	// are no quicker, at most one in 16 does that by luck, however noisy the timings.
	winsNeeded, lossesAllowed = 6, 1
	// It wins a round in at most this share of the holder's time. At hopeless times that, it is out at once.
	winningShare, hopeless = 0.97, 2.0

	// A side's turn lasts this long, or for so many timings.
	turnTime, turnTimings = burstTime / 2, 16
)

// contest decides whether a challenger computes a phase quicker than the holder,
// the best plan so far. They take short turns at the real work, so that whatever
// else loads the device slows both alike.
type contest struct {
	challenger *builtPlan
	phase      phase

	runs         int     // that this round is timed on
	round        [2]turn // the challenger's turn, then the holder's
	wins, losses int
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
	if !c.round[1].over() {
		return
	}
	switch share := c.round[0].perBlock() / c.round[1].perBlock(); {
	case share <= winningShare:
		c.wins++
	case share >= hopeless && c.wins == 0:
		c.forfeit()
	default:
		c.losses++
	}
	c.round = [2]turn{}
}

func (c *contest) forfeit() { c.losses = lossesAllowed + 1 }

func (c *contest) won() bool { return c.wins >= winsNeeded }

func (c *contest) decided() bool { return c.won() || c.losses > lossesAllowed }
