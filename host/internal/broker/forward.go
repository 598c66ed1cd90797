package broker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"tabwire/protocol"
	"tabwire/protocol/wire"
)

// forwardToUser serves a tab tool in the user's browser.
func (b *Broker) forwardToUser(ctx context.Context, call *Call) (json.RawMessage, error) {
	var argument string
	tabs, isTabs := call.Params.(*protocol.TabsParams)
	if isTabs {
		argument = tabs.Browser
	}
	browser, err := b.choose(ctx, call.Caller, argument)
	if err != nil {
		return nil, err
	}
	// Merely looking at another browser's tabs must not move a run that is at work.
	b.moveRun(call.Run, browser, func(from *Browser) bool {
		return from == nil || argument != "" && from.targets[call.Run] == noTarget
	})
	for _, hook := range b.onForward {
		b.safely("forwarding "+call.Method, func() { hook(call, browser) })
	}
	result, err := browser.Forward(ctx, call, call.Method, call.Params, nil)
	if err == nil && isTabs && tabs.Action == "select" {
		b.moveRun(call.Run, browser, func(*Browser) bool { return true })
	}
	return result, err
}

func (b *Broker) moveRun(run *Run, to *Browser, allowed func(from *Browser) bool) {
	b.mu.Lock()
	move := run.browser != to && allowed(run.browser)
	if move {
		run.browser = to
	}
	b.mu.Unlock()
	if move && run.Key != "" {
		b.save()
	}
}

// Forward sends a tab tool to this browser on behalf of a call, at most once, and returns the answer as it came.
// Args points to the tool's params struct. A session's browser gets the snapshot view, the longer wait and eval.
// Adjust, unless nil, may then change the LinkCall.
func (br *Browser) Forward(
	ctx context.Context, call *Call, method string, args any, adjust func(*protocol.LinkCall),
) (json.RawMessage, error) {
	b := br.broker
	sent := br.newLinkCall(call, args)
	files, err := b.filesOf(call, &sent)
	if err != nil {
		return nil, err
	}
	if files != nil {
		defer files.end()
	}
	if adjust != nil {
		adjust(&sent)
	}
	for retried := false; ; retried = true {
		l, err := br.reach(ctx)
		if err != nil {
			return nil, err
		}
		if err := br.aim(call.Run, &sent); err != nil {
			return nil, err
		}
		call.deadline.share(&sent)
		result, err := l.exchange(ctx, method, &sent, flight{files, call.Progress})
		if errors.Is(err, wire.ErrNotSent) && !retried {
			l.detach()
			continue
		}
		br.noteOutcome(call, method, result, err)
		return result, l.explain(err)
	}
}

func (br *Browser) newLinkCall(call *Call, args any) protocol.LinkCall {
	sent := protocol.LinkCall{
		// The extension may outlive the service, so the count alone would repeat.
		ID:  br.broker.life + strconv.FormatUint(br.broker.lastCallID.Add(1), 10),
		Run: call.Run.ID, RunName: call.Run.Name, Args: args, Progress: call.Progress != nil,
		AllowSites: call.Settings.AllowSites, DenySites: call.Settings.DenySites,
	}
	if br.IsSession() {
		sent.View, sent.WaitMS, sent.AllowEval = "snapshot", protocol.SessionWaitMS, true
	} else {
		sent.View, sent.WaitMS, sent.AllowEval = "table", protocol.TabWaitMS, call.Settings.AllowEval()
		sent.Trace, sent.Video = call.Trace, call.Video
	}
	return sent
}

// flight is what the extension may ask about a call while that is in flight.
type flight struct {
	// files are those that it may read and write, if any.
	files    *callFiles
	progress func(protocol.LinkProgressParams)
}

func (l *link) flightOf(call string) flight {
	l.broker.mu.Lock()
	defer l.broker.mu.Unlock()
	return l.flights[call]
}

func (l *link) noteProgress(p protocol.LinkProgressParams) (struct{}, error) {
	if progress := l.flightOf(p.Call).progress; progress != nil {
		progress(p)
	}
	return struct{}{}, nil
}

func (l *link) exchange(ctx context.Context, method string, sent *protocol.LinkCall, f flight) (json.RawMessage, error) {
	b := l.broker
	b.mu.Lock()
	l.flights[sent.ID] = f
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(l.flights, sent.ID)
	}()
	limit := b.timing.Answer + askedTime(sent)
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := l.conn.Call(timed, method, sent)
	if err == nil || !errors.Is(err, timed.Err()) {
		return result, err
	}
	_ = l.conn.Notify(protocol.LinkCancel, protocol.LinkCancelParams{ID: sent.ID})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, protocol.Errorf(protocol.KindTimeout,
		"the browser gave no answer in %v, so the outcome is unknown; check browser_status, and look at the page "+
			"before you repeat it", limit.Round(time.Second))
}

// askedTime is the longest that a call may rightly spend on waits of its own.
func askedTime(sent *protocol.LinkCall) time.Duration {
	const msPerPoint = 100
	ms := 0
	if assert, ok := sent.Args.(*protocol.AssertParams); ok {
		ms += msOf(assert.TimeoutMS)
	}
	ops := opsOf(sent.Args)
	if len(ops) > 1 {
		ms += protocol.BatchBudgetMS
	}
	for _, op := range ops {
		ms += msOf(op.TimeoutMS) + msOf(op.MS) + uploadMS(sent, op) + op.HoldMS + len(op.Path.Points)*msPerPoint
		if op.Is(protocol.ForUser) || op.Is(protocol.Pictures) || op.Path.File != "" {
			ms += protocol.MaxTimeoutMS
		}
		if op.Is(protocol.RunsLong) {
			ms += protocol.MaxExtractMS
		}
	}
	return time.Duration(ms) * time.Millisecond
}

// tool is a tab tool as this browser's callers know it, for advice.
func (br *Browser) tool(name string) string {
	if br.IsSession() {
		return protocol.SessionToolFor(name)
	}
	return name
}

func opsOf(args any) []protocol.Op {
	if batch, ok := args.(*protocol.ActParams); ok {
		return batch.Ops
	}
	return nil
}

// noteOutcome keeps what observers want of an answer, and renews the hold on its tab.
func (br *Browser) noteOutcome(call *Call, method string, result json.RawMessage, err error) {
	call.Browser, call.Outcome = br, Outcome{}
	if failure := protocol.AsError(err); failure != nil {
		call.Outcome = Outcome{TabID: failure.Data.TabID, URL: failure.Data.URL, Steps: failure.Data.Steps}
	} else {
		_ = json.Unmarshal(result, &call.Outcome) // The caller gets the result whether or not it has these.
	}
	br.broker.mu.Lock()
	defer br.broker.mu.Unlock()
	if answer, answered := errors.AsType[*protocol.Error](err); err != nil && (!answered || answer.Data.Kind == protocol.KindTimeout) {
		br.doubtKnowledge(call.Run)
	}
	tab := call.TabID
	if tab == 0 && err != nil {
		tab = br.targets[call.Run]
	}
	if h := br.holds[tab]; h != nil && h.run == call.Run && method != protocol.MethodStatus {
		h.used = time.Now()
	}
}

// explain names an outdated extension where that is the likely cause of a failure.
func (l *link) explain(err error) error {
	failure := protocol.AsError(linkFailure(err))
	if failure == nil {
		return nil
	}
	switch failure.Data.Kind {
	case protocol.KindUnknownMethod, protocol.KindInvalidParams, protocol.KindInternal:
		if l.outdated() {
			return &protocol.Error{Message: failure.Message + "; " + l.mismatch(), Data: failure.Data}
		}
	default:
	}
	return failure
}

func (l *link) mismatch() string {
	return fmt.Sprintf("the extension is outdated: its build is %s and the service's is %s; "+
		"run `tabwire install`, then reload the extension or restart the browser",
		plainName(l.hello.Build), l.broker.extensionBuild)
}
