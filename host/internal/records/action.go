package records

import (
	"slices"
	"time"

	"tabwire/protocol"
)

// Action is one call of a tool.
type Action struct {
	Tool    string    `json:"tool,omitempty"`
	Started time.Time `json:"started,omitzero"`
	// Ended is zero for a call whose end was never written.
	Ended time.Time `json:"ended,omitzero"`
	// Args are the call's arguments, less those that became Ops. They are read back as a map.
	Args any `json:"args,omitempty"`
	// Steps[i] is what Ops[i] did. Ops that never ended have no step.
	Ops   []protocol.Op   `json:"ops,omitempty"`
	Steps []protocol.Step `json:"steps,omitempty"`
	// Target is the element of the op that began and has no step, if that had found one.
	Target string `json:"target,omitempty"`
	// TabID, URL and Title are the page after the call.
	TabID int    `json:"tabId,omitempty"`
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	// Error is empty when the call succeeded, or never ended.
	Error     string        `json:"error,omitempty"`
	ErrorKind protocol.Kind `json:"error_kind,omitempty"`

	// Outcome is the call's, and OpOutcomes[i] that of Ops[i]. They are worked out as the action is read.
	Outcome    Outcome   `json:"outcome,omitempty"`
	OpOutcomes []Outcome `json:"op_outcomes,omitempty"`
}

// Outcome is how far a call or an op got.
type Outcome string

// The outcomes.
const (
	Done   Outcome = "done"
	Failed Outcome = "failed"
	// Refused is a call whose arguments were wrong, so that nothing was done.
	Refused Outcome = "refused"
	Running Outcome = "running"
	// CutOff may or may not have changed the page.
	CutOff Outcome = "cut_off"
	NotRun Outcome = "not_run"
	// Unknown is what the record has lost.
	Unknown Outcome = "unknown"
)

// unanswered are the failures with which the service gives up on a browser that is still at work.
var unanswered = []protocol.Kind{protocol.KindCancelled, protocol.KindOutcomeUnknown, protocol.KindTimeout, protocol.KindSessionClosed}

// judge sets the outcomes. Unended is that of a call with no end, and followed says that each op was written as it ended.
func (a *Action) judge(unended Outcome, followed bool) {
	failed := slices.ContainsFunc(a.Steps, func(step protocol.Step) bool { return !step.OK })
	switch {
	case a.Ended.IsZero():
		a.Outcome = unended
	case a.Error == "":
		a.Outcome = Done
	case a.ErrorKind == protocol.KindInvalidParams && len(a.Steps) == 0:
		a.Outcome = Refused
	case a.ErrorKind == protocol.KindCancelled, a.ErrorKind == protocol.KindPaused && failed,
		!failed && slices.Contains(unanswered, a.ErrorKind):
		a.Outcome = CutOff
	default:
		a.Outcome = Failed
	}
	a.OpOutcomes = nil
	for i := range a.Ops {
		outcome := NotRun
		switch {
		case i < len(a.Steps) && a.Steps[i].OK, a.Outcome == Done:
			outcome = Done
		case i < len(a.Steps) && a.Outcome == CutOff && !a.Ended.IsZero():
			outcome = CutOff
		case i < len(a.Steps):
			outcome = Failed
		case failed:
		case a.Outcome == Unknown, a.Outcome == CutOff && !followed:
			outcome = Unknown
		case i == len(a.Steps) && (a.Outcome == CutOff || a.Outcome == Running):
			outcome = a.Outcome
		}
		a.OpOutcomes = append(a.OpOutcomes, outcome)
	}
}

// IsLost reports whether this only stands in for an action that the record has lost.
func (a Action) IsLost() bool { return a.Tool == "" && a.Outcome == Unknown }
