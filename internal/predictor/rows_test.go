package predictor

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/mlp"
	"github.com/gradsweep/gradsweep/internal/source"
)

func TestRowsComeInOrderUpToTheFirstError(t *testing.T) {
	set, err := dataset.Load("-", api.ReadOptions{Regress: "y", Stdin: strings.NewReader("x,y\n1,4\n2,7\n3,7\n4,7\n5,10\n")})
	if err != nil {
		t.Fatal(err)
	}
	doubling := NewConstant(set).Saved()
	doubling.Members[0].Weights = []float32{2, 0}
	doubling.Scalings[0] = mlp.Scaling{Offset: []float32{0}, Factor: []float32{1}, Fill: []float32{0}, TargetSpread: 1}

	const rows = 20*mostRowsAtOnce + 7
	for last, wantLine := range map[string]int{"": 0, "word\n1\n": rows + 2, "3e38\n1\n": rows + 2} {
		text := "x\n"
		for i := range rows {
			text += fmt.Sprintln(i)
		}
		src, err := source.Open("-", strings.NewReader(text+last))
		if err != nil {
			t.Fatal(err)
		}
		defer src.Close()
		reader, err := dataset.NewReader(t.Context(), src, doubling.Schema, []string{"x"}, api.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		seen := 0
		_, _, err = Rows(doubling, reader, func(p Prediction, kept []string) error {
			if p.Outputs[0] != float32(2*seen) || kept[0] != fmt.Sprint(seen) {
				t.Fatalf("row %d has the cell %q and the prediction %v", seen, kept, p.Outputs)
			}
			seen++
			return nil
		})
		line := 0
		if bad := (*api.InputError)(nil); errors.As(err, &bad) {
			line = bad.Line
		}
		if seen != rows || line != wantLine || (err == nil) != (last == "") {
			t.Errorf("before %q: %d of %d rows, and the error %v; want one on line %d", last, seen, rows, err, wantLine)
		}
	}
}
