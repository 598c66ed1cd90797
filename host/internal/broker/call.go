package broker

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"strings"
	"time"

	"tabwire/host/internal/config"
	"tabwire/protocol"
	"tabwire/protocol/wire"
)

// featureTurn is how long a feature's handler may keep later requests of its connection waiting. That is enough to
// forward a call in its order, and lets slow work, such as opening a session, go on side by side.
const featureTurn = 100 * time.Millisecond

// Caller is who makes a call. It does not change.
type Caller struct {
	Run *Run
	// Cwd is the client's working directory, if it gave one.
	Cwd string
	// Settings are the service's, narrowed by the client's.
	Settings config.RunSettings
	// Tools, unless empty, are the names or patterns of the only tools that it may call.
	Tools []string
	// Trace and Video ask for the tabs that it drives in the user's browser to be recorded.
	Trace, Video bool
	// AnswerMS, unless zero, is how long it waits for a tool's answer.
	AnswerMS int
}

// Call is one validated call.
type Call struct {
	*Caller
	Method string
	// Params points to the method's params struct.
	Params  any
	Started time.Time
	// deadline is nil for a caller who waits as long as it takes.
	deadline *deadline
	// Keeper takes the files that a token's call saves.
	Keeper Keeper
	// Progress, if set before the call is forwarded, hears how far a batch has got. The next op waits for it.
	Progress func(protocol.LinkProgressParams)

	// Browser is where the call was last forwarded, if anywhere, and Outcome comes from that browser's answer.
	Browser *Browser
	Outcome
	// Cancelled says that the call was stopped from outside, whatever kind of error names the cause.
	Cancelled bool
}

// Outcome is what the service reads of a browser's answer.
type Outcome struct {
	TabID int             `json:"tabId"`
	URL   string          `json:"url"`
	Title string          `json:"title"`
	Steps []protocol.Step `json:"steps"`
}

// Finished is a call that has ended. Params and Result hold typed text, passwords too: see protocol.Step.Secret.
type Finished struct {
	*Call
	Ended time.Time
	// One of Result and Err is set.
	Result json.RawMessage
	Err    *protocol.Error
}

// Refused is a call whose arguments are wrong, or that came during a pause. Params are as they came.
type Refused struct {
	*Caller
	Method protocol.Method
	Params json.RawMessage
	Err    *protocol.Error
}

// TokenCaller is the caller behind a bearer token. Its run is the token's, and lasts until EndRun.
func (b *Broker) TokenCaller(owner string) *Caller {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, run := range b.runs {
		if run.Token == owner {
			return &Caller{Run: run, Settings: b.config.Run, AnswerMS: protocol.MCPAnswerMS}
		}
	}
	return &Caller{Run: b.addRun(&Run{Name: owner, Token: owner}), Settings: b.config.Run, AnswerMS: protocol.MCPAnswerMS}
}

// Call validates and serves one call. The error is a *protocol.Error.
func (b *Broker) Call(ctx context.Context, caller *Caller, method string, params json.RawMessage) (json.RawMessage, error) {
	row, known := protocol.Lookup(method)
	if !known {
		return nil, protocol.UnknownMethod(method)
	}
	if err := caller.permit(row); err != nil {
		return nil, err
	}
	refuse := func(err error) error {
		for _, observe := range b.onRefused {
			b.safely("an observer of "+method, func() { observe(Refused{caller, row, params, protocol.AsError(err)}) })
		}
		return err
	}
	decoded, err := protocol.Decode(method, params)
	if err != nil {
		return nil, refuse(err)
	}
	if err := b.begin(caller.Run); err != nil {
		return nil, err
	}
	defer b.finish(caller.Run)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(caller.Run.ctx, func() { cancel(context.Cause(caller.Run.ctx)) })()

	call := &Call{Caller: caller, Method: method, Params: decoded, Started: time.Now()}
	if caller.AnswerMS > 0 && row.Family != protocol.FamilyControl {
		call.deadline = newDeadline(call, cancel)
		defer call.deadline.timer.Stop()
	}
	var result json.RawMessage
	serve := func() { result, err = b.serve(ctx, row, call) }
	if row.Family == protocol.FamilyControl || method == protocol.MethodStatus {
		serve()
	} else if refusal := b.unlessPaused(cancel, serve); refusal != nil {
		err = refuse(refusal)
	}
	call.Cancelled = protocol.IsKind(err, protocol.KindCancelled)
	if why, stopped := errors.AsType[*protocol.Error](context.Cause(ctx)); stopped && call.Cancelled {
		if err = why; row.Destructive && errors.Is(why, errClosedByUser) {
			err = why.UnderWay()
		}
	}
	failure := protocol.AsError(err)
	b.report(row, call, result, failure)
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

func (c *Caller) permit(method protocol.Method) error {
	if c.Run.Token != "" && method.Family != protocol.FamilySessions {
		return protocol.Errorf(protocol.KindForbidden,
			"a token reaches only headless sessions, so it cannot call %s; begin with browser.open", method.Name)
	}
	if len(c.Tools) > 0 && !isListed(method, c.Tools) {
		return protocol.Errorf(protocol.KindForbidden, "%s is not among this connection's tools; use %s",
			method.Name, strings.Join(c.Tools, ", "))
	}
	return c.withinRunLimit(method)
}

func (b *Broker) serve(ctx context.Context, method protocol.Method, call *Call) (raw json.RawMessage, err error) {
	defer b.recoverInto(&err, method.Name)
	var result any
	switch handler := b.handlers[method.Name]; {
	case method.Name == protocol.MethodStatus:
		result, err = b.status(ctx, call)
	case method.Family == protocol.FamilyTabs:
		return b.forwardToUser(ctx, call)
	case handler != nil:
		defer time.AfterFunc(featureTurn, func() { wire.Release(ctx) }).Stop()
		result, err = handler(ctx, call)
	default:
		err = protocol.Errorf(protocol.KindUnknownMethod, "this service does not serve %s here", method.Name)
	}
	if err != nil {
		return nil, err
	}
	return wire.Marshal(result)
}

// report logs no argument, result or message, since each may quote the page or typed text.
func (b *Broker) report(method protocol.Method, call *Call, result json.RawMessage, failure *protocol.Error) {
	done := &Finished{Call: call, Ended: time.Now(), Result: result, Err: failure}
	var kind protocol.Kind
	if failure != nil {
		kind = failure.Data.Kind
	}
	b.log.Debug("call", "method", call.Method, "run", call.Run.ID, "took", done.Ended.Sub(call.Started), "failure", kind)
	if method.Family == protocol.FamilyControl {
		return
	}
	for _, observe := range b.onCall {
		b.safely("an observer of "+call.Method, func() { observe(done) })
	}
}

// safely keeps a feature's panic from ending the service.
func (b *Broker) safely(what string, hook func()) {
	var ignored error
	defer b.recoverInto(&ignored, what)
	hook()
}

func (b *Broker) recoverInto(err *error, what string) {
	if cause := recover(); cause != nil {
		b.log.Error("panic", "in", what, "cause", cause, "stack", string(debug.Stack()))
		*err = protocol.Errorf(protocol.KindInternal, "%s hit a fault in Tabwire; see %s", what, b.config.Paths.Log())
	}
}
