package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/endpoint"
)

func pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pause", Short: "Stop every run and session until you resume", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var result protocol.TextResult
			if err := callInNoRun(cmd, protocol.MethodPause, &result); err != nil {
				return err
			}
			return printResult(cmd, result.Text, result)
		},
	}
}

// callInNoRun cannot be refused for this shell's settings, or for the limits of a run.
func callInNoRun(cmd *cobra.Command, method string, result any) error {
	service := client.New(client.Options{})
	defer service.Close()
	return service.Call(cmd.Context(), method, protocol.Empty{}, result)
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
	if err := callInNoRun(cmd, protocol.MethodServiceInfo, &info); err != nil {
		return err
	}
	if info.Paused {
		return errors.New("the service is still paused; press Resume on the page that `tabwire ui` opens")
	}
	return printResult(cmd, result.Text, result)
}
