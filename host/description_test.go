package host

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/gradsweep/gradsweep/internal/dataset"
)

// Describe copies field by field, so this fails for a field that is added to one side alone, or is not copied.
func TestADescriptionHasEveryFieldOfTheReaders(t *testing.T) {
	const text = "id,colour,class\n1,red,a\n2,?,b\n# a comment\n3,blue,?\n4,blue,b\n"
	data, err := Load("-", ReadOptions{Stdin: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	set := *data.set
	set.TestRows = 1
	ours, theirs := (&Data{set: &set}).Describe(), set.Describe()
	for field, value := range reflect.ValueOf(theirs).Fields() {
		if value.IsZero() {
			t.Errorf("the example leaves %s zero, so its copy is not tested", field.Name)
		}
	}
	got, _ := json.Marshal(ours)
	if want, _ := json.Marshal(theirs); string(got) != string(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	// A field that JSON omits when empty would pass that comparison.
	if got, want := reflect.TypeFor[Column]().NumField(), len(reflect.VisibleFields(reflect.TypeFor[dataset.ColumnDescription]()))-1; got != want {
		t.Errorf("Column has %d fields, want %d", got, want)
	}
}
