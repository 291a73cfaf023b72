package dataset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	. "github.com/gradsweep/gradsweep/internal/dataset"
)

var damages = flag.Int("damages", 40, "how many damaged copies of each Parquet file and workbook to read")

// damage changes a few bytes, often to what makes a count or a size huge.
func damage(random *rand.Rand, content []byte) []byte {
	content = slices.Clone(content)
	for range 1 + random.IntN(3) {
		switch rest := content[random.IntN(len(content)):]; random.IntN(3) {
		case 0:
			rest[0] ^= 1 << random.IntN(8)
		case 1:
			rest[0] = byte(random.Uint32())
		default:
			copy(rest, []byte{0xfe, 0xff, 0xff, 0xff, byte(random.IntN(16))}[random.IntN(2):])
		}
	}
	return content
}

// loadDamaged fails the test unless the content is read, or refused as bad input, in little memory.
func loadDamaged(t *testing.T, content []byte, copyNumber int) (*Set, error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s, err := Load("-", api.ReadOptions{Stdin: bytes.NewReader(content), Sheet: "1"})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 64<<20 || err != nil && !errors.Is(err, badinput.Err) {
		t.Errorf("copy %d: allocated %d MB, and got the error %v", copyNumber, allocated>>20, err)
	}
	return s, err
}

func TestCutAndDamagedFiles(t *testing.T) {
	paths := slices.Concat(must(filepath.Glob(typedFolder+"*.parquet")), must(filepath.Glob(typedFolder+"*/*.parquet")), []string{typedFolder + "sales-1904.xlsx"})
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			content, random := must(os.ReadFile(path)), rand.New(rand.NewPCG(1, 2))
			for _, length := range []int{5, 12, len(content) / 2, len(content) - 1} {
				_, err := loadDamaged(t, content[:length], length)
				wantFault(t, err, "cut short")
			}
			whole, _ := loadDamaged(t, content, 0)
			for i := range *damages {
				// A zip archive has checksums. Most Parquet files have none, so a changed value passes.
				if s, err := loadDamaged(t, damage(random, content), i); err == nil && filepath.Ext(path) == ".xlsx" && s.Hash != whole.Hash {
					t.Errorf("copy %d is read as other data", i)
				}
			}
		})
	}
}

func TestDamageWithinAWorkbook(t *testing.T) {
	content := must(os.ReadFile(typedFolder + "sales-1904.xlsx"))
	parts := map[string][]byte{}
	for _, f := range must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
		parts[f.Name] = must(io.ReadAll(must(f.Open())))
	}
	with := func(name string, part []byte) []byte {
		changed := maps.Clone(parts)
		changed[name] = part
		return zipOf(changed)
	}
	const sheet = "xl/worksheets/sheet1.xml"
	for _, broken := range [][]byte{parts[sheet][:len(parts[sheet])/2], bytes.Replace(parts[sheet], []byte(`<row r="20"`), []byte(`&<row r="20"`), 1)} {
		_, err := loadDamaged(t, with(sheet, broken), 0)
		wantFault(t, err, "damaged", sheet)
	}
	withoutStyles := maps.Clone(parts)
	delete(withoutStyles, "xl/styles.xml")
	_, err := loadDamaged(t, zipOf(withoutStyles), 0)
	wantFault(t, err, "damaged", "styles")
	names, random := slices.Sorted(maps.Keys(parts)), rand.New(rand.NewPCG(1, 2))
	for i := range *damages {
		name := names[i%len(names)]
		part := slices.Clone(parts[name])
		for range 3 { // other digits leave the XML well formed
			from := random.IntN(len(part))
			if at := bytes.IndexAny(part[from:], "0123456789"); at >= 0 {
				part = slices.Insert(part, from+at, []byte([]string{"9", "-", "99999", "99999999999"}[random.IntN(4)])...)
			}
		}
		loadDamaged(t, with(name, part), i)
	}
}

func TestWorkbookPastTheLimitIsRefusedUnread(t *testing.T) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	must(archive.CreateRaw(&zip.FileHeader{Name: "[Content_Types].xml", Method: zip.Deflate, UncompressedSize64: 1<<30 + 1}))
	archive.Close()
	_, err := loadDamaged(t, content.Bytes(), 0)
	wantFault(t, err, "limit of 1 GiB")
}

func zipOf(parts map[string][]byte) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name})).Write(parts[name]))
	}
	archive.Close()
	return content.Bytes()
}
