package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptJSON picks values from a file, or stdout, which must be one JSON document:
//
//	json FILE PATH           prints them, one a line, as the next stdout
//	json FILE PATH WANT...   checks them, and leaves stdout as it is
//
// A PATH is names and indices joined by dots, as in runs.0.digest. In it * is every element of an array,
// # is its length (quote that path), and @ is an object's names in sorted order. Strings go without quotes.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || negated && len(args) == 2 {
		ts.Fatalf("usage: json FILE PATH [WANT...]")
	}
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	got, err := pick(document, strings.Split(args[1], "."))
	ts.Check(err)
	switch want := args[2:]; {
	case len(got) == 0:
		ts.Fatalf("nothing is at %s", args[1])
	case len(want) == 0:
		fmt.Fprintln(ts.Stdout(), strings.Join(got, "\n"))
	case slices.Equal(got, want) == negated:
		ts.Fatalf("%s is %q", args[1], got)
	}
}

func pick(value any, path []string) ([]string, error) {
	if len(path) == 0 {
		if text, ok := value.(string); ok {
			return []string{text}, nil
		}
		text, err := json.Marshal(value)
		return []string{string(text)}, err
	}
	switch step := path[0]; value := value.(type) {
	case map[string]any:
		if step == "@" {
			return slices.Sorted(maps.Keys(value)), nil
		}
		if field, ok := value[step]; ok {
			return pick(field, path[1:])
		}
	case []any:
		if step == "#" {
			return []string{strconv.Itoa(len(value))}, nil
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(value) {
			return pick(value[i], path[1:])
		}
		if step == "*" {
			var all []string
			for _, element := range value {
				picked, err := pick(element, path[1:])
				if err != nil {
					return nil, err
				}
				all = append(all, picked...)
			}
			return all, nil
		}
	}
	return nil, fmt.Errorf("there is no %q in %.200v", path[0], value)
}
