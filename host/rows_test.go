package host

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gradsweep/gradsweep/internal/dataset"
	"github.com/gradsweep/gradsweep/internal/study"
)

func jsonNames(v any) (names []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeOf(v)) {
		if name := field.Tag.Get("json"); field.IsExported() && !field.Anonymous && name != "-" {
			names = append(names, field.Name+" "+name)
		}
	}
	return names
}

func TestPublicTypesHaveEveryField(t *testing.T) {
	for _, pair := range [][2]any{{study.RunRow{}, Run{}}, {study.SummaryRow{}, Summary{}}, {dataset.Description{}, Description{}}} {
		if diff := cmp.Diff(jsonNames(pair[0]), jsonNames(pair[1])); diff != "" {
			t.Errorf("%T (-internal +public):\n%s", pair[1], diff)
		}
	}
}
