package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/host/internal/flow"
	"tabwire/protocol"
)

func runCommand() *cobra.Command {
	var check, trace, video bool
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a flow's steps in order, up to the first failure",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := config.Load("")
			if err != nil {
				return err
			}
			setting := flow.Setting{Environ: os.Environ(), AgentCommand: settings.AgentCommand}
			checked, err := flow.Load(args[0], setting)
			if err != nil {
				return protocol.Errorf(protocol.KindInvalidParams, "no step ran\n%v", err)
			}
			for _, warning := range checked.Warnings {
				printNote(cmd, "warning: "+warning)
			}
			if check {
				return printResult(cmd, "no mistakes found", map[string]any{"steps": checked.Steps, "warnings": checked.Warnings})
			}
			hello := config.ClientHello()
			hello.Trace, hello.Video = trace, video
			return runFlow(cmd, checked, flow.Options{Setting: setting, Paths: settings.Paths, Hello: hello})
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "Check the file and run nothing")
	cmd.Flags().BoolVar(&trace, "trace", false, "Record a trace of the user's tabs that the flow drives")
	cmd.Flags().BoolVar(&video, "video", false, "Record a video of the user's tabs that the flow drives")
	return cmd
}

func runFlow(cmd *cobra.Command, checked *flow.Flow, options flow.Options) error {
	// An agent is in a process group of its own, which a closing terminal does not reach.
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
	defer stop()
	progress := func(text string) {
		if wantsJSON(cmd) {
			printNote(cmd, text)
		} else {
			_ = printText(cmd, text)
		}
	}
	options.Starting = func(index int, step flow.Step) {
		progress(fmt.Sprintf("[%d/%d] %s: %s", index+1, len(checked.Steps), step.Key, cmp.Or(step.Tool, step.Kind)))
	}
	options.Finished = func(outcome flow.Outcome) { progress(outcomeLines(outcome)) }
	report, err := checked.Run(ctx, options)
	if err != nil {
		return err
	}
	last := report.Steps[len(report.Steps)-1]
	lines := []string{fmt.Sprintf("run %d passed", report.Number)}
	if !report.OK {
		printNote(cmd, fmt.Sprintf("tabwire: %s:%d: step %s failed: %s\n%s",
			checked.Path, last.Line, last.Key, last.Error.Message, last.Error.Text))
		lines[0] = fmt.Sprintf("run %d failed at step %d of %d", report.Number, len(report.Steps), len(checked.Steps))
	}
	for _, recording := range report.Recordings {
		lines = append(lines, fmt.Sprintf("%s of %s: %s %s", recording.Kind, recording.Record, recording.Path, recording.URL))
	}
	if err := printResult(cmd, strings.Join(append(lines, report.Notice), "\n"), report); err != nil || report.OK {
		return err
	}
	if exitStatus(protocol.Errorf(last.Error.Kind, "")) == exitUnreachable {
		return exitWith(exitUnreachable, nil)
	}
	return exitWith(exitFailed, nil)
}

// outcomeLines show what each op did, or the whole text of a step that is there for its text.
func outcomeLines(outcome flow.Outcome) string {
	var lines []string
	ops, _ := outcome.Result["steps"].([]any)
	for _, op := range ops {
		if op, ok := op.(map[string]any); ok {
			lines = append(lines, fmt.Sprint(op["text"]))
		}
	}
	if text, _ := outcome.Result["text"].(string); len(ops) == 0 && text != "" {
		lines = strings.Split(text, "\n")
		if method, isTool := protocol.Lookup(outcome.Tool); isTool && !method.ReadOnly {
			lines = lines[:1]
		}
	}
	verdict := "ok in"
	if !outcome.OK {
		verdict = "FAILED after"
	}
	// The verdict is indented less, so that no line of a page can pass for it.
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("    " + line + "\n")
	}
	return text.String() + fmt.Sprintf("  %s %d ms", verdict, outcome.MS)
}
