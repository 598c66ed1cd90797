package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/launcher"
	"tabwire/installer"
)

func browserCommand() *cobra.Command {
	var options launcher.Options
	var name string
	cmd := &cobra.Command{
		Use:   "browser [URL] [-- FLAGS]",
		Short: "Start a browser with the extension loaded",
		Long: "Start a browser with the extension loaded, on a lasting profile of its own, and run until it exits.\n" +
			"It needs no install. Whatever follows -- goes to the browser.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, options.Flags = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return usageErrorf("give at most one URL, and put -- before the browser's own flags")
			}
			if len(args) == 1 {
				options.URL = args[0]
			} else if options.Headless {
				// The usual start page is one that no extension may drive.
				options.URL = "about:blank"
			}
			start, known := starters[strings.ToLower(strings.TrimSpace(name))]
			if !known {
				return usageErrorf("--browser is chromium or firefox; TABWIRE_CHROME and TABWIRE_FIREFOX name the program")
			}
			return runBrowser(cmd, start, options)
		},
	}
	cmd.Flags().StringVar(&name, "browser", "chromium", "start `NAME`: chromium, which stands for its whole family, or firefox")
	_ = cmd.RegisterFlagCompletionFunc("browser", cobra.FixedCompletions(slices.Sorted(maps.Keys(starters)), cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&options.Headless, "headless", false, "open no window")
	cmd.Flags().StringVar(&options.ProfileDir, "user-data-dir", "", "keep the profile in this `folder`")
	return cmd
}

// starter completes the options, and starts one family's browser.
type starter func(context.Context, config.Config, *launcher.Options) (*launcher.Browser, error)

var starters = map[string]starter{"chromium": startChromium, "firefox": startFirefox}

func startChromium(ctx context.Context, settings config.Config, options *launcher.Options) (*launcher.Browser, error) {
	options.Executable = settings.Chrome
	options.ExtensionDir = filepath.Join(settings.Paths.Data, "extension")
	options.ProfileDir = cmp.Or(options.ProfileDir, filepath.Join(settings.Paths.Data, "browser"))
	return launcher.Start(ctx, *options)
}

func startFirefox(_ context.Context, settings config.Config, options *launcher.Options) (*launcher.Browser, error) {
	program, _, findErr := launcher.FindFirefox(settings.Firefox)
	machine, machineErr := installer.ThisMachine()
	host, hostErr := os.Executable()
	if err := errors.Join(findErr, machineErr, hostErr); err != nil {
		return nil, err
	}
	if err := machine.RegisterFirefoxHost(host); err != nil {
		return nil, err
	}
	options.Executable = program
	options.ProfileDir = cmp.Or(options.ProfileDir, filepath.Join(settings.Paths.Data, "firefox"))
	return launcher.StartFirefox(*options)
}

func runBrowser(cmd *cobra.Command, start starter, options launcher.Options) error {
	settings, err := config.Load("")
	if err != nil {
		return err
	}
	browser, err := start(cmd.Context(), settings, &options)
	if errors.Is(err, launcher.ErrNoBrowser) {
		return exitWith(exitUnreachable, err)
	}
	if err != nil {
		return err
	}
	defer browser.Stop()
	printNote(cmd, fmt.Sprintf("The browser is running on the profile %s. Press Ctrl-C to close it.", options.ProfileDir))
	if browser.Unfinished != "" {
		printNote(cmd, browser.Unfinished)
	}
	select {
	case <-cmd.Context().Done():
	case <-browser.Done():
		if err := browser.Wait(); err != nil {
			return fmt.Errorf("the browser failed: %w\n%s", err, browser.Output())
		}
	}
	return nil
}
