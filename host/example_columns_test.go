package host_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/gradsweep/gradsweep/host"
)

// Typed columns keep their types: here "NA" is a region, and only NaN is missing.
func ExampleFromColumns() {
	data, err := host.FromColumns("orders", []host.TypedColumn{
		{Name: "shop", Categories: slices.Repeat([]string{"a", "b", "c", "d", "e"}, 12)},
		{Name: "region", Categories: slices.Repeat([]string{"EU", "NA"}, 30)},
		{Name: "weight", Numbers: slices.Repeat([]float64{0.5, 2.5, math.NaN()}, 20)},
		{Name: "carrier", Categories: slices.Repeat([]string{"road", "air"}, 30)},
	}, host.ReadOptions{Class: "carrier", Group: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Describe().Columns[1].Categories)

	training, err := host.Train(context.Background(), data, host.TrainGrid(), host.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	labels, _, err := training.Model.PredictColumns(context.Background(), []host.TypedColumn{
		{Name: "region", Categories: []string{"NA", "EU"}},
		{Name: "weight", Numbers: []float64{1, 2}},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(labels)
	// Output:
	// [EU NA]
	// [air road]
}
