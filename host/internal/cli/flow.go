package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/host/internal/flow"
	"tabwire/host/internal/records"
	"tabwire/protocol/endpoint"
)

func flowCommand() *cobra.Command {
	var output string
	var vars []string
	export := &cobra.Command{
		Use:     "export RUN_OR_SESSION",
		Short:   "Write what a traced run or session did as a flow",
		Example: "  tabwire flow export s-k3v7q2m5xa -o order.yaml --var item=teapot",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return exportFlow(cmd, args[0], output, vars) },
	}
	export.Flags().StringVarP(&output, "output", "o", "", "Write to this new `FILE` instead of standard output")
	export.Flags().StringArrayVar(&vars, "var", nil, "Turn a typed value into a variable, as `NAME=VALUE`; repeat it for more")
	command := &cobra.Command{Use: "flow", Short: "Make flows, which replay an agent's work with no model"}
	command.AddCommand(export)
	return command
}

func exportFlow(cmd *cobra.Command, name, output string, assignments []string) error {
	vars, err := flow.ParseVars(assignments)
	if err != nil {
		return usageErrorf("%w", err)
	}
	paths, err := endpoint.Default()
	if err != nil {
		return err
	}
	sources, err := flow.FindSources(records.For(paths), name)
	if err != nil {
		return err
	}
	exported, err := flow.Export(name, sources, vars)
	if err != nil {
		return err
	}
	text := exported.YAML
	if output != "" {
		if err := writeNewFile(output, text); err != nil {
			return err
		}
		text = "wrote " + output
	}
	if err := printResult(cmd, text, exported); err != nil {
		return err
	}
	for _, note := range exported.Notes {
		printNote(cmd, "note: "+note)
	}
	if len(exported.Variables) > 0 {
		printNote(cmd, "set these before it runs: "+strings.Join(exported.Variables, ", "))
	}
	if exported.Gaps > 0 {
		return errors.New("the flow cannot run until you replace each {{ todo }}; the comment above it says what is missing")
	}
	return nil
}

func writeNewFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; remove it, or name another file", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
