package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"tabwire/protocol"
)

func callCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call METHOD [JSON|-]",
		Short:   "Call any method",
		Example: `  tabwire call browser.open '{"url":"example.com"}'`,
		GroupID: groupTabs,
		Args:    cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, words []string, _ string) ([]string, cobra.ShellCompDirective) {
			var names []string
			if len(words) == 0 {
				names = protocol.MethodNames(protocol.Methods())
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, words []string) (err error) {
			var params json.RawMessage
			if len(words) > 1 {
				if params, err = readJSON(cmd, words[1]); err != nil {
					return err
				}
			}
			return callAndPrint(cmd, protocol.SocketName(words[0]), params)
		},
	}
}
