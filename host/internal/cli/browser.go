package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/launcher"
)

func browserCommand() *cobra.Command {
	var options launcher.Options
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
			return runBrowser(cmd, options)
		},
	}
	cmd.Flags().BoolVar(&options.Headless, "headless", false, "open no window")
	cmd.Flags().StringVar(&options.ProfileDir, "user-data-dir", "", "keep the profile in this `folder`")
	return cmd
}

func runBrowser(cmd *cobra.Command, options launcher.Options) error {
	settings, err := config.Load("")
	if err != nil {
		return err
	}
	options.Executable = settings.Chrome
	options.ExtensionDir = filepath.Join(settings.Paths.Data, "extension")
	if options.ProfileDir == "" {
		options.ProfileDir = filepath.Join(settings.Paths.Data, "browser")
	}
	browser, err := launcher.Start(cmd.Context(), options)
	if errors.Is(err, launcher.ErrNoBrowser) {
		return exitWith(exitUnreachable, err)
	}
	if err != nil {
		return err
	}
	defer browser.Stop()
	printNote(cmd, fmt.Sprintf("The browser is running on the profile %s. Press Ctrl-C to close it.", options.ProfileDir))
	select {
	case <-cmd.Context().Done():
	case <-browser.Done():
		if err := browser.Wait(); err != nil {
			return fmt.Errorf("the browser failed: %w\n%s", err, browser.Output())
		}
	}
	return nil
}
