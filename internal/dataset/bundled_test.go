package dataset_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	. "github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/dataset/bundled"
)

func TestBundledFigures(t *testing.T) {
	credits := string(must(os.ReadFile("bundled/CREDITS.md")))
	for _, b := range bundled.All() {
		s := must(Load(b.Name, api.ReadOptions{}))
		d := s.Describe()
		if d.Rows != b.Rows || d.Attributes != b.Attributes || d.Classes != b.Classes || d.ClassColumn != "class" ||
			len(d.Ignored) > 0 || s.TrainsOnAll != b.Generated || s.Source != b.Name {
			t.Errorf("%+v loads as %s", b, d.Line())
		}
		if len(d.Notes) > 0 {
			t.Errorf("%s has the notices %q", b.Name, d.Notes)
		}
		if !b.Generated && !strings.Contains(credits, "`"+b.Name+"` | "+b.Credit) {
			t.Errorf("the credits lack %s", b.Name)
		}
	}
}

func TestSpirals(t *testing.T) {
	s := must(Load("spirals", api.ReadOptions{}))
	for row, label := range s.Data.Labels {
		i, sign := float64(row/2), float64(1-row%2*2)
		sin, cos := math.Sincos(i * math.Pi / 16)
		radius, got := sign*6.5*(104-i)/104, s.Data.Row(row)
		if math.Hypot(float64(got[0])-radius*sin, float64(got[1])-radius*cos) > 1e-6 || int(label) != 1-row%2 {
			t.Errorf("row %d is %v of class %d", row, got, label)
		}
	}
}
