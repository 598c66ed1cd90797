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
			if err := machine.ShareWithPackagedApps(cmd.Context(), options.Clients); err != nil {
				return err
			}
			report, err := machine.Install(options)
			if err == nil {
				err = machine.Activate(cmd.Context(), options.Binary, report)
			}
			return printReport(cmd, report, err)
		},
	}
	cmd.Flags().StringSliceVar(&options.Browsers, "browser", nil,
		"Set up only `NAME`: "+strings.Join(installer.BrowserNames(), ", ")+" (default: all that are found)")
	cmd.Flags().StringVar(&options.UserDataDir, "user-data-dir", "", "Set up a browser that runs on `DIR`, or put the add-on in that profile of Firefox")
	clientFlag(cmd, &options.Clients, "Also add Tabwire and its skill to")
	cmd.Flags().BoolVar(&options.NoService, "no-service", false, "Add no systemd unit or launchd agent")
	_ = cmd.RegisterFlagCompletionFunc("browser",
		cobra.FixedCompletions(installer.BrowserNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("user-data-dir")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var purge bool
	var clients []string
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove Tabwire from your browsers, MCP clients and service manager",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machine, err := usersMachine()
			if err != nil {
				return err
			}
			var report *installer.Report
			if len(clients) > 0 {
				report, err = machine.RemoveClients(clients)
			} else {
				report, err = machine.Uninstall(cmd.Context(), purge)
			}
			if err == nil && len(report.Removed) == 0 {
				report.Notes = append([]string{"Nothing was installed."}, report.Notes...)
			}
			return printReport(cmd, report, err)
		},
	}
	cmd.Flags().BoolVar(&purge, "purge", false,
		"Also delete recordings, history, tokens, saved sign-ins, settings and the profiles of 'tabwire browser'")
	clientFlag(cmd, &clients, "Only take Tabwire out of")
	cmd.MarkFlagsMutuallyExclusive("client", "purge")
	return cmd
}

func clientFlag(cmd *cobra.Command, clients *[]string, usage string) {
	cmd.Flags().StringSliceVar(clients, "client", nil, usage+" the MCP client `NAME`: "+strings.Join(installer.ClientNames(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(installer.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
}

func skillCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "skill",
		Short: "Print the SKILL.md that teaches an agent these commands",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printResult(cmd, strings.TrimSuffix(installer.Skill, "\n"), map[string]string{"text": installer.Skill})
		},
	}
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
	if _, ok := errors.AsType[installer.OptionError](failure); ok {
		return exitWith(exitUsage, failure)
	}
	if report == nil {
		return failure
	}
	if failure != nil {
		report.Steps, report.Clients = nil, ""
	}
	return errors.Join(printResult(cmd, report.String(), report), failure)
}
