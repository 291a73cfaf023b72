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

	"github.com/gradsweep/gradsweep/internal/mlp"
)

func fixture(t testing.TB) []byte {
	t.Helper()
	file, err := os.ReadFile("../../testdata/model-v1/model.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func assemble(header string, data []byte) []byte {
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), data)
}

// edited is the fixture with some text of its header replaced.
func edited(t *testing.T, from, to string) []byte {
	t.Helper()
	file := fixture(t)
	end := 8 + binary.LittleEndian.Uint64(file)
	if !bytes.Contains(file[8:end], []byte(from)) {
		t.Fatalf("the header lacks %s", from)
	}
	return assemble(strings.Replace(string(file[8:end]), from, to, 1), file[end:])
}

func refused(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

func TestTheFixtureIsWrittenBackByteForByte(t *testing.T) {
	m, err := Read(bytes.NewReader(fixture(t)))
	if err != nil {
		t.Fatal(err)
	}
	if only := m.Members[0]; !slices.Equal(only.Network, mlp.Network{5, 4, 3, 3}) || only.Activation != mlp.Tanh {
		t.Errorf("read a %s network of %v", only.Activation, only.Network)
	}
	var written bytes.Buffer
	if err := m.Write(&written); err != nil || !bytes.Equal(written.Bytes(), fixture(t)) {
		t.Errorf("it was written differently (error %v)", err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	whole := fixture(t)
	lastValue := func(value float32) []byte {
		return binary.LittleEndian.AppendUint32(slices.Clone(whole[:len(whole)-4]), math.Float32bits(value))
	}
	for want, file := range map[string][]byte{
		"not a safetensors file":        []byte("length,weight,kind\n1,2,a\n"),
		"header claims":                 append(binary.LittleEndian.AppendUint64(nil, 1<<63), '{'),
		"within its header":             whole[:100],
		"stops being JSON":              edited(t, `"loss":`, `"loss"`),
		"not all strings":               edited(t, `"format_version":"1"`, `"format_version":1`),
		"no gradsweep model":            edited(t, `"format_version"`, `"other"`),
		"model format 3":                edited(t, `"format_version":"1"`, `"format_version":"3"`),
		`"scaling" in its metadata`:     edited(t, `"scaling"`, `"other"`),
		`activation is "gelu"`:          edited(t, `"tanh"`, `"gelu"`),
		`loss is "hinge"`:               edited(t, `"cross-entropy"`, `"hinge"`),
		"not those of its encoding":     edited(t, `apple`, `Apple`),
		"description of the columns":    edited(t, `\"role\":\"class\"`, `\"role\":\"input\"`),
		"scaling does not fit":          edited(t, `\"fill\":[`, `\"fill\":[0,`),
		"layers.1.bias should be":       edited(t, `"layers.1.bias"`, `"fc.bias"`),
		"have the shapes":               edited(t, `[4,5]`, `[4,-5]`),
		"the layer before gives 4":      edited(t, `[3,4]`, `[3,5]`),
		"passes the limit":              edited(t, `[4,5]`, `[4,2000000000]`),
		`has the type "BF16"`:           edited(t, `"F32"`, `"BF16"`),
		"the offsets of layers.0":       edited(t, `[0,80]`, `[0,84]`),
		"ends after":                    whole[:len(whole)-1],
		"goes on after":                 append(slices.Clone(whole), 0),
		"not a finite float32":          lastValue(float32(math.Inf(1))),
		"do not match its checksum; co": lastValue(0.5),
	} {
		if _, err := Read(bytes.NewReader(file)); !refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestNoDamagedByteChangesTheModel(t *testing.T) {
	want, _ := Read(bytes.NewReader(fixture(t)))
	file := fixture(t)
	for i := range file {
		if _, err := Read(bytes.NewReader(file[:i])); !refused(err) {
			t.Fatalf("cut at byte %d: %v", i, err)
		}
		file[i] ^= 1
		if got, err := Read(bytes.NewReader(file)); !refused(err) && !cmp.Equal(got, want) {
			t.Fatalf("a flipped bit in byte %d gave another model (error %v)", i, err)
		}
		file[i] ^= 1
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
	f.Add(fixture(f))
	f.Add(bytes.Replace(fixture(f), []byte(checksumKey), []byte("whatever"), 1))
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
