package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/english"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// Parameter is a row of the table: one field of a grid, and mostly one of a setting too.
type Parameter struct {
	// Flag and Help are for the commands that take lists. SingleFlag and SingleHelp are for train.
	Flag, Help, SingleFlag, SingleHelp string
	Heading                            string
	// DefaultRule describes a default that is no one value.
	DefaultRule string
	// Axis says that a grid has a list of values, and Switch that the flag takes no value.
	Axis, Switch bool
	// SweepOnly says that it changes nothing in one layered network.
	SweepOnly bool
	// OptionOf names the one algorithm to which it belongs, if there is one.
	OptionOf string

	// ignoredBy lists the algorithms that have no use for it. A user who sets it for them is told so.
	ignoredBy []string
	// mayBeEmpty says that an empty list means the default, as it must for any axis added after the first release.
	mayBeEmpty bool

	field
}

// field is what a parameter does with its values, whatever their type.
type field interface {
	// Parse sets the grid's field from a flag's text. Its error is the remedy.
	Parse(g *Grid, text string) error
	// Spell gives the grid's field as the flag takes it, or "" if it is not set.
	Spell(g *Grid) string

	setDefault(g *Grid)
	count(g *Grid) int
	check(g *Grid, flag string) error
	// apply puts the grid's i-th value in a setting, and take makes a setting's value the grid's only one.
	apply(g *Grid, i int, s *mlp.Setting)
	take(g *Grid, s *mlp.Setting)
}

type typedField[T any] struct {
	kind[T]
	defaults []T
	get      func(*Grid) []T
	set      func(*Grid, []T)
	// inSetting is nil for a parameter that is no part of a setting.
	inSetting func(*mlp.Setting) *T
	list      bool
}

// axis defines a parameter of which a grid has a list.
func axis[T any](p Parameter, k kind[T], inGrid func(*Grid) *[]T, inSetting func(*mlp.Setting) *T, defaults ...T) *Parameter {
	get := func(g *Grid) []T {
		if len(*inGrid(g)) == 0 && p.mayBeEmpty {
			return defaults
		}
		return *inGrid(g)
	}
	p.Axis, p.Heading = true, GridHeading
	return p.with(typedField[T]{k, defaults, get, func(g *Grid, values []T) { *inGrid(g) = values }, inSetting, true})
}

// single defines a parameter of which a grid has one value.
func single[T any](p Parameter, k kind[T], inGrid func(*Grid) *T, inSetting func(*mlp.Setting) *T, byDefault T) *Parameter {
	_, p.Switch = any(byDefault).(bool)
	if p.OptionOf != "" {
		p.Heading = AlgorithmHeading
	}
	get := func(g *Grid) []T { return []T{*inGrid(g)} }
	return p.with(typedField[T]{k, []T{byDefault}, get, func(g *Grid, values []T) { *inGrid(g) = values[0] }, inSetting, false})
}

func (p Parameter) with(f field) *Parameter {
	p.field, p.Heading = f, cmp.Or(p.Heading, TrainingHeading)
	p.SingleFlag, p.SingleHelp = cmp.Or(p.SingleFlag, p.Flag), cmp.Or(p.SingleHelp, p.Help)
	return &p
}

// usedBy reports whether the parameter changes what an algorithm does.
func (p *Parameter) usedBy(algorithm string) bool {
	return cmp.Or(p.OptionOf, algorithm) == algorithm && !slices.Contains(p.ignoredBy, algorithm)
}

func (f typedField[T]) Parse(g *Grid, text string) (err error) {
	items := []string{text}
	if f.list {
		items = strings.Split(text, ",")
	}
	values := make([]T, len(items))
	for i, item := range items {
		if values[i], err = f.parse(strings.TrimSpace(item)); err != nil {
			return err
		}
	}
	f.set(g, values)
	return nil
}

func (f typedField[T]) Spell(g *Grid) string {
	var words []string
	for _, value := range f.get(g) {
		words = append(words, f.spell(value))
	}
	return strings.Join(words, ",")
}

// setDefault goes through the text, so that the grid shares no memory with the table.
func (f typedField[T]) setDefault(g *Grid) {
	f.set(g, f.defaults)
	if text := f.Spell(g); text != "" {
		_ = f.Parse(g, text) // a default is well formed
	}
}

func (f typedField[T]) count(g *Grid) int { return len(f.get(g)) }

func (f typedField[T]) check(g *Grid, flag string) error {
	if f.count(g) == 0 {
		return badinput.New("%s has no value: %s", flag, f.remedy)
	}
	for _, value := range f.get(g) {
		if fault := f.fault(value); fault != "" {
			return badinput.New("%s %s", flag, fault)
		}
	}
	return nil
}

func (f typedField[T]) apply(g *Grid, i int, s *mlp.Setting) {
	if f.inSetting != nil {
		*f.inSetting(s) = f.get(g)[i]
	}
}

// take keeps the grid's first value in place of a zero that is no valid value.
func (f typedField[T]) take(g *Grid, s *mlp.Setting) {
	if f.inSetting == nil {
		return
	}
	var zero T
	value := *f.inSetting(s)
	if f.spell(value) == f.spell(zero) && f.fault(zero) != "" {
		value = f.get(g)[0]
	}
	f.set(g, []T{value})
}

func allBut(algorithm string) []string {
	return slices.DeleteFunc(mlp.AlgorithmNames(), func(name string) bool { return name == algorithm })
}

func algorithmList() string { return strings.Join(mlp.AlgorithmNames(), ", ") }

// modelAlgorithmList names the algorithms whose networks a model can hold.
func modelAlgorithmList() string { return english.Or(allBut(api.Cascade)) }
