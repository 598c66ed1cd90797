package flow

import (
	"slices"

	"tabwire/host/internal/mask"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// performed is an op that worked.
type performed struct {
	protocol.Op
	step protocol.Step
}

// onlyLooked spots an op that was there for its reply, which nobody reads in a replay.
func onlyLooked(op protocol.Op) bool {
	return op.Is(protocol.OnlyLooks) && !op.Is(protocol.Checks) && op.Path.File == ""
}

func goesToPoint(op protocol.Op) bool { return op.X != nil || op.Path.Points != nil }

// needed leaves out the ops of a batch that only looked. A point is in the pixels of the last screenshot, though,
// so that one stays, and comes as earlier if it was taken before the batch.
func (t *trail) needed(ops []protocol.Op, action records.Action, tab int) (kept []performed, earlier *performed) {
	for i, op := range ops {
		each, isPicture := performed{op, action.Steps[i]}, op.Is(protocol.Pictures) && onlyLooked(op)
		switch {
		case isPicture && !slices.ContainsFunc(ops[i:], goesToPoint):
			t.pictures[action.TabID] = &each
		case isPicture || !onlyLooked(op):
			if goesToPoint(op) && earlier == nil {
				earlier = t.pictures[tab]
			}
			if kept = append(kept, each); isPicture || goesToPoint(op) {
				delete(t.pictures, tab)
			}
		}
	}
	return kept, earlier
}

// pictureOf turns browser_screenshot into the op.
func pictureOf(action records.Action) *performed {
	picture := &performed{Op: mask.Convert[protocol.Op](action.Args)}
	if picture.Op.Op = "screenshot"; len(action.Steps) > 0 {
		picture.step = action.Steps[0]
	}
	return picture
}
