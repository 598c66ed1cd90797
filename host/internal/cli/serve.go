package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tabwire/host/internal/daemon"
)

func serveCommand() *cobra.Command {
	var options daemon.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the service in the foreground",
		Long:  "Run the service in the foreground. Any command that needs the service starts it by itself.",
		Args:  cobra.ExactArgs(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Under a service manager the log file is enough, and it rotates.
			if stderr, err := os.Stderr.Stat(); err == nil && stderr.Mode()&os.ModeCharDevice != 0 {
				options.Console = os.Stderr
			}
			return daemon.Serve(cmd.Context(), options)
		},
	}
	cmd.Flags().StringVar(&options.EnvFile, "env-file", "", "Read settings from this file")
	return cmd
}
