package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/cmd/gradsweep/internal/bench"
	"github.com/gradsweep/gradsweep/host"
)

// What the manual shows must keep working. These tests read it, so that they cannot drift from it.

// manual returns the text of each page for users, by its file name.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[filepath.Base(path)] = string(text)
	}
	delete(pages, "architecture.md") // it is for developers
	return pages
}

// matches returns the first group of every match.
func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func runIn(t *testing.T, dir string, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("gradsweep", args...)
	command.Dir, command.Stderr = dir, &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("gradsweep %s: %v\n%s", shellLine(args), err, &stderr)
	}
	return output
}

// standIns returns a folder with a small table under each name that the manual uses for a user's file.
func standIns(t *testing.T) string {
	table := "id,width,price,class\n"
	for row := range 60 {
		table += fmt.Sprintf("row%d,%d.5,%d.25,%s\n", row, row%7+5*(row%2), row*row%31, []string{"small", "large"}[row%2])
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	zipper.Write([]byte(table))
	zipper.Close()

	dir := t.TempDir()
	for _, name := range []string{"mydata.csv", "new.csv", "houses.csv", "unseen.csv", "tasks/a.csv", "tasks/b.csv", "spoken-digits.csv.gz"} {
		path, content := filepath.Join(dir, name), []byte(table)
		if strings.HasSuffix(name, ".gz") {
			content = zipped.Bytes()
		} else if name == "unseen.csv" {
			content = []byte(strings.ReplaceAll(table, ".5,", ".75,"))
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// shrunk makes a command quick: it takes small data and few epochs. One that needs a GPU, or times the machine, is only parsed.
func shrunk(line string) []string {
	line = strings.NewReplacer(" letter", " iris", " shuttle", " wine", " vowel", " glass", " bundled", " iris zoo").Replace(line)
	words := strings.Fields(comment.ReplaceAllString(line, ""))
	switch {
	case words[0] == "bench" || slices.Contains(words, "gpu") || slices.Contains(words, "opencl"):
		return append(words, "--help")
	case words[0] == "sweep" && slices.Contains(words, "--folds"), words[0] == "train":
		return append(words, "--epochs", "5", "--device", "cpu")
	case words[0] == "sweep":
		return append(words, "--epochs", "5", "--trials", "1", "--device", "cpu")
	case words[0] == "fit":
		return append(words, "--budget", "0.02x", "--device", "cpu")
	}
	return words
}

// The README's commands are not indented, and TestReadme runs them.
func TestTheManualsCommandsRun(t *testing.T) {
	commands := 0
	for name, page := range manual(t) {
		lines := matches(`(?m)^    gradsweep (.*)`, page)
		if commands += len(lines); len(lines) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			dir := standIns(t)
			runIn(t, dir, shrunk("sweep tasks --preset study --out study")...) // a page may report on it
			for _, line := range lines {
				runIn(t, dir, shrunk(line)...)
			}
		})
	}
	if commands < 15 {
		t.Errorf("found only %d commands", commands)
	}
}

func TestTheManualsFlagsExist(t *testing.T) {
	app := newApp()
	takes := func(c *cli.Command, flag string) bool {
		return flag == "help" || slices.ContainsFunc(c.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), flag) })
	}
	for name, page := range manual(t) {
		// A span that begins with a flag may be of any command. One that begins with a command is of that.
		for _, span := range matches("`(?:gradsweep )?([^`\n]+)`", page) {
			first, _, _ := strings.Cut(span, " ")
			commands := []*cli.Command{app.Command(first)}
			if strings.HasPrefix(first, "--") && first != "--version" {
				commands = app.Commands
			} else if commands[0] == nil {
				continue
			}
			for _, flag := range matches(`(?:^| )--([a-z][a-z-]*)`, span) {
				if !slices.ContainsFunc(commands, func(c *cli.Command) bool { return takes(c, flag) }) {
					t.Errorf("%s shows `%s`, but there is no such --%s", name, span, flag)
				}
			}
		}
	}
}

// outputNames runs commands that between them give every JSON name and CSV column, and returns those with the words in the JSON.
func outputNames(t *testing.T) map[string]bool {
	t.Setenv("GRADSWEEP_OPENCL_LIBRARY", "absent") // so that devices has a problem to report
	dir, names := standIns(t), map[string]bool{}
	addWords := func(text []byte) {
		for _, word := range matches(`"(\w+)\\?"`, string(text)) { // a model's metadata has JSON within JSON
			names[word] = true
		}
	}
	// These commands need a second trainer, or take long.
	documents, _ := json.Marshal([]any{host.Verification{Runs: []host.RunCheck{{Difference: "some"}}}, bench.Results{}})
	addWords(documents)
	for _, line := range []string{
		"sweep iris wine --preset study --algorithm backprop,rprop --batch online,8,full --rates 0.1 --curves all --out classes",
		"sweep iris --target 0.5 --out scaling",
		"sweep houses.csv --preset study --regress price --algorithm backprop,rprop --batch online,8,full --rates 0.01 --curves all --out numbers",
		"report classes --tidy classes/tidy.csv", "report numbers --tidy numbers/tidy.csv",
		"train iris --model iris.safetensors", "train houses.csv --regress price --missing none --model houses.safetensors",
		"fit mydata.csv --test unseen.csv --model my.safetensors",
		"cost iris", "data", "data mydata.csv", "data houses.csv --regress price", "devices",
	} {
		output := runIn(t, dir, append(shrunk(line), "--json")...)
		if !json.Valid(output) {
			t.Errorf("%s gives no JSON:\n%s", line, output)
		}
		addWords(output)
	}
	model, _ := os.ReadFile(filepath.Join(dir, "houses.safetensors"))
	addWords(model)
	model, _ = os.ReadFile("../../testdata/model-v3/classes.safetensors") // it has a date
	addWords(model)
	tables, _ := filepath.Glob(filepath.Join(dir, "*", "*.csv"))
	for _, path := range tables {
		text, _ := os.ReadFile(path)
		header, err := csv.NewReader(bytes.NewReader(text)).Read()
		if err != nil {
			t.Fatal(err)
		}
		for _, column := range header {
			names[column] = true
		}
	}
	return names
}

func TestTheManualsJSONNamesAndColumnsExist(t *testing.T) {
	names := outputNames(t)
	const anyName = "`([A-Za-z]\\w*)`"
	values := []string{"null", "lower", "upper", "both", "Average", "shift_jis", "user_id", "patient_id", "store_id"} // these only look like names
	pages := manual(t)
	delete(pages, "python.md") // its names are Python's
	for name, page := range pages {
		for section := range strings.SplitSeq(page, "\n#") {
			// Anywhere, a name with an underscore is of the output. In a section or a row about the output, every name is.
			pattern := "`([a-z][a-z0-9]*(?:_[a-z0-9]+)+)`"
			if heading, _, _ := strings.Cut(section, "\n"); strings.Contains(heading, "JSON") || strings.Contains(heading, ".csv") {
				pattern = anyName
			}
			listed := strings.Join(matches("(?m)^\\| `--json` (.*)", section), " ")
			for _, word := range append(matches(pattern, section), matches(anyName, listed)...) {
				if !names[word] && !slices.Contains(values, word) && newApp().Command(word) == nil {
					t.Errorf("%s shows `%s`, which no output has", name, word)
				}
			}
		}
	}
}
