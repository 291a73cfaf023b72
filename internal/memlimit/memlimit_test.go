package memlimit

import "testing"

func TestTheLimitThatLeavesLeastDecides(t *testing.T) {
	machine, unknown := limit{1000, 100, "machine"}, limit{0, 100, "unknown"}
	type room struct {
		bytes  float64
		source string
	}
	for want, limits := range map[room][]limit{
		{900, "machine"}:   {unknown, machine},
		{400, "group"}:     {machine, {500, 100, "group"}},
		{300, "addresses"}: {{2000, 1700, "addresses"}, machine},
		{0, "exceeded"}:    {machine, {50, 100, "exceeded"}},
	} {
		if got := tightest(limits); (room{got.left(), got.source}) != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
