// Gradsweep trains many small neural networks at once, to find which learning
// rate and batch size suit some data, and what they cost.
//
// Run gradsweep --help for the commands; docs/commands.md is the reference.
package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func main() { os.Exit(run(os.Args)) }

// run returns the exit status.
func run(args []string) int {
	app := newApp()
	app.Metadata = map[string]any{commandLineKey: shellLine(append([]string{app.Name}, args[1:]...))}
	err := app.Run(flagsFirst(app, args))
	if err != nil && !errors.Is(err, errDifferent) && !errors.Is(err, syscall.EPIPE) {
		fmt.Fprintln(os.Stderr, "gradsweep:", printable(err.Error()))
	}
	return exitStatus(err)
}

func newApp() *cli.App {
	app := &cli.App{
		Name:  "gradsweep",
		Usage: "find which learning rate and batch size suit your data, and what they cost",
		Description: `Trains many small neural networks at once, on a GPU and on the CPU's cores, with
the same bits and the same operation counts on both.

   gradsweep sweep vowel
   gradsweep verify letter
   gradsweep fit wine --model wine.safetensors`,
		Version: fmt.Sprintf("%s (arithmetic %d, store format %d, model format %d)",
			host.Version(), host.ArithmeticVersion, host.StoreFormat, host.ModelFormat),
		Commands: []*cli.Command{
			sweepCommand(), verifyCommand(), fitCommand(), trainCommand(), predictCommand(), exportCommand(),
			reportCommand(), mergeCommand(), costCommand(), dataCommand(), devicesCommand(), benchCommand(), completionCommand(),
		},
		Action:         noCommand,
		OnUsageError:   onUsageError,
		ExitErrHandler: func(*cli.Context, error) {}, // run chooses the exit status
	}
	for _, command := range app.Commands {
		command.OnUsageError = onUsageError
		command.HideHelpCommand = true // a file may be called "help"
	}
	return app
}

// repeatedFlag is what urfave/cli adds to the help of a list flag. It doubles the width of every line.
var repeatedFlag = regexp.MustCompile(` \[ --[^\]]* \]`)

func init() {
	describe := cli.FlagStringer
	cli.FlagStringer = func(f cli.Flag) string { return repeatedFlag.ReplaceAllString(describe(f), "") }
}

func noCommand(c *cli.Context) error {
	if c.NArg() == 0 {
		return cli.ShowAppHelp(c)
	}
	return usageError("there is no command %q: run `gradsweep --help` for the list", c.Args().First())
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	if unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
		var owners []string
		for _, command := range c.App.Commands {
			if slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), unknown) }) {
				owners = append(owners, command.Name)
			}
		}
		if len(owners) > 0 {
			err = fmt.Errorf("--%s belongs to %s", unknown, strings.Join(owners, ", "))
		}
	}
	return usageError("%v: run `%s --help` for the flags", err, c.Command.HelpName)
}
