package report

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/gradsweep/gradsweep/internal/destination"
	"github.com/gradsweep/gradsweep/internal/report/chart"
	"github.com/gradsweep/gradsweep/internal/store"
	"github.com/gradsweep/gradsweep/internal/study"
)

// PageName is the name of the page in the folder of results.
const PageName = "report.html"

// Folder writes a report's files into a folder, each whole or not at all.
type Folder struct {
	dir   string
	taken usedStems
}

// NewFolder returns the Folder for one report in dir.
func NewFolder(dir string) *Folder { return &Folder{dir, usedStems{}} }

// WriteConclusions writes the tables and the page, which shows the notices under its answer.
func (f *Folder) WriteConclusions(ctx context.Context, protocol store.Protocol, sweeps []store.Sweep, studies []*study.Study, notices ...string) error {
	if err := f.writeTables(ctx, studies); err != nil {
		return err
	}
	p := newPage(protocol, sweeps, studies)
	p.Notices = append(p.Notices, notices...)
	return f.write(ctx, PageName, p.write)
}

// WriteFigures writes each of the page's charts as an SVG file, and that of the slow-down even for one data set.
func (f *Folder) WriteFigures(ctx context.Context, studies []*study.Study) error {
	write := func(stem string, d chart.Drawing) error {
		return f.write(ctx, stem+".svg", func(w io.Writer) error {
			_, err := io.WriteString(w, d.File())
			return err
		})
	}
	p := newPage(store.Protocol{}, nil, studies)
	if o := p.Overview; o != nil && o.Narrow != nil {
		if err := write(f.taken.claim("slow-down", ""), *cmp.Or(o.Wide, o.Narrow)); err != nil {
			return err
		}
	}
	for _, sec := range p.Sections {
		for _, figure := range sec.Figures {
			if err := write(f.taken.claim(sec.Name, figure.name), figure.Drawing); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Folder) write(ctx context.Context, name string, write func(io.Writer) error) error {
	kind := destination.Report
	if filepath.Ext(name) == ".svg" {
		kind = destination.Figure
	}
	return kind.Write(filepath.Join(f.dir, name), func(w io.Writer) error { return write(interruptible{ctx, w}) })
}

// interruptible fails once its context has ended.
type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(data []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	return w.Writer.Write(data)
}
