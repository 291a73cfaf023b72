package cpuref

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"testing"

	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/mlp/mlptest"
)

const goldenFile = "testdata/golden-digests.json"

var rewriteGolden = flag.Bool("rewrite-golden", false, "write the golden digests anew, which is right only with a new arithmetic version")

// These two algorithms have no OpenCL twin, so only a known answer shows that every processor gives the same bits.
func TestGoldenDigests(t *testing.T) {
	trial := noisyTrial(3, 3, mlp.Parts{Train: 40, Holdout: 5}, 1)
	digestsOn := func(trainer mlp.Trainer) map[string]string {
		digests := map[string]string{}
		for _, job := range mlptest.Trained(t, trainer, cascadeJob(trial, 4, 3), growingJob(trial, []int{5}, 1, 20, 2)) {
			digests[job.Algorithm] = mlp.Digest(job.Weights)
		}
		return digests
	}
	if *rewriteGolden {
		text, _ := json.MarshalIndent(digestsOn(NewPlain(1)), "", "  ")
		if err := os.WriteFile(goldenFile, append(text, '\n'), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var golden map[string]string
	text, err := os.ReadFile(goldenFile)
	if err == nil {
		err = json.Unmarshal(text, &golden)
	}
	if err != nil {
		t.Fatal(err)
	}
	forEachTrainer(t, func(t *testing.T, trainer mlp.Trainer) {
		if got := digestsOn(trainer); !maps.Equal(got, golden) {
			t.Errorf("the digests are %v, want %v", got, golden)
		}
	})
}
