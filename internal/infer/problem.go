package infer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gradsweep/gradsweep/host/api"
)

// problem is a reason to refuse a column, with a flag that would settle it.
type problem struct {
	fault  *api.InputError
	flag   string // empty if none would
	values []string
}

// settledByIgnoring offers to leave a column out, unless another flag names it, which would conflict.
func settledByIgnoring(p *profile, fault *api.InputError) *problem {
	if p.flag != "" {
		return &problem{fault: fault}
	}
	return settledBy("--ignore", p, fault)
}

func settledBy(flag string, p *profile, fault *api.InputError) *problem {
	return &problem{fault, flag, []string{p.number()}}
}

// flagValue names a column for a flag: by its name if that needs no quotes and is no other's, and otherwise by its number.
func (s *survey) flagValue(p *profile) string {
	if i, err := s.table.FindColumn("", p.Name); err == nil && i == p.index && plainName.MatchString(p.Name) {
		return p.Name
	}
	return p.number()
}

var plainName = regexp.MustCompile(`^[A-Za-z]\w{0,40}$`)

// refuse makes one error of all the problems, so that the user can settle them in one attempt.
func (s *survey) refuse(problems []*problem) *api.InputError {
	const mostListed = 30
	fault, flags := *problems[0].fault, s.settlingFlags(problems)
	if !slices.ContainsFunc(problems, func(p *problem) bool { return p.flag == "" }) {
		fault.Flags = flags
	}
	if len(problems) == 1 {
		return &fault
	}
	var causes []string
	for _, p := range problems[:min(len(problems), mostListed)] {
		within := *p.fault
		within.File = ""
		if p.flag == "" {
			causes = append(causes, within.Summary()+" ("+within.Remedy+")")
		} else {
			causes = append(causes, within.Summary())
		}
	}
	if more := len(problems) - len(causes); more > 0 {
		causes = append(causes, fmt.Sprint("and ", more, " more"))
	}
	fault.Line, fault.Column, fault.Remedy = 0, 0, "correct them"
	fault.Cause = fmt.Sprintf("%d columns cannot be used as they are: %s", len(problems), strings.Join(causes, "; "))
	if flags != nil {
		fault.Remedy += ", or add"
	}
	for _, word := range flags {
		if !needsNoQuotes.MatchString(word) {
			word = strconv.Quote(word)
		}
		fault.Remedy += " " + word
	}
	return &fault
}

var needsNoQuotes = regexp.MustCompile(`^[\w,.+-]+$`)

// settlingFlags gives the arguments that settle those of the problems that have a flag.
func (s *survey) settlingFlags(problems []*problem) (arguments []string) {
	values := map[string][]string{}
	for _, p := range problems {
		for _, value := range p.values {
			if !slices.Contains(values[p.flag], value) {
				values[p.flag] = append(values[p.flag], value)
			}
		}
	}
	// Leaving columns out must not make another one the class.
	if s.classGuessed && values["--class"] == nil && values["--regress"] == nil && values["--ignore"] != nil {
		without := &survey{table: s.table, columns: filter(s.columns, func(p *profile) bool { return !slices.Contains(values["--ignore"], p.number()) })}
		if class, doubt := without.chooseClass(); class != s.class || doubt != nil {
			values["--class"] = []string{s.class.number()}
		}
	}
	for _, flag := range []string{"--class", "--regress", "--group", "--nominal", "--numeric", "--ignore", "--missing", "--not-missing", "--decimal", "--dates"} {
		if values[flag] != nil {
			arguments = append(arguments, flag, strings.Join(values[flag], ","))
		}
	}
	return arguments
}
