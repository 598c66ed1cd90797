package broker

import (
	"context"
	"time"

	"tabwire/protocol"
)

const (
	// replyTime is the end of a call's time, which is kept for stopping and for showing the page.
	replyTime = 4 * time.Second
	// leadTime lets an op that asks for a long wait have all of it.
	leadTime         = 2 * time.Second
	uploadBytesPerMS = 500
)

// deadline answers a call before its caller gives up, who would else hear nothing of ops that still happen.
type deadline struct {
	started, at time.Time
	timer       *time.Timer
}

func newDeadline(call *Call, cancel context.CancelCauseFunc) *deadline {
	at := call.Started.Add(time.Duration(call.AnswerMS) * time.Millisecond)
	return &deadline{call.Started, at, time.AfterFunc(time.Until(at), func() {
		cancel(protocol.Errorf(protocol.KindTimeout, "the browser gave no answer in %v, so the call was stopped and its outcome "+
			"is unknown; look at the page before you repeat it", time.Since(call.Started).Round(time.Second)))
	})}
}

// share tells the extension how long it may work, after making room for an op that asks for longer.
func (d *deadline) share(sent *protocol.LinkCall) {
	if d == nil {
		return
	}
	if asked := leadTime + longestWait(sent) + replyTime; d.started.Add(asked).After(d.at) {
		d.at = d.started.Add(asked)
		d.timer.Reset(time.Until(d.at))
	}
	sent.StopMS = max(1, int((time.Until(d.at) - replyTime).Milliseconds()))
}

// longestWait is the most that one op of a call asks for.
func longestWait(sent *protocol.LinkCall) time.Duration {
	ms := 0
	if assert, ok := sent.Args.(*protocol.AssertParams); ok {
		ms = msOf(assert.TimeoutMS)
	}
	for _, op := range opsOf(sent.Args) {
		ms = max(ms, max(msOf(op.TimeoutMS), msOf(op.MS))+op.HoldMS+uploadMS(sent, op))
		// Its file is of use even to a caller who has stopped waiting.
		if op.Is(protocol.RunsLong) && op.Path.File != "" {
			ms = max(ms, protocol.MaxExtractMS)
		}
	}
	return time.Duration(ms) * time.Millisecond
}

func msOf(wait *int) int {
	if wait == nil {
		return 0
	}
	return *wait
}

func uploadMS(sent *protocol.LinkCall, op protocol.Op) (ms int) {
	for _, path := range op.Paths {
		ms += int(sent.Files[path].Size / uploadBytesPerMS)
	}
	return ms
}
