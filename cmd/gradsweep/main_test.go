package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gradsweep": main})
}

// TestScripts runs testdata/script. Besides testscript's own commands, a script has those of scriptCommands,
// and $TESTDATA and $DOCS, the repository's folders of those names.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		Setup:               setUpScript,
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
	})
}

// driverVariables begin the names of the variables by which OpenCL drivers are found and set up.
var driverVariables = []string{"OCL_ICD_", "OPENCL_", "POCL_", "CUDA_", "NVIDIA_", "LD_LIBRARY_PATH", "DYLD_"}

func setUpScript(env *testscript.Env) error {
	// A script has no home, where PoCL would keep the kernels that take it seconds to build.
	if cache, err := os.UserCacheDir(); err == nil {
		env.Setenv("XDG_CACHE_HOME", cache)
	}
	for _, variable := range os.Environ() {
		for _, prefix := range driverVariables {
			if strings.HasPrefix(variable, prefix) {
				env.Vars = append(env.Vars, variable)
			}
		}
	}
	testdata, err := filepath.Abs(filepath.Join("..", "..", "testdata"))
	env.Setenv("TESTDATA", testdata)
	env.Setenv("DOCS", filepath.Join(testdata, "..", "docs"))
	env.Values[scriptTest{}] = env.T()
	return err
}

// scriptTest is the key of a script's own test among its values.
type scriptTest struct{}

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"awaits": scriptAwaits,
	"exits":  scriptExits,
	"json":   scriptJSON,
	"opencl": scriptOpenCL,
}

// scriptExits is exec with an exact exit status:
//
//	exits STATUS PROGRAM ARGUMENT...
func scriptExits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGUMENT...")
	}
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, not %s", status, args[0])
	}
	// A panic exits 2 too.
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("it panicked")
	}
}

// scriptAwaits runs gradsweep until a line of its standard error matches, and then kills it:
//
//	awaits PATTERN ARGUMENT...
func scriptAwaits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: awaits PATTERN ARGUMENT...")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "gradsweep", args[1:]...)
	command.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "GRADSWEEP_OPENCL_LIBRARY", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OCLGRIND_BUILD_OPTIONS", "XDG_CACHE_HOME"} {
		if value := ts.Getenv(name); value != "" {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	stderr, err := command.StderrPipe()
	ts.Check(err)
	ts.Check(command.Start())
	found, pattern := false, regexp.MustCompile(args[0])
	for lines := bufio.NewScanner(stderr); !found && lines.Scan(); {
		fmt.Fprintln(ts.Stderr(), lines.Text())
		found = pattern.Match(lines.Bytes())
	}
	cancel()
	_ = command.Wait() // it was killed
	if !found {
		ts.Fatalf("no line matches %q", args[0])
	}
}
