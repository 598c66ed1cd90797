package broker

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"tabwire/protocol"
)

func TestABrowserThatDoesNotAnswerInTimeIsToldToStop(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	f := r.browser("p", 1)
	done := r.agent(hello{AnswerMS: 6000}).later(t.Context(), observe, args{"find": "stall"})
	if err := <-done; !protocol.IsKind(err, protocol.KindTimeout) || receive(t, f.notices).Method != protocol.LinkCancel {
		t.Errorf("got %v", err)
	}
}

func TestACallIsAnsweredInTimeUnlessAnOpAsksForLonger(t *testing.T) {
	for wait, want := range map[int]time.Duration{0: 54 * time.Second, 48_000: 54 * time.Second, 60_000: 66 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			call := &Call{Caller: &Caller{AnswerMS: protocol.MCPAnswerMS}, Started: time.Now()}
			d := newDeadline(call, cancel)
			time.Sleep(time.Second)
			sent := protocol.LinkCall{Args: &protocol.ActParams{Ops: []protocol.Op{{MS: &wait}, {TimeoutMS: new(30_000)}}}}
			d.share(&sent)
			stopsAfter := time.Second + time.Duration(sent.StopMS)*time.Millisecond
			<-ctx.Done()
			if took := time.Since(call.Started); took != want || stopsAfter != want-replyTime || !protocol.IsKind(context.Cause(ctx), protocol.KindTimeout) {
				t.Errorf("with a wait of %d ms, work stops after %v, and the call after %v", wait, stopsAfter, took)
			}
		})
	}
}
