package host_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/gradsweep/gradsweep/host"
)

// ringAndCentre makes points on two circles, labelled by their circle.
func ringAndCentre() (*mat.Dense, []string) {
	x, labels := mat.NewDense(200, 2, nil), make([]string, 200)
	for i := range labels {
		radius := float64(1 + 2*(i%2))
		x.SetRow(i, []float64{radius * math.Cos(float64(i)), radius * math.Sin(float64(i))})
		labels[i] = []string{"centre", "ring"}[i%2]
	}
	return x, labels
}

// Sweep some data, and then train the setting that the sweep recommends.
func ExampleSweep() {
	data, err := host.Load("wine", host.ReadOptions{}) // or a file's path
	if err != nil {
		log.Fatal(err)
	}
	grid := host.StudyGrid()
	grid.Rates, grid.Epochs, grid.Trials = []float64{0.1, 0.001}, 20, 3

	var last host.Progress
	machine := host.Machine{Device: "cpu", Progress: func(p host.Progress) { last = p }}
	result, err := host.Sweep(context.Background(), []*host.Data{data}, grid, host.SweepOptions{Machine: machine})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(last.RunsDone, "runs")
	for _, s := range result.Summary {
		fmt.Printf("batch %3d, rate %5g: hold-out accuracy %.2f\n", s.Batch, s.Rate, *s.HoldoutAccuracy)
	}

	best := result.Recommendations()[0]
	training, err := host.Train(context.Background(), data, best.Grid, host.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("use batch %d, rate %g: test accuracy %.2f\n", best.Grid.Batches[0], best.Grid.Rates[0], training.Evaluation.Accuracy)
	// Output:
	// 12 runs
	// batch   1, rate   0.1: hold-out accuracy 0.99
	// batch   1, rate 0.001: hold-out accuracy 0.63
	// batch 106, rate   0.1: hold-out accuracy 0.81
	// batch 106, rate 0.001: hold-out accuracy 0.63
	// use batch 1, rate 0.1: test accuracy 0.97
}

// The device "plain" needs no OpenCL: it holds the vector code against the plain Go definition. Give "gpu" to check a GPU.
func ExampleVerify() {
	x, labels := ringAndCentre()
	data, err := host.FromMatrix("circles", x, labels)
	if err != nil {
		log.Fatal(err)
	}
	verification, err := host.Verify(context.Background(), data, host.VerifyGrid(), host.Machine{Device: "plain"})
	if err != nil {
		log.Print(err) // a processor with no vector code has nothing to compare
	}
	fmt.Println("found a difference:", err == nil && !verification.Equal)
	// Output: found a difference: false
}

// Get a good model with no setting to choose.
func ExampleFit() {
	x, labels := ringAndCentre()
	data, err := host.FromMatrix("circles", x, labels)
	if err != nil {
		log.Fatal(err)
	}
	fitting, err := host.Fit(context.Background(), data, host.FitOptions{Budget: host.Budget{Times: 0.1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("accuracy", fitting.Estimate.Model.Accuracy, "against", fitting.Estimate.Constant.Accuracy)
	// Output: accuracy 1 against 0.5
}

// Train and predict in memory.
func ExampleTrain() {
	x, labels := ringAndCentre()
	data, err := host.FromMatrix("circles", x, labels)
	if err != nil {
		log.Fatal(err)
	}
	training, err := host.Train(context.Background(), data, host.TrainGrid(), host.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	e := training.Evaluation
	fmt.Println(e.Part, "accuracy", e.Accuracy, e.Classes, e.Confusion)

	predicted, _, err := training.Model.Predict(context.Background(), mat.NewDense(2, 2, []float64{0, 0.5, -3, 1}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predicted)
	// Output:
	// test accuracy 1 [centre ring] [[20 0] [0 20]]
	// [centre ring]
}

// Train on a file, save the model, and use it on other rows.
func ExampleModel_PredictFile() {
	data, err := host.Load("../testdata/model-v1/data.csv", host.ReadOptions{Class: "kind"})
	if err != nil {
		log.Fatal(err)
	}
	training, err := host.Train(context.Background(), data, host.TrainGrid(), host.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "fruit.safetensors")
	if err := training.Model.Save(path); err != nil {
		log.Fatal(err)
	}

	model, err := host.LoadModel(path)
	if err != nil {
		log.Fatal(err)
	}
	rows := strings.NewReader("id;weight;length;colour\nA7;31;2,1;red\nB2;13;6,2;blue\n")
	options := host.PredictOptions{Keep: []string{"id"}, Reading: host.ReadOptions{Stdin: rows}}
	if _, err := model.PredictFile(context.Background(), "-", os.Stdout, options); err != nil { // or a file's path
		log.Fatal(err)
	}
	// Output:
	// prediction,id
	// apple,A7
	// plum,B2
}

// Count a loop of your own, here a perceptron learning AND, and set it beside
// backpropagation on the same network for as many epochs.
func ExampleClosedForm() {
	patterns := [][3]int{{0, 0, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 1}} // the last input is the bias's
	targets := []int{-1, -1, -1, 1}

	var weights [3]int
	var mine host.Counts
	for wrong := true; wrong; mine.Epochs++ {
		wrong = false
		for p, pattern := range patterns {
			mine.Presentations++
			sum := 0
			for i, input := range pattern {
				sum += weights[i] * input
				mine.Crossings++
			}
			if sum*targets[p] > 0 {
				continue // a perceptron goes backward only after a mistake
			}
			for i, input := range pattern {
				weights[i] += targets[p] * input
				mine.Crossings++
			}
			mine.Updates++
			wrong = true
		}
	}
	mine.Operations = mine.Crossings + mine.GlobalOperations

	setting := host.Setting{Algorithm: "backprop", Batch: host.Online}
	backprop, _, err := host.ClosedForm(setting, host.Shape{Inputs: 2, Classes: 1, TrainRows: len(patterns)}, int(mine.Epochs))
	if err != nil {
		log.Fatal(err)
	}
	for i, c := range []host.Counts{mine, backprop} {
		name := []string{"perceptron", "backprop"}[i]
		fmt.Printf("%s: %d epochs, %d presentations, %d updates, %d operations\n", name, c.Epochs, c.Presentations, c.Updates, c.Operations)
	}
	// Output:
	// perceptron: 9 epochs, 36 presentations, 18 updates, 162 operations
	// backprop: 9 epochs, 36 presentations, 36 updates, 216 operations
}
