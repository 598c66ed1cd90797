package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/installer"
)

func serviceCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "service", Short: "Start, stop or inspect the service"}
	cmd.AddCommand(
		serviceAction("start", "Start the service", (*installer.Machine).Start),
		serviceAction("stop", "Stop the service, and keep browsers from starting it", (*installer.Machine).StopService),
		serviceAction("restart", "Restart the service, which reads its settings again", restartService),
		&cobra.Command{
			Use:   "status",
			Short: "Say whether the service runs; exit with 3 if not",
			Args:  cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				running, err := printServiceStatus(cmd)
				if err != nil || !running {
					return exitWith(exitUnreachable, err)
				}
				return nil
			},
		},
	)
	return cmd
}

// restartService reads the settings first, so that a slip in them costs no running service its sessions.
func restartService(machine *installer.Machine, ctx context.Context) error { //nolint:revive // It has the shape of a method.
	if _, err := config.Load(""); err != nil {
		return fmt.Errorf("the service was left as it is: %w", err)
	}
	return machine.RestartService(ctx)
}

func serviceAction(name, short string, act func(*installer.Machine, context.Context) error) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := installer.ThisMachine()
			if err != nil {
				return err
			}
			printSettingWarnings(cmd)
			if err := act(machine, cmd.Context()); err != nil {
				return err
			}
			_, err = printServiceStatus(cmd)
			return err
		},
	}
}

func printServiceStatus(cmd *cobra.Command) (running bool, err error) {
	machine, err := installer.ThisMachine()
	if err != nil {
		return false, err
	}
	binary, err := os.Executable()
	if err != nil {
		return false, err
	}
	status, err := machine.ServiceStatus(cmd.Context(), binary)
	if err != nil {
		return false, err
	}
	text := fmt.Sprintf("service: %s\nunit:    %s\nsocket:  %s\nlog:     %s",
		status, cmp.Or(status.Unit, "none"), status.Socket, status.Log)
	if status.Outdated {
		text += "\nRun `tabwire service restart` to replace it."
	}
	return status.Running, printResult(cmd, text, status)
}

// printSettingWarnings says what only the service's log would. Mistakes are for the command itself to report.
func printSettingWarnings(cmd *cobra.Command) {
	settings, _ := config.Load("")
	printWarnings(cmd, settings.Warnings)
}
