package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gradsweep/gradsweep/host"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a script that completes commands, flags and bundled names in a shell",
		ArgsUsage: "bash | zsh | fish",
		Before:    takes(1, 1),
		Description: `   source <(gradsweep completion bash)
   gradsweep completion fish | source`,
		Action: func(c *cli.Context) error {
			script, err := completionScript(c.App, c.Args().First())
			if err == nil {
				_, err = io.WriteString(os.Stdout, script)
			}
			return err
		},
	}
}

func completionScript(app *cli.App, shell string) (string, error) {
	names := "bundled"
	for _, b := range host.Bundled() {
		names += " " + b.Name
	}
	switch shell {
	case "bash":
		return bashCompletion(app, names), nil
	case "zsh":
		return "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(app, names), nil
	case "fish":
		script, err := app.ToFishCompletion()
		return script + fmt.Sprintf("complete -c gradsweep -n 'not __fish_gradsweep_no_subcommand' -F -a '%s'\n", names), err
	}
	return "", usageError("there is no completion for %q: give bash, zsh or fish", shell)
}

func bashCompletion(app *cli.App, dataNames string) string {
	var commands, cases strings.Builder
	for _, command := range app.Commands {
		var flags []string
		for _, flag := range command.Flags {
			flags = append(flags, "--"+flag.Names()[0])
		}
		fmt.Fprintf(&commands, "%s ", command.Name)
		fmt.Fprintf(&cases, "      %s) offers='%s --help' ;;\n", command.Name, strings.Join(flags, " "))
	}
	return fmt.Sprintf(`_gradsweep() {
  local typed=${COMP_WORDS[COMP_CWORD]} offers=
  if [[ $COMP_CWORD == 1 ]]; then
    offers='%s--help --version'
  elif [[ $typed == -* ]]; then
    case ${COMP_WORDS[1]} in
%s    esac
  elif [[ -n $typed && ${COMP_WORDS[COMP_CWORD-1]} != -* ]]; then
    offers='%s'
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$typed"))
}
complete -o default -F _gradsweep gradsweep
`, &commands, &cases, dataNames)
}
