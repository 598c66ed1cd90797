package flow

import (
	"cmp"
	"context"
	"slices"

	"tabwire/protocol"
)

// How a row stands.
const (
	StatusOK     = "ok"
	StatusFailed = "failed"
	// StatusUnknown is for a row that was cut off, and so may have done its job.
	StatusUnknown = "unknown"
	StatusPending = "pending"
)

var statuses = []string{StatusOK, StatusFailed, StatusUnknown, StatusPending}

// isSettled reports that a row must not run again, unless a person says so.
func isSettled(status string) bool { return status == StatusOK || status == StatusUnknown }

// Ending is how one row stands.
type Ending struct {
	// Row is its line in the data.
	Row    int    `json:"row"`
	Status string `json:"status"`
	// Skipped marks a row that an earlier run settled.
	Skipped bool `json:"skipped,omitempty"`
	// Step, Kind and Message are a failure's.
	Step    string        `json:"step,omitempty"`
	Kind    protocol.Kind `json:"kind,omitempty"`
	Message string        `json:"message,omitempty"`
	// Run is the run's id, under which its recordings are listed.
	Run string `json:"run,omitempty"`
}

// Plan gives each row as it stands before the run. Results may be nil.
func (d *Data) Plan(results *Results) []Ending {
	endings := make([]Ending, len(d.Rows))
	for i, row := range d.Rows {
		if endings[i] = results.earlier(row); isSettled(endings[i].Status) {
			endings[i].Skipped = true
		} else {
			endings[i] = Ending{Row: row.Line, Status: StatusPending}
		}
	}
	return endings
}

// RunRows runs the flow once for each row that is not settled, each as a run of its own, and tells of each as it ends.
// It goes on after a row that fails. The error says why it stopped early.
func (f *Flow) RunRows(ctx context.Context, data *Data, results *Results, options Options, ended func(Ending)) ([]Ending, error) {
	options.Starting, options.Finished, options.closesTabs = func(int, Step) {}, func(Outcome) {}, true
	return runRows(ctx, data, results, ended, func(vars Vars) (Report, error) {
		options.Vars = vars
		return f.Run(ctx, options)
	})
}

func runRows(ctx context.Context, data *Data, results *Results, ended func(Ending), run func(Vars) (Report, error)) ([]Ending, error) {
	endings := data.Plan(results)
	for i, row := range data.Rows {
		if endings[i].Skipped {
			continue
		} else if ctx.Err() != nil {
			return endings, protocol.AsError(ctx.Err())
		}
		var stop error
		if row.Mistake != nil {
			endings[i].Status, endings[i].Message = StatusFailed, row.Mistake.Error()
		} else {
			// This is what stays if the process is killed.
			if err := results.record(row, Ending{Status: StatusUnknown, Message: "it began, and its end was not seen"}); err != nil {
				return endings, err
			}
			endings[i], stop = endingOf(run(row.Vars))
			endings[i].Row = row.Line
		}
		err := results.record(row, endings[i])
		if ended(endings[i]); err != nil || stop != nil {
			return endings, cmp.Or(err, stop)
		}
	}
	return endings, nil
}

// endingOf also gives the reason to run no more rows, if there is one.
func endingOf(report Report, err error) (ending Ending, stop error) {
	if err != nil {
		return Ending{Status: StatusPending, Message: err.Error()}, err
	}
	if report.OK {
		return Ending{Status: StatusOK, Run: report.Run}, nil
	}
	last := report.Steps[len(report.Steps)-1]
	ending = Ending{Status: StatusFailed, Step: last.Key, Kind: last.Error.Kind, Message: last.Error.Message, Run: report.Run}
	if last.Error.inDoubt {
		ending.Status = StatusUnknown
	}
	if slices.Contains(interruptions, ending.Kind) {
		stop = protocol.Errorf(ending.Kind, "%s", ending.Message)
	}
	return ending, stop
}
