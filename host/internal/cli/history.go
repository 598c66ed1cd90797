package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/host/internal/history"
	"tabwire/protocol/endpoint"
)

func historyCommand() *cobra.Command {
	var filter history.Filter
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Show what agents did, without what they typed",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if filter.Last < 0 {
				return usageErrorf("--last takes a count, or 0 for all")
			}
			paths, err := endpoint.Default()
			if err != nil {
				return err
			}
			entries, err := history.Read(paths.State, filter)
			if err != nil {
				return err
			}
			lines := make([]string, len(entries))
			for i, entry := range entries {
				lines[i] = entry.String()
			}
			return printResult(cmd, cmp.Or(strings.Join(lines, "\n"), "no calls"), map[string]any{"calls": entries})
		},
	}
	cmd.Flags().StringVar(&filter.Run, "run", "", "Show only the run with this `NAME` or id")
	cmd.Flags().IntVarP(&filter.Last, "last", "n", 50, "Show the last `N` calls; 0 shows all")
	return cmd
}
