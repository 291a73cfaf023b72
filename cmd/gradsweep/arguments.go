package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its arguments, where urfave/cli looks for them.
func flagsFirst(app *cli.App, args []string) []string {
	takesValue := map[string]bool{}
	for _, command := range app.Commands {
		for _, flag := range command.Flags {
			for _, name := range flag.Names() {
				takesValue[name] = flag.(cli.DocGenerationFlag).TakesValue()
			}
		}
	}
	var flags, words []string
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			words, rest = append(words, rest[1:]...), rest[:1]
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		case !takesValue[strings.TrimLeft(arg, "-")]:
			flags = append(flags, arg)
		case len(rest) > 1:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		default: // its value is missing, which shows only if it stays last
			return slices.Concat(args[:1], words[:min(1, len(words))], flags, rest)
		}
	}
	if len(words) == 0 || app.Command(words[0]) == nil {
		return args
	}
	if len(words) == 1 || slices.ContainsFunc(flags, isHelp) {
		return slices.Concat(args[:1], words[:1], flags)
	}
	return slices.Concat(args[:1], words[:1], flags, []string{"--"}, words[1:])
}

func isHelp(flag string) bool {
	return slices.Contains(cli.HelpFlag.Names(), strings.TrimLeft(flag, "-"))
}

// takes refuses a command that does not have from least to most arguments.
func takes(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() < least || c.NArg() > most {
			return usageError("%s takes %s, but the number of arguments is %d: run `gradsweep %[1]s --help` for examples", c.Command.Name, c.Command.ArgsUsage, c.NArg())
		}
		return nil
	}
}

// commandLineKey finds, in the app's metadata, the command line as it was typed.
const commandLineKey = "command line"

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellLine joins words so that a POSIX shell gives them back.
func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = shellQuoted(word)
		}
	}
	return strings.Join(quoted, " ")
}

// shellQuoted leaves to printf the bytes that a terminal cannot show, such as a tab. Not every shell has $'...'.
func shellQuoted(word string) string {
	quoted := "'"
	for len(word) > 0 {
		r, size := utf8.DecodeRuneInString(word)
		switch {
		case r == '\'':
			quoted += `'\''`
		case r != '\n' && unicode.IsControl(r), r == utf8.RuneError && size == 1:
			for _, b := range []byte(word[:size]) {
				quoted += fmt.Sprintf(`'"$(printf '\%03o')"'`, b)
			}
		default:
			quoted += word[:size]
		}
		word = word[size:]
	}
	return quoted + "'"
}
