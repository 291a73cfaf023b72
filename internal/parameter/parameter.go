package parameter

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
	"github.com/gradsweep/gradsweep/internal/badinput"
	"github.com/gradsweep/gradsweep/internal/mlp"
)

// parameter is a row of the table. It finds its fields in a grid and a setting by their tags.
type parameter struct {
	api.Parameter
	valueType
	effect            effect
	inGrid, inSetting []int
}

// effect says what a parameter changes in a run.
type effect int

const (
	// notInSetting is for a parameter that a grid has and a setting has not.
	notInSetting effect = iota
	// changesNumbers lets runs with different values share kernels and a measured speed.
	changesNumbers
	// changesKind is for a parameter whose value changes the kernels or the time of an epoch.
	changesKind
)

func row(values valueType, e effect, description api.Parameter) *parameter {
	p := &parameter{Parameter: description, valueType: values, effect: e}
	p.SingleFlag, p.SingleHelp = cmp.Or(p.SingleFlag, p.Flag), cmp.Or(p.SingleHelp, p.Help)
	field := fieldTagged[api.Grid]("flag", p.Flag)
	p.inGrid, p.List, p.Switch = field.Index, field.Type.Kind() == reflect.Slice, field.Type.Kind() == reflect.Bool
	if e != notInSetting {
		p.inSetting = fieldTagged[mlp.Setting]("json", strings.ReplaceAll(p.SingleFlag, "-", "_")).Index
	}
	return p
}

func fieldTagged[T any](key, name string) reflect.StructField {
	for field := range reflect.TypeFor[T]().Fields() {
		if strings.TrimSuffix(field.Tag.Get(key), ",omitempty") == name {
			return field
		}
	}
	panic(fmt.Sprintf("the parameter table needs a field of %v tagged %s:%q", reflect.TypeFor[T](), key, name))
}

func (p *parameter) gridField(g *api.Grid) reflect.Value {
	return reflect.ValueOf(g).Elem().FieldByIndex(p.inGrid)
}

func (p *parameter) settingField(s *mlp.Setting) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(p.inSetting)
}

// ratesFlag also takes the word auto. The grid then has one setting for each search, with no rate.
const ratesFlag = "rates"

// batchFlag takes auto in a ladder, whose grid then has no batch sizes.
const batchFlag = "batch"

func (p *parameter) searched(g *api.Grid) bool {
	return p.Flag == ratesFlag && g.AutoRates || p.Flag == batchFlag && g.Ladder && len(g.Batches) == 0
}

// values lists what a grid has of the parameter. It is empty if the grid leaves it out, or searches for it.
func (p *parameter) values(g *api.Grid) (values []any) {
	switch field := p.gridField(g); {
	case p.searched(g):
	case p.List:
		for _, value := range field.Seq2() {
			values = append(values, value.Interface())
		}
	case !p.optional || !field.IsZero():
		values = append(values, field.Interface())
	}
	return values
}

func (p *parameter) setValues(g *api.Grid, values ...any) {
	field := p.gridField(g)
	field.SetZero()
	for _, value := range values {
		if p.List {
			field.Set(reflect.Append(field, reflect.ValueOf(value)))
		} else {
			field.Set(reflect.ValueOf(value))
		}
	}
}

// set reads a flag's text into a grid. Its error is the remedy.
func (p *parameter) set(g *api.Grid, text string) (err error) {
	if p.Flag == ratesFlag {
		if g.AutoRates = strings.EqualFold(strings.TrimSpace(text), "auto"); g.AutoRates {
			return nil
		}
		if strings.Contains(strings.ToLower(text), "auto") {
			return errors.New("give auto alone, or only numbers")
		}
	}
	if p.Flag == batchFlag && g.Ladder && strings.EqualFold(strings.TrimSpace(text), "auto") {
		g.Batches = nil
		return nil
	}
	items := []string{text}
	if p.List {
		items = strings.Split(text, ",")
	}
	values := make([]any, len(items))
	for i, item := range items {
		values[i], err = p.parse(strings.TrimSpace(item))
		if err != nil || p.optional && item != "" && reflect.ValueOf(values[i]).IsZero() {
			return errors.New(p.remedy)
		}
	}
	p.setValues(g, values...)
	return nil
}

func (p *parameter) check(g *api.Grid) error {
	values := p.values(g)
	if len(values) == 0 && !p.optional && !p.searched(g) {
		return badinput.New("--%s has no value: %s", p.Flag, p.remedy)
	}
	for _, value := range values {
		if fault := p.fault(value); fault != "" {
			return badinput.New("--%s %s", p.Flag, fault)
		}
	}
	return nil
}

// usedBy reports whether the parameter is a part of an algorithm's settings.
func (p *parameter) usedBy(algorithm string) bool {
	return p.effect != notInSetting && cmp.Or(p.OptionOf, algorithm) == algorithm && !slices.Contains(p.IgnoredBy, algorithm)
}

// Descriptions lists the parameters.
func Descriptions() (all []api.Parameter) {
	for _, p := range table {
		description := p.Parameter
		description.IgnoredBy = slices.Clone(p.IgnoredBy)
		all = append(all, description)
	}
	return all
}

func named(flag string) *parameter {
	if i := slices.IndexFunc(table, func(p *parameter) bool { return p.Flag == flag || p.SingleFlag == flag }); i >= 0 {
		return table[i]
	}
	return nil
}

// Set sets a field of a grid from its flag's text.
func Set(g *api.Grid, flag, text string) error {
	p := named(flag)
	if p == nil {
		return badinput.New("a grid has no parameter %q: give the Flag of one of host.Parameters", flag)
	}
	if err := p.set(g, text); err != nil {
		return badinput.New("--%s cannot be %q: %v", p.Flag, text, err)
	}
	return nil
}

// Text gives a field of a grid as its flag takes it.
func Text(g api.Grid, flag string) string {
	p := named(flag)
	if p == nil {
		return ""
	} else if p.searched(&g) {
		return "auto"
	}
	var words []string
	for _, value := range p.values(&g) {
		words = append(words, p.spell(value))
	}
	return strings.Join(words, ",")
}

// Kind is the same for runs that can share kernels, and so take the same time for an epoch. It has the parameters
// that the table marks changesKind, and the little that the others decide: momentum picks a rule, for one.
func Kind(r mlp.Run) string {
	kind := fmt.Sprintln(r.Network(), r.Trial.Parts, r.Rule(), r.Online(), r.ScoresLosses(), r.AllCurves)
	if r.ScoresWithinEpochs() {
		kind += fmt.Sprintln(r.ScoredRows(r.Trial.Parts))
		kind += fmt.Sprintln(r.Timeline())
	}
	for _, p := range table {
		if p.effect == changesKind {
			kind += fmt.Sprintln(p.settingField(&r.Setting))
		}
	}
	return kind
}
