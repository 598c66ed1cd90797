package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"tabwire/extension"
	"tabwire/protocol"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version, build, platform := protocol.Version, extension.Build(), runtime.GOOS+"/"+runtime.GOARCH
			return printResult(cmd,
				fmt.Sprintf("tabwire %s (extension build %s, %s)", version, build, platform),
				map[string]string{"version": version, "extension_build": build, "platform": platform},
			)
		},
	}
}
