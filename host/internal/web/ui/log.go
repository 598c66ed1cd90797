package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/records"
)

// logRow is one call.
type logRow struct {
	records.Action
	Number int
	Lines  []string
	// Moved is set when the call ended on another page than the one before.
	Moved bool
}

func (r logRow) Took() time.Duration { return r.Ended.Sub(r.Started) }

func (r logRow) Verb() string {
	return strings.TrimPrefix(strings.TrimPrefix(r.Tool, "browser."), "browser_")
}

func logOf(actions []records.Action) []logRow {
	rows := make([]logRow, len(actions))
	var page string
	for i, action := range actions {
		rows[i] = logRow{Action: action, Number: i + 1, Lines: linesOf(action), Moved: action.URL != "" && action.URL != page}
		page = cmp.Or(action.URL, page)
	}
	return rows
}

// linesOf says what was done. The call's error tells of the op that failed, and of those after it.
func linesOf(action records.Action) []string {
	var lines []string
	for _, step := range action.Steps {
		if step.OK || action.Error == "" {
			lines = append(lines, step.Text)
		}
	}
	if len(action.Steps) > 0 {
		return lines
	}
	for _, op := range action.Ops {
		lines = append(lines, strings.TrimSpace(op.Op+" "+cmp.Or(op.Ref, op.Selector, op.URL)))
	}
	if len(action.Ops) == 0 {
		if text := argumentsOf(action); text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

// argumentsOf leaves out what the page shows in another place.
func argumentsOf(action records.Action) string {
	args, _ := action.Args.(map[string]any)
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if name != "session" && args[name] != any(action.URL) {
			parts = append(parts, fmt.Sprintf("%s: %v", name, args[name]))
		}
	}
	return strings.Join(parts, ", ")
}
