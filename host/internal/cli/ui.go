package cli

import (
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"tabwire/host/internal/launcher"
	"tabwire/protocol"
)

// openerPatience bounds the wait for xdg-open, which lasts as long as a browser that it had to start.
const openerPatience = 2 * time.Second

func uiCommand() *cobra.Command {
	var printOnly bool
	var life time.Duration
	command := &cobra.Command{
		Use: "ui", Short: "Print and open a link to the page of sessions, videos and traces",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if life < time.Millisecond || life > protocol.UILinkLife {
				return usageErrorf("--expires is at most %v, and more than nothing", protocol.UILinkLife)
			}
			params := protocol.UILinkParams{LifeMS: int(life.Milliseconds())}
			if life == protocol.UILinkLife {
				params.LifeMS = 0 // A service from before this argument would refuse it.
			}
			var link protocol.UILinkResult
			if err := callService(cmd, protocol.MethodUILink, params, &link); err != nil {
				return err
			}
			if err := printResult(cmd, link.URL, link); err != nil || printOnly || wantsJSON(cmd) || !launcher.HasDisplay() {
				return err
			}
			// Other users can read the opener's command line, so it gets a link that is spent at once.
			if err := callService(cmd, protocol.MethodUILink, protocol.UILinkParams{Once: true}, &link); err != nil {
				return err
			}
			openInBrowser(cmd, link.URL)
			return nil
		},
	}
	command.Flags().BoolVar(&printOnly, "no-open", false, "Only print the link")
	command.Flags().DurationVar(&life, "expires", protocol.UILinkLife, "How long the printed link works")
	return command
}

func openInBrowser(cmd *cobra.Command, url string) {
	browser.Stdout, browser.Stderr = nil, nil
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(url) }()
	select {
	case err := <-opened:
		if err != nil {
			printNote(cmd, "No browser opened ("+err.Error()+"). Open the link yourself.")
		}
	case <-time.After(openerPatience):
	case <-cmd.Context().Done():
	}
}
