package kernels

import (
	"fmt"
	"testing"
	"time"

	"github.com/gradsweep/gradsweep/cl"
	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

var h100 = limitsOf(cl.Device{MaxGroupSize: 1024, LocalMemory: 48 << 10, ComputeUnits: 132})

const full = 12000

type usualPack struct {
	net         mlp.Network
	batch, runs int
	adam        bool // with ReLU and cross-entropy
	form        string
}

var (
	letter, speech, images = mlp.Network{16, 32, 26}, mlp.Network{130, 200, 30}, mlp.Network{784, 512, 256, 10}

	usualPacks = []usualPack{
		{letter, 1, 40, false, "online"},
		{letter, 10, 40, false, "tiled"},
		{letter, 100, 40, false, "tiled"},
		{letter, 100, 1000, false, "tiled"},
		{letter, full, 40, false, "tiled"},
		{letter, 1, 40, true, "tiled"},
		{mlp.Network{60, 32, 2}, 1, 40, false, "online"},
		{mlp.Network{60, 32, 2}, full, 40, false, "tiled"},
		{mlp.Network{117, 32, 2}, 1, 40, false, "online"},
		{mlp.Network{117, 32, 2}, full, 40, false, "tiled"},
		{mlp.Network{16, 64, 32, 26}, 64, 40, true, "tiled"},
		{mlp.Network{16, 256, 128, 26}, 64, 18, true, "layered"},
		{speech, 1, 40, false, "streamed"},
		{speech, 10, 40, false, "streamed"},
		{speech, 100, 40, false, "layered"},
		{speech, full, 40, false, "layered"},
		{images, 1, 40, false, "streamed"},
		{images, 1, 1, false, "layered"},
		{images, full, 40, false, "layered"},
	}
)

func (c usualPack) shape() shape {
	s := shape{net: c.net, parts: mlp.Parts{Train: full, Holdout: 4000, Test: 4000}, batch: c.batch, online: c.batch == 1 && !c.adam}
	if c.adam {
		s.activation, s.softmax, s.rule = api.ReLU, true, mlp.AdamRule
	}
	return s
}

func (c usualPack) name() string {
	return fmt.Sprintf("%v/batch=%d/runs=%d/adam=%t", c.net, c.batch, c.runs, c.adam)
}

// firstChoice is the variant that a device with these limits starts from.
func firstChoice(s shape, runs int, l limits) (p variant) {
	for ph := range phases {
		p[ph] = newCandidate(listForms(ph, s, runs, l)[0], ph, s, runs, l, quirks{})
	}
	return p
}

func TestUsualPacksGetTheirForms(t *testing.T) {
	for _, c := range usualPacks {
		p := firstChoice(c.shape(), c.runs, h100)
		if got := formName(p[trainingPhase].form); got != c.form {
			t.Errorf("%s gets the %s form, not the %s", c.name(), got, c.form)
		}
	}
}

func TestVariantsKeepToTheWorkGroupLimit(t *testing.T) {
	for _, items := range []int{1, 8, 32, 64, 100, 256} {
		for _, c := range usualPacks {
			l := limitsOf(cl.Device{MaxGroupSize: items, LocalMemory: 16 << 10, ComputeUnits: 4})
			for _, f := range append(listForms(trainingPhase, c.shape(), c.runs, l), listForms(scoringPhase, c.shape(), c.runs, l)...) {
				for name, got := range f.program().items {
					if got < 1 || got > items {
						t.Errorf("%s: %s has %d work-items, and the limit is %d", c.name(), name, got, items)
					}
				}
			}
		}
	}
}

func TestRatesAndTrialsSharePacksAndPrograms(t *testing.T) {
	parts := mlp.Parts{Train: 20, Holdout: 5}
	first, second := mlp.SyntheticTrial(3, 2, parts, 1), mlp.SyntheticTrial(3, 2, parts, 2)
	short, long := mlptest.Job(first, []int{4}, 5, 0.1, 10), mlptest.Job(second, []int{4}, 5, 0.01, 30)
	otherBatch := mlptest.Job(first, []int{4}, 6, 0.1, 10)
	got := packs([]*mlp.Job{short, otherBatch, long})
	if len(got) != 2 || len(got[0]) != 2 || got[0][0] != long || got[0][1] != short || got[1][0] != otherBatch {
		t.Errorf("the packs are %v", got)
	}
	source := func(job *mlp.Job) string { return firstChoice(shapeOf(job.Run), 1, h100).id() }
	if source(short) != source(long) {
		t.Error("another rate and trial would be another build")
	}
}

func TestThePacerSettlesOnABurst(t *testing.T) {
	var p pacer
	for _, each := range []time.Duration{time.Microsecond, time.Millisecond, time.Second, 10 * time.Microsecond} {
		p.took(p.inBurst(), time.Duration(p.inBurst())*each) // one burst is misjudged when the pace changes
		for range 12 {
			took := time.Duration(p.inBurst()) * each
			if took > max(burstTime, each) {
				t.Fatalf("at %v each, %d units take %v", each, p.inBurst(), took)
			}
			p.took(p.inBurst(), took)
		}
		if took := time.Duration(p.inBurst()) * each; took < burstTime*9/10 {
			t.Errorf("at %v each, a burst takes only %v", each, took)
		}
	}
}
