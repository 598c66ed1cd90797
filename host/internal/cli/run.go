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

// runFlags are those of `tabwire run`.
type runFlags struct {
	check, trace, video bool
	vars                []string
	data, results       string
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:     "run FILE",
		Short:   "Run a flow's steps in order, up to the first failure",
		Example: "  tabwire run order.yaml --var item=teapot\n  tabwire run order.yaml --data orders.csv --results done.csv",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return startFlow(cmd, args[0], flags) },
	}
	cmd.Flags().BoolVar(&flags.check, "check", false, "Check the file, its variables and its data, and run nothing")
	cmd.Flags().StringArrayVar(&flags.vars, "var", nil, "Set a variable, as `NAME=VALUE`; repeat it for more")
	cmd.Flags().StringVar(&flags.data, "data", "", "Run once for each row of this CSV `FILE`, whose header names variables")
	cmd.Flags().StringVar(&flags.results, "results", "", "Record in this CSV `FILE` how each row ended, and skip those that it has as done")
	cmd.Flags().BoolVar(&flags.trace, "trace", false, "Record a trace of the user's tabs that the flow drives")
	cmd.Flags().BoolVar(&flags.video, "video", false, "Record a video of the user's tabs that the flow drives")
	return cmd
}

func nothingRan(err error) error {
	return protocol.Errorf(protocol.KindInvalidParams, "no step ran\n%v", err)
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		printNote(cmd, "warning: "+warning)
	}
}

func startFlow(cmd *cobra.Command, path string, flags runFlags) error {
	// An unset shell variable must not turn a run over rows into one with the defaults, or one with no memory.
	for name, value := range map[string]string{"data": flags.data, "results": flags.results} {
		if cmd.Flags().Changed(name) && value == "" {
			return usageErrorf("--%s is empty; name a file", name)
		}
	}
	if flags.results != "" && flags.data == "" {
		return usageErrorf("--results records the rows of --data; give that too")
	}
	given, err := flow.ParseVars(flags.vars)
	if err != nil {
		return usageErrorf("%w", err)
	}
	settings, err := config.Load("")
	if err != nil {
		return err
	}
	setting := flow.Setting{Environ: os.Environ(), AgentCommand: settings.AgentCommand}
	checked, err := flow.Load(path, setting)
	if err != nil {
		return nothingRan(err)
	}
	printWarnings(cmd, checked.Warnings)
	options := flow.Options{Setting: setting, Paths: settings.Paths, Hello: config.ClientHello(), Vars: given}
	options.Hello.Trace, options.Hello.Video = flags.trace, flags.video
	// An agent is in a process group of its own, which a closing terminal does not reach.
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
	defer stop()
	if cmd.SetContext(ctx); flags.data != "" {
		return startRows(cmd, checked, options, flags)
	}
	if options.Vars, err = checked.Bind(given); err != nil {
		return nothingRan(err)
	}
	if flags.check {
		return printResult(cmd, "no mistakes found", map[string]any{"steps": checked.Steps, "warnings": checked.Warnings})
	}
	return runFlow(cmd, checked, options)
}

func runFlow(cmd *cobra.Command, checked *flow.Flow, options flow.Options) error {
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
	report, err := checked.Run(cmd.Context(), options)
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
