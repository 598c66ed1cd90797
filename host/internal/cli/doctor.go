package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tabwire/installer"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Test the whole chain and name the first broken link",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := installer.ThisMachine()
			if err != nil {
				return err
			}
			binary, err := os.Executable()
			if err != nil {
				return err
			}
			printSettingWarnings(cmd)
			var findings []installer.Finding
			ok := machine.Diagnose(cmd.Context(), binary, func(finding installer.Finding) {
				findings = append(findings, finding)
				if !wantsJSON(cmd) {
					err = printText(cmd, finding.String())
				}
			})
			if wantsJSON(cmd) {
				err = printJSON(cmd, map[string]any{"ok": ok, "findings": findings})
			}
			if err == nil && !ok {
				return exitWith(exitFailed, nil)
			}
			return err
		},
	}
}
