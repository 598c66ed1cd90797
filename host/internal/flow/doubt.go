package flow

import (
	"slices"

	"tabwire/protocol"
)

var (
	// refusals come before a call does anything, and would meet the next row too.
	refusals = []protocol.Kind{
		protocol.KindNoService, protocol.KindNoExtension, protocol.KindNoBrowser, protocol.KindSessionLimit, protocol.KindPaused,
	}
	// interruptions are the doing of a person or of a part that failed, not of the row.
	interruptions = slices.Concat(refusals, []protocol.Kind{
		protocol.KindCancelled, protocol.KindOutcomeUnknown, protocol.KindRunLost, protocol.KindTabClosed, protocol.KindSessionClosed,
	})
	breakdowns = []protocol.Kind{protocol.KindInternal, protocol.KindPageCrashed, protocol.KindPageBlocked, protocol.KindLimit}
)

// leavesDoubt tells a run that was cut off, or whose last input went unanswered, from one that the page turned down.
func leavesDoubt(step Step, failure protocol.ErrorData, isFirst bool) bool {
	switch kind := failure.Kind; {
	case slices.Contains(refusals, kind):
		return !isFirst || len(failure.Steps) > 0
	case step.Kind == KindAgent, slices.Contains(interruptions, kind), slices.Contains(breakdowns, kind):
		return true
	case !slices.Contains(uncertainKinds, kind):
		return false
	case len(failure.Steps) == 0:
		return kind != protocol.KindLoadFailed
	}
	last := failure.Steps[len(failure.Steps)-1]
	switch op := (protocol.Op{Op: last.Op}); {
	case last.OK:
		return true
	case failure.Kind == protocol.KindLoadFailed:
		return !op.Is(protocol.OpensURL)
	case failure.Kind == protocol.KindNotApplied:
		return !op.Is(protocol.EntersText) && !op.Is(protocol.Chooses)
	default:
		return !op.Is(protocol.OnlyLooks)
	}
}
