package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/host/internal/flow"
)

// startRows is `tabwire run --data`.
func startRows(cmd *cobra.Command, checked *flow.Flow, options flow.Options, flags runFlags) error {
	data, err := checked.LoadData(flags.data, options.Vars)
	if err != nil {
		return nothingRan(err)
	}
	printWarnings(cmd, data.Warnings)
	var results *flow.Results
	if flags.results != "" {
		if results, err = checked.OpenResults(flags.results, data, options.Paths.Data); err != nil {
			return nothingRan(err)
		}
		defer results.Close()
	}
	toRun := countStatuses(data.Plan(results))[flow.StatusPending]
	if flags.check {
		return checkRows(cmd, checked, data, toRun)
	}
	bar := newProgressBar(cmd.ErrOrStderr(), toRun)
	endings, stopped := checked.RunRows(cmd.Context(), data, results, options, func(ending flow.Ending) {
		if ending.Status != flow.StatusPending {
			bar.advance(failureLine(data, ending))
		}
	})
	bar.erase()
	return reportRows(cmd, data, endings, flags.results, stopped)
}

func checkRows(cmd *cobra.Command, checked *flow.Flow, data *flow.Data, toRun int) error {
	var mistakes []error
	var rows []map[string]any
	for _, row := range data.Rows {
		if rows = append(rows, map[string]any{"row": row.Line, "vars": row.Vars.Shown()}); row.Mistake != nil {
			mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", data.Path, row.Line, row.Mistake))
		}
	}
	if len(mistakes) > 0 {
		return nothingRan(errors.Join(mistakes...))
	}
	return printResult(cmd, fmt.Sprintf("no mistakes found; %d of %d rows would run", toRun, len(rows)),
		map[string]any{"steps": checked.Steps, "rows": rows, "warnings": slices.Concat(checked.Warnings, data.Warnings)})
}

func countStatuses(endings []flow.Ending) map[string]int {
	counts := map[string]int{flow.StatusOK: 0, flow.StatusFailed: 0, flow.StatusUnknown: 0, flow.StatusPending: 0}
	for _, ending := range endings {
		counts[ending.Status]++
	}
	return counts
}

// failureLine is empty for a row that succeeded.
func failureLine(data *flow.Data, ending flow.Ending) string {
	if ending.Status == flow.StatusOK {
		return ""
	}
	line := fmt.Sprintf("%s:%d: %s", data.Path, ending.Row, ending.Status)
	if ending.Step != "" {
		line += " at step " + ending.Step
	}
	return line + ": " + strings.Join(strings.Fields(ending.Message), " ")
}

func reportRows(cmd *cobra.Command, data *flow.Data, endings []flow.Ending, results string, stopped error) error {
	counts, doneEarlier := countStatuses(endings), 0
	for _, ending := range endings {
		if ending.Skipped && ending.Status == flow.StatusOK {
			doneEarlier++
		} else if ending.Skipped {
			printNote(cmd, failureLine(data, ending))
		}
	}
	text := fmt.Sprintf("%d of %d rows ok", counts[flow.StatusOK], len(endings))
	if doneEarlier > 0 {
		text += fmt.Sprintf(" (%d from before)", doneEarlier)
	}
	for _, status := range []string{flow.StatusFailed, flow.StatusUnknown, flow.StatusPending} {
		if counts[status] > 0 {
			text += fmt.Sprintf(", %d %s", counts[status], status)
		}
	}
	allOK := counts[flow.StatusOK] == len(endings) && stopped == nil
	if results == "" && !allOK {
		text += "\nThe same command would run every row again; only --results remembers them."
	} else if counts[flow.StatusFailed]+counts[flow.StatusPending] > 0 {
		text += "\nThe same command runs the failed and pending rows."
	}
	if results != "" && counts[flow.StatusUnknown] > 0 {
		text += "\nAn unknown row may have done its job, so it is not run again. Look, then set its status in " + results + " to ok or failed."
	}
	summary := map[string]any{"ok": allOK, "counts": counts, "rows": endings}
	if stopped != nil {
		summary["stopped"] = stopped.Error()
		printNote(cmd, "tabwire: stopped: "+stopped.Error())
	}
	if err := printResult(cmd, text, summary); err != nil || allOK {
		return err
	}
	if exitStatus(stopped) == exitUnreachable {
		return exitWith(exitUnreachable, nil)
	}
	return exitWith(exitFailed, nil)
}
