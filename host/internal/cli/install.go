package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/installer"
)

func installCommand() *cobra.Command {
	var options installer.Options
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Register Tabwire with your browsers and service manager",
		Long: "Register the native-messaging host, the extension and the service for this user, and print the " +
			"set-up for MCP clients. It needs no root. Run it again if you move the binary. To upgrade, replace " +
			"the binary: the service changes over by itself once it is idle.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := usersMachine()
			if err != nil {
				return err
			}
			if options.Binary, err = installer.StableBinary(); err != nil {
				return err
			}
			report, err := machine.Install(options)
			if _, ok := errors.AsType[installer.OptionError](err); ok {
				return exitWith(exitUsage, err)
			}
			if err == nil {
				err = machine.Activate(cmd.Context(), options.Binary, report)
			}
			return printReport(cmd, report, err)
		},
	}
	cmd.Flags().StringSliceVar(&options.Browsers, "browser", nil,
		"Set up only `NAME`: "+strings.Join(installer.BrowserNames(), ", ")+" (default: all that are found)")
	cmd.Flags().StringVar(&options.UserDataDir, "user-data-dir", "", "Set up a browser that runs on `DIR`")
	cmd.Flags().BoolVar(&options.NoService, "no-service", false, "Add no systemd unit or launchd agent")
	_ = cmd.RegisterFlagCompletionFunc("browser",
		cobra.FixedCompletions(installer.BrowserNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("user-data-dir")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var purge bool
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove Tabwire from your browsers and service manager",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := usersMachine()
			if err != nil {
				return err
			}
			report, err := machine.Uninstall(cmd.Context(), purge)
			if err == nil && len(report.Removed) == 0 {
				report.Notes = append([]string{"Nothing was installed."}, report.Notes...)
			}
			return printReport(cmd, report, err)
		},
	}
	cmd.Flags().BoolVar(&purge, "purge", false,
		"Also delete recordings, history, tokens, settings and the profile of 'tabwire browser'")
	return cmd
}

// usersMachine refuses sudo, which would set up root's browsers, or leave root's files in the user's home.
func usersMachine() (*installer.Machine, error) {
	// A root shell that came from sudo has another SUDO_COMMAND, and may well run browsers of its own.
	if os.Geteuid() == 0 && strings.HasSuffix(os.Getenv("SUDO_COMMAND"), " "+strings.Join(os.Args[1:], " ")) {
		return nil, errors.New("this command works on your own home and needs no root; run it without sudo")
	}
	return installer.ThisMachine()
}

// printReport shows what was done even after a failure, but then not the steps that would follow.
func printReport(cmd *cobra.Command, report *installer.Report, failure error) error {
	if report == nil {
		return failure
	}
	if failure != nil {
		report.Steps, report.Clients = nil, ""
	}
	return errors.Join(printResult(cmd, report.String(), report), failure)
}
