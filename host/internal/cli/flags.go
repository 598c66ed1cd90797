package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/protocol"
)

// arguments are a call's params as typed. They stay strings, which protocol.Decode coerces.
type arguments map[string]any

func kebab(name string) string {
	return strings.NewReplacer("_", "-", "Id", "-id").Replace(name)
}

// addFlags gives cmd a flag for each argument, and returns a function that collects the ones that were set.
func addFlags(cmd *cobra.Command, args []protocol.Arg) func() arguments {
	flags := cmd.Flags()
	for _, arg := range args {
		name, help := kebab(arg.Name), arg.Help
		if arg.Name == "max_chars" {
			help += fmt.Sprintf(". Default %d", protocol.DefaultMaxChars)
		}
		if arg.Type.Kind() == reflect.Int && arg.Max < math.MaxInt32 {
			help += fmt.Sprintf(" (at most %d)", arg.Max)
		}
		if arg.Enum != nil {
			help = strings.TrimSpace(help + " (" + strings.Join(arg.Enum, ", ") + ")")
		}
		switch kind := arg.Type.Kind(); {
		case kind == reflect.Bool:
			flags.Bool(name, false, help)
		case kind == reflect.Int:
			flags.Int(name, 0, help)
		case kind == reflect.Float64:
			flags.Float64(name, 0, help)
		case kind == reflect.Slice && arg.Enum != nil:
			flags.StringSlice(name, nil, help)
		case kind == reflect.Slice:
			flags.StringArray(name, nil, help) // A path or label may hold a comma.
		default:
			flags.String(name, "", help)
		}
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(arg.Enum, cobra.ShellCompDirectiveNoFileComp))
	}
	return func() arguments {
		given := arguments{}
		for _, arg := range args {
			flag := flags.Lookup(kebab(arg.Name))
			if !flag.Changed {
				continue
			}
			given[arg.Name] = flag.Value.String()
			if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
				given[arg.Name] = list.GetSlice()
			}
		}
		return given
	}
}

// set refuses an argument that was given both as a word and as a flag.
func (a arguments) set(name string, value any) error {
	if _, taken := a[name]; taken {
		return usageErrorf("%s is given twice", name)
	}
	a[name] = value
	return nil
}

func without(args []protocol.Arg, names ...string) []protocol.Arg {
	return slices.DeleteFunc(slices.Clone(args), func(arg protocol.Arg) bool { return slices.Contains(names, arg.Name) })
}

// readJSON takes JSON from a word of the command line, or from standard input if the word is "-".
func readJSON(cmd *cobra.Command, word string) (json.RawMessage, error) {
	if word == "-" {
		input, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), protocol.MaxRequestBytes+1))
		if err != nil {
			return nil, err
		}
		if len(input) > protocol.MaxRequestBytes {
			return nil, usageErrorf("the input passes the limit of %d MiB for a request", protocol.MaxRequestBytes>>20)
		}
		word = strings.TrimPrefix(string(input), "\ufeff")
	}
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(word), &raw); err != nil {
		return nil, usageErrorf("bad JSON: %w; quote it whole for the shell, or give - and pipe it in", err)
	}
	return raw, nil
}
