package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

func pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pause", Short: "Stop every run and session until you resume", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return callAndPrint(cmd, protocol.MethodPause, protocol.Empty{})
		},
	}
}

func resumeCommand() *cobra.Command {
	return &cobra.Command{Use: "resume", Short: "Let agents work again after pause", Args: cobra.NoArgs, RunE: resume}
}

func resume(cmd *cobra.Command, _ []string) error {
	paths, err := endpoint.Default()
	if err != nil {
		return err
	}
	result := protocol.TextResult{Text: "Agents can work again."}
	if !paths.Paused() {
		result.Text = "`tabwire pause` was not in force. A browser's own Pause ends in its popup."
	}
	if err := paths.UnmarkPaused(); err != nil {
		return err
	}
	// Being asked makes the service look for the marker now.
	var info protocol.ServiceInfo
	if err := callService(cmd, protocol.MethodServiceInfo, protocol.Empty{}, &info); err != nil {
		return err
	}
	if info.Paused {
		return errors.New("the service is still paused; press Resume on the page that `tabwire ui` opens")
	}
	return printResult(cmd, result.Text, result)
}
