package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// fixtures has a model of format 1, two of format 2, and two of format 3.
var fixtures = []string{"model-v1/model", "model-v2/classes", "model-v2/regression", "model-v3/classes", "model-v3/regression"}

func fixtureNamed(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile("../../testdata/" + name + ".safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func fixture(t testing.TB) []byte { return fixtureNamed(t, fixtures[0]) }

func assemble(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

func edited(t *testing.T, from, to string) []byte { return withHeaderText(t, fixture(t), from, to) }

// withHeaderText replaces some text of a file's header.
func withHeaderText(t *testing.T, file []byte, from, to string) []byte {
	t.Helper()
	end := 8 + binary.LittleEndian.Uint64(file)
	if !bytes.Contains(file[8:end], []byte(from)) {
		t.Fatalf("the header lacks %s", from)
	}
	return assemble(strings.Replace(string(file[8:end]), from, to, 1), file[end:])
}

func refused(err error) bool {
	_, ok := errors.AsType[*api.InputError](err)
	return ok
}

func TestFixturesAreWrittenBackInTheLatestFormat(t *testing.T) {
	for i, first := range []mlp.Network{{5, 4, 3, 3}, {13, 3, 3}, {13, 4, 1}, {26, 4, 3}, {26, 4, 1}} {
		file := fixtureNamed(t, fixtures[i])
		m, err := Read(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(m.Members[0].Network, first) {
			t.Errorf("%s: read a network of %v", fixtures[i], m.Members[0].Network)
		}
		var written bytes.Buffer
		if err := m.Write(&written); err != nil || strings.HasPrefix(fixtures[i], "model-v3") && !bytes.Equal(written.Bytes(), file) {
			t.Errorf("%s was written differently (error %v)", fixtures[i], err)
		}
		if !strings.Contains(written.String(), `"format_version":"3"`) || strings.Contains(written.String(), `"layers.0.weight"`) != (len(m.Members) == 1) {
			t.Errorf("%s was written in another format, or with other names for its tensors", fixtures[i])
		}
		if again, err := Read(&written); err != nil || !cmp.Equal(again, m) {
			t.Errorf("%s came back as another model (error %v)", fixtures[i], err)
		}
	}
}

func TestRoomInTheHeaderIsCheckedFirst(t *testing.T) {
	m, _ := Read(bytes.NewReader(fixtureNamed(t, fixtures[3])))
	if fits, tooMany := CheckRoom(m.Schema, 5*100_000), CheckRoom(m.Schema, 20*100_000); fits != nil || !refused(tooMany) {
		t.Errorf("got %v and %v", fits, tooMany)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	whole, mix, regression := fixture(t), fixtureNamed(t, fixtures[1]), fixtureNamed(t, fixtures[2])
	lastValue := func(value float32) []byte {
		return binary.LittleEndian.AppendUint32(slices.Clone(whole[:len(whole)-4]), math.Float32bits(value))
	}
	for want, file := range map[string][]byte{
		"not a safetensors file":            []byte("length,weight,kind\n1,2,a\n"),
		"header claims":                     append(binary.LittleEndian.AppendUint64(nil, 1<<63), '{'),
		"within its header":                 whole[:100],
		"stops being JSON":                  edited(t, `"loss":`, `"loss"`),
		"not all strings":                   edited(t, `"format_version":"1"`, `"format_version":1`),
		"no gradsweep model":                edited(t, `"format_version"`, `"other"`),
		"model format 4":                    edited(t, `"format_version":"1"`, `"format_version":"4"`),
		`"scaling" in its metadata`:         edited(t, `"scaling"`, `"other"`),
		`activation is "gelu"`:              edited(t, `"tanh"`, `"gelu"`),
		`loss is "hinge"`:                   edited(t, `"cross-entropy"`, `"hinge"`),
		"not those of its encoding":         edited(t, `apple`, `Apple`),
		"description of the columns":        edited(t, `\"role\":\"class\"`, `\"role\":\"input\"`),
		"scaling does not fit":              edited(t, `\"fill\":[`, `\"fill\":[0,`),
		"layers.1.bias should be":           edited(t, `"layers.1.bias"`, `"fc.bias"`),
		"have the shapes":                   edited(t, `[4,5]`, `[4,-5]`),
		"the layer before gives 4":          edited(t, `[3,4]`, `[3,5]`),
		"passes the limit":                  edited(t, `[4,5]`, `[4,2000000000]`),
		`has the type "BF16"`:               edited(t, `"F32"`, `"BF16"`),
		"the offsets of layers.0":           edited(t, `[0,80]`, `[0,84]`),
		"ends after":                        whole[:len(whole)-1],
		"goes on after":                     append(slices.Clone(whole), 0),
		"not a finite float32":              lastValue(float32(math.Inf(1))),
		`"members" in its metadata`:         withHeaderText(t, mix, `"members"`, `"other"`),
		"members.1.layers.0.bias should":    withHeaderText(t, mix, `"members.1.layers.0.bias"`, `"members.1.fc.bias"`),
		"shares sum to":                     withHeaderText(t, regression, `\"share\":1`, `\"share\":2`),
		"takes scaling 9":                   withHeaderText(t, mix, `\"scaling\":0`, `\"scaling\":9`),
		"a source that is not among":        withHeaderText(t, mix, `\"input\":0`, `\"input\":99`),
		"scaling does not fit the":          withHeaderText(t, mix, `\"high\":[`, `\"high\":[0,`),
		"target_spread is -":                withHeaderText(t, regression, `\"target_spread\":`, `\"target_spread\":-`),
		`loss is "squared"`:                 withHeaderText(t, regression, `\"mse\"`, `\"squared\"`),
		`"cells" in its metadata`:           withHeaderText(t, fixtureNamed(t, fixtures[3]), `"cells"`, `"other"`),
		"describes the cells of":            withHeaderText(t, fixtureNamed(t, fixtures[3]), `"cells":"[`, `"cells":"[{},`),
		`and the parts ["elapsed" "decade"`: withHeaderText(t, fixtureNamed(t, fixtures[3]), `weekday`, `decade`),
		"do not match its checksum; co":     lastValue(0.5),
	} {
		if _, err := Read(bytes.NewReader(file)); !refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestNoDamagedByteChangesTheModel(t *testing.T) {
	for k, step := range []int{1, 7, 3} { // every byte of the larger ones would take seconds
		file := fixtureNamed(t, fixtures[k])
		want, _ := Read(bytes.NewReader(file))
		for i := 0; i < len(file); i += step {
			if _, err := Read(bytes.NewReader(file[:i])); !refused(err) {
				t.Fatalf("%s, cut at byte %d: %v", fixtures[k], i, err)
			}
			file[i] ^= 1
			if got, err := Read(bytes.NewReader(file)); !refused(err) && !cmp.Equal(got, want) {
				t.Fatalf("%s: a flipped bit in byte %d gave another model (error %v)", fixtures[k], i, err)
			}
			file[i] ^= 1
		}
	}
}

func TestAFailedReadIsNoFaultOfTheFile(t *testing.T) {
	failing := io.MultiReader(bytes.NewReader(fixture(t)[:50]), iotest.ErrReader(os.ErrClosed))
	if _, err := Read(failing); !errors.Is(err, os.ErrClosed) || refused(err) {
		t.Errorf("got %v", err)
	}
}

func TestAClaimOfManyWeightsTakesNoMemory(t *testing.T) {
	file := assemble(`{"layers.0.weight":{"dtype":"F32","shape":[2,40000000],"data_offsets":[0,320000000]},
		"layers.0.bias":{"dtype":"F32","shape":[2],"data_offsets":[320000000,320000008]}}`, nil)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadLayers(bytes.NewReader(file))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !refused(err) || taken > 1<<20 {
		t.Errorf("took %d bytes, with the error %v", taken, err)
	}
}

func TestBareTensorsInAnyOrderAndInFloat64(t *testing.T) {
	data, _ := binary.Append(nil, binary.LittleEndian, []float64{3, 4})
	data, _ = binary.Append(data, binary.LittleEndian, []float32{1, 2})
	got, err := ReadLayers(bytes.NewReader(assemble(`{"layers.0.bias":{"dtype":"F64","shape":[2],"data_offsets":[0,16]},
		"layers.0.weight":{"dtype":"F32","shape":[2,1],"data_offsets":[16,24]}}`, data)))
	if want := (Layers{mlp.Network{1, 2}, []float32{1, 2, 3, 4}}); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixtureNamed(f, name))
		f.Add(bytes.Replace(fixtureNamed(f, name), []byte(checksumKey), []byte("whatever"), 1))
	}
	f.Add(assemble(`{"layers.0.weight":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]},"layers.0.bias":{"dtype":"F32","shape":[1],"data_offsets":[4,8]}}`, make([]byte, 8)))
	f.Fuzz(func(t *testing.T, file []byte) {
		layers, err := ReadLayers(bytes.NewReader(file))
		if err != nil && !refused(err) || err == nil && len(layers.Weights) != layers.Network.Weights() {
			t.Fatalf("got %v and %v", layers, err)
		}
		m, err := Read(bytes.NewReader(file))
		if refused(err) {
			return
		}
		var written bytes.Buffer
		if err := errors.Join(err, m.Write(&written)); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(&written); err != nil || !cmp.Equal(again.Members, m.Members) || !cmp.Equal(again.Scalings, m.Scalings, cmpopts.EquateEmpty()) {
			t.Fatalf("it changed on being written and read (error %v)", err)
		}
	})
}
