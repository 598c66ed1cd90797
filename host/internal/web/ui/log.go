package ui

import (
	"cmp"
	"strings"
	"time"

	"tabwire/host/internal/records"
)

// logRow is one call, or a stretch of lost ones.
type logRow struct {
	records.Action
	Number int
	// Moved is set when the call ended on another page than the one before.
	Moved bool
}

func (r logRow) Took() time.Duration { return r.Ended.Sub(r.Started) }

func (r logRow) Verb() string {
	return strings.TrimPrefix(strings.TrimPrefix(r.Tool, "browser."), "browser_")
}

// MarksOps reports whether the ops did not all fare as the call did.
func (r logRow) MarksOps() bool {
	return r.Outcome != records.Done && len(r.Ops) > 0 && (len(r.Ops) > 1 || r.OpOutcomes[0] != r.Outcome)
}

func logOf(actions []records.Action) []logRow {
	actions = records.Fold(actions)
	rows := make([]logRow, len(actions))
	var page string
	for i, action := range actions {
		rows[i] = logRow{Action: action, Number: i + 1, Moved: action.URL != "" && action.URL != page}
		page = cmp.Or(action.URL, page)
	}
	return rows
}
