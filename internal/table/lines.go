package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/english"
)

// line is a line of text without its ending.
type line struct {
	number      int
	text        string
	blanksAbove int // blank lines directly above it
}

// lines yields the lines of a file that are not blank, and can look ahead.
type lines struct {
	ctx      context.Context // nil, like scanner, when all the lines are in ahead
	name     string
	scanner  *bufio.Scanner
	ahead    []line
	number   int
	size     int64
	decoded  bool            // from the encoding that was named, whose decoder puts U+FFFD for bytes that it cannot read
	ended    bool            // the scanner has reached the end
	block    strings.Builder // holds the text of recent lines
	searched int             // bytes of the next line that are known to hold no ending
}

// notText lists the first bytes of binary formats that may hold a table, so that the error can name them.
var notText = []struct{ magic, what, remedy string }{
	{"\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password", "save it as xlsx or CSV, with no password"},
	{"PARE\x1c", "encrypted Parquet", "write it without encryption"},
	{"ARROW1\x00", "an Arrow or Feather file", "write it as Parquet"},
	{"\x93NUMPY", "a NumPy array", "export it as CSV"},
	{"\x89HDF", "an HDF5 file", "export it as CSV"},
	{"SQLite format 3\x00", "an SQLite database", "export the table as CSV"},
	{"\xfd7zXZ", "compressed with xz", "unpack it, or compress it with gzip"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, or compress it with gzip"},
	{"BZh91AY", "compressed with bzip2", "unpack it, or compress it with gzip"},
}

// nulPadding matches the NUL bytes with which an export of fixed widths fills a cell after its text.
var nulPadding = regexp.MustCompile(`([^\x00,;\t|])\x00+([,;\t|"]|$)`)

// openLines also reads the first lines, the "head", from which the format is inferred. The head is never empty.
func openLines(ctx context.Context, name string, r io.Reader, o Options) (*lines, error) {
	l := &lines{ctx: ctx, name: name}
	decoder := transform.Transformer(transform.Nop) // UTF-8, which scan checks
	if o.Encoding != "" {
		encoding, err := htmlindex.Get(o.Encoding)
		if err != nil {
			return nil, &api.InputError{Cause: "there is no encoding " + english.Quote(o.Encoding), Remedy: "give --encoding a name such as utf-8, utf-16le, windows-1252 or shift_jis"}
		}
		if encoding != unicode.UTF8 {
			decoder, l.decoded = encoding.NewDecoder(), true
		}
	}
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, _ := buffered.Peek(16) // a failed read fails again below
	for _, kind := range notText {
		if bytes.HasPrefix(start, []byte(kind.magic)) {
			return nil, &api.InputError{File: name, Cause: "the file is " + kind.what, Remedy: kind.remedy}
		}
	}
	r = buffered
	if bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		var err error
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, l.readFault(err)
		}
	}
	l.scanner = bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(decoder)))
	l.scanner.Buffer(make([]byte, 64<<10), maxLine)
	l.scanner.Split(l.cutLine)
	return l, l.readHead(o.Skip)
}

func (l *lines) readHead(skip int) error {
	const mostLines, mostBytes = 1000, 1 << 20
	for size := 0; len(l.ahead) < 10 || len(l.ahead) < mostLines && size < mostBytes; {
		next, err := l.scan()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if next.number > skip {
			next.blanksAbove = min(next.blanksAbove, next.number-1-skip)
			l.ahead = append(l.ahead, next)
			size += len(next.text)
		}
	}
	switch {
	case len(l.ahead) > 0:
		return nil
	case skip > 0 && l.number > 0:
		return l.fault(0, fmt.Sprintf("nothing follows line %d", skip), "give --skip a smaller number")
	}
	return l.fault(0, "the file is empty", "give a file with a row for each example")
}

// cutLine is bufio.ScanLines for lines that may also end in a lone CR, and may be long.
func (l *lines) cutLine(data []byte, atEOF bool) (int, []byte, error) {
	fresh := data[l.searched:]
	lf := bytes.IndexByte(fresh, '\n')
	if lf >= 0 {
		fresh = fresh[:lf]
	}
	// A CR at the end is, or may turn out to be, half of CRLF.
	if cr := bytes.IndexByte(fresh, '\r'); cr >= 0 && cr < len(fresh)-1 {
		end := l.searched + cr
		l.searched = 0
		return end + 1, data[:end], nil
	}
	if lf < 0 && !atEOF {
		l.searched = max(len(data)-1, 0)
		return 0, nil, nil
	}
	l.searched = 0
	return bufio.ScanLines(data, atEOF)
}

// next returns the next line, or io.EOF.
func (l *lines) next() (line, error) {
	if l.ctx != nil && l.ctx.Err() != nil {
		return line{}, context.Cause(l.ctx)
	}
	if len(l.ahead) == 0 {
		return l.scan()
	}
	first := l.ahead[0]
	l.ahead = l.ahead[1:]
	return first, nil
}

// atEnd reports whether no line is left.
func (l *lines) atEnd() (bool, error) {
	if len(l.ahead) > 0 {
		return false, nil
	}
	next, err := l.scan()
	if err == io.EOF {
		return true, nil
	}
	l.ahead = append(l.ahead, next)
	return false, err
}

func (l *lines) scan() (line, error) {
	if l.scanner == nil {
		return line{}, io.EOF
	}
	for blanks := 0; l.scanner.Scan() && l.scanner.Err() == nil; blanks++ {
		text := l.keep(l.scanner.Bytes())
		l.number++
		if l.size += int64(len(text)) + 1; l.size > maxText {
			return line{}, l.fault(l.number, fmt.Sprintf("the text is longer than the limit of %d GiB", maxText>>30), "use a sample of the rows")
		}
		if strings.Contains(text, "\x00") {
			if text = nulPadding.ReplaceAllString(text, "$1$2"); strings.Contains(text, "\x00") {
				return line{}, l.fault(l.number, "the line holds a NUL byte, as UTF-16 and binary files do", "give --encoding utf-16le, or export the table as CSV")
			}
		}
		if !isASCII(l.scanner.Bytes()) {
			if l.decoded && strings.Contains(text, "\ufffd") || !utf8.ValidString(text) {
				return line{}, l.fault(l.number, "some bytes are not valid text", "name the file's encoding with --encoding, such as windows-1252")
			}
			text = norm.NFC.String(strings.TrimPrefix(text, "\ufeff")) // joined files keep their byte-order marks
		}
		if strings.TrimSpace(text) != "" && text != "\x1a" { // DOS ends a file with Ctrl-Z
			return line{l.number, text, blanks}, nil
		}
	}
	if err := l.scanner.Err(); err != nil {
		return line{}, l.readFault(err)
	}
	l.ended = true
	return line{}, io.EOF
}

// keep turns a line into a string. Lines share blocks of memory, because an allocation for each is slow.
func (l *lines) keep(text []byte) string {
	if l.block.Cap()-l.block.Len() < len(text) {
		l.block.Reset()
		l.block.Grow(max(len(text), 16<<10))
	}
	l.block.Write(text)
	return l.block.String()[l.block.Len()-len(text):]
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, b := range text {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

func (l *lines) readFault(err error) *api.InputError {
	var system *fs.PathError
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return l.fault(l.number+1, fmt.Sprintf("the line is longer than the limit of %d MiB", maxLine>>20), "give a table with one row on each line")
	case errors.As(err, &system):
		return l.fault(0, "the file cannot be read: "+system.Err.Error(), "check the file and try again")
	}
	return l.fault(l.number+1, "the gzip stream is truncated or damaged ("+err.Error()+")", "download or compress the file again")
}

func (l *lines) fault(number int, cause, remedy string) *api.InputError {
	return &api.InputError{File: l.name, Line: number, Cause: cause, Remedy: remedy}
}
