package mlp

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
)

func TestRatesFollowTheTextbookFormulas(t *testing.T) {
	const rate, epochs, warmup = 0.3, 1000, 7
	formulas := map[string]func(done float64) float64{
		"":         func(float64) float64 { return 1 },
		api.Linear: func(done float64) float64 { return 1 - done },
		api.Cosine: func(done float64) float64 { return (1 + math.Cos(math.Pi*done)) / 2 },
	}
	for schedule, formula := range formulas {
		s := Setting{Rate: rate, Schedule: schedule, ScheduleEpochs: epochs, Warmup: warmup}
		for epoch := 1; epoch <= epochs; epoch++ {
			want := rate * float64(epoch) / (warmup + 1)
			if epoch > warmup {
				want = rate * formula(float64(epoch-warmup-1)/(epochs-warmup))
			}
			if got := float64(s.RateAt(epoch)); math.Abs(got-want) > 1e-7*want {
				t.Fatalf("%q, epoch %d: the rate is %v, want %v", schedule, epoch, got, want)
			}
		}
	}
}

func TestRatesHaveTheSameBitsEverywhere(t *testing.T) {
	hash := sha256.New()
	for _, schedule := range []string{api.Cosine, api.Linear} {
		s := Setting{Rate: 0.01, Schedule: schedule, ScheduleEpochs: 9973, Warmup: 100}
		for epoch := 1; epoch <= s.ScheduleEpochs; epoch++ {
			hash.Write(binary.LittleEndian.AppendUint32(nil, math.Float32bits(s.RateAt(epoch))))
		}
	}
	if got, want := fmt.Sprintf("%x", hash.Sum(nil)[:8]), "50fbd8b83f61774b"; got != want {
		t.Errorf("the rates hash to %s, want %s", got, want)
	}
}
