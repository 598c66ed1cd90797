package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// maxAdded is the most of a reply's budget that is kept for what the service adds to the page.
const maxAdded = 400

// twin is the tab tool that does a session tool's work.
type twin struct {
	method string
	args   any
	scope  string
	// ops are those within args.
	ops []protocol.Op
	// room is how many characters of the budget the page may not use.
	room int
}

// twinOf returns a twin with no method for a tool that has none.
func twinOf(params any) twin {
	t := twin{room: maxAdded}
	less := func(budget protocol.Budget) protocol.Budget {
		chars := cmp.Or(budget.MaxChars, protocol.DefaultMaxChars)
		t.room = min(maxAdded, chars/4)
		return protocol.Budget{MaxChars: chars - t.room}
	}
	act := func(budget protocol.Budget, ops ...protocol.Op) {
		t.method, t.args, t.ops = protocol.MethodAct, &protocol.ActParams{Ops: ops, Budget: less(budget)}, ops
	}
	switch p := params.(type) {
	case *protocol.SessionOpenParams:
		t.method, t.args = protocol.MethodNavigate, &protocol.NavigateParams{
			URL: p.URL, Dialog: p.Dialog, DialogText: p.DialogText, Budget: less(p.Budget),
		}
		if p.URL == "" {
			t.method, t.args = protocol.MethodObserve, &protocol.ObserveParams{Budget: less(p.Budget)}
		}
	case *protocol.SessionNavigateParams:
		t.method, t.args = protocol.MethodNavigate, &protocol.NavigateParams{
			URL: p.URL, Dialog: p.Dialog, DialogText: p.DialogText, Budget: less(p.Budget),
		}
	case *protocol.SessionSnapshotParams:
		t.method, t.args = protocol.MethodObserve, &protocol.ObserveParams{Find: p.Find, Budget: less(p.Budget)}
		t.scope = cmp.Or(p.Ref, p.Selector)
	case *protocol.SessionActParams:
		act(p.Budget, p.Ops...)
	case protocol.SingleOp:
		act(p.ReplyBudget(), p.AsOp())
	case *protocol.SessionReadParams:
		args := p.ReadParams
		args.Budget = less(args.Budget)
		t.method, t.args = protocol.MethodRead, &args
	case *protocol.SessionLogsParams:
		args := p.LogsParams
		args.Budget = less(args.Budget)
		t.method, t.args = protocol.MethodLogs, &args
	case *protocol.SessionScreenshotParams:
		t.method, t.args = protocol.MethodScreenshot, &p.ScreenshotParams
	case *protocol.SessionTabsParams:
		t.method = protocol.MethodTabs
		t.args = &protocol.TabsParams{Action: p.Action, URL: p.URL, OnTab: p.OnTab, Budget: less(p.Budget)}
	}
	return t
}

// reply is a session tool's result, with the parts of it that the service reads and fills.
type reply struct {
	result  any
	page    *protocol.PageResult
	session *protocol.SessionReply
	steps   *[]protocol.Step
}

func newReply(method string) reply {
	switch method {
	case protocol.MethodAct:
		r := &protocol.SessionActResult{}
		return reply{r, &r.PageResult, &r.SessionReply, &r.Steps}
	case protocol.MethodScreenshot:
		r := &protocol.SessionScreenshotResult{}
		return reply{r, &r.PageResult, &r.SessionReply, new([]protocol.Step)}
	case protocol.MethodTabs:
		r := &protocol.SessionTabsResult{}
		return reply{r, &r.PageResult, &r.SessionReply, new([]protocol.Step)}
	}
	r := &protocol.SessionPageResult{}
	return reply{r, &r.PageResult, &r.SessionReply, new([]protocol.Step)}
}

// forward has the session's browser do a call, and records it.
func (s *Session) forward(ctx context.Context, call *broker.Call) (any, error) {
	t := twinOf(call.Params)
	action := records.Action{Tool: call.Method, Started: time.Now(), Ops: t.ops}
	if call.Method == protocol.MethodSessionOpen {
		action.Started = s.opened
	}
	if t.ops == nil {
		action.Args = call.Params
	}
	defer s.note(&action)
	raw, err := s.Browser.Forward(ctx, call, t.method, t.args, func(sent *protocol.LinkCall) {
		sent.View, sent.Scope, sent.Trace, sent.Video = s.view, t.scope, s.Trace, s.Video
	})
	if err != nil {
		failure := s.explain(err, action.Started, t.room)
		action.Error, action.ErrorKind = failure.Message, failure.Data.Kind
		action.Steps, action.TabID, action.URL = failure.Data.Steps, failure.Data.TabID, failure.Data.URL
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, failure
	}
	r := newReply(t.method)
	if err := json.Unmarshal(raw, r.result); err != nil {
		return nil, fmt.Errorf("%s ran, but its result is unreadable: %w", call.Method, err)
	}
	action.Steps, action.TabID, action.URL, action.Title = *r.steps, r.page.TabID, r.page.URL, r.page.Title
	*r.session = protocol.SessionReply{Session: s.ID, Refused: s.refused.takeUnreported()}
	var heading string
	if call.Method == protocol.MethodSessionOpen {
		heading = "session " + s.ID + "\n"
	}
	r.page.Text = heading + r.page.Text + refusedLine(r.session.Refused, t.room-len(heading))
	return r.result, nil
}

func (s *Session) note(action *records.Action) {
	action.Ended = time.Now()
	if action.TabID != 0 {
		s.lastTab.Store(int64(action.TabID))
	}
	s.warn("record an action", s.manager.Records.Append(s.ID, *action))
}

// sessionWords turn the extension's advice into tools that a session has.
var sessionWords = strings.NewReplacer(
	protocol.MethodObserve, protocol.MethodSessionSnapshot,
	protocol.MethodNavigate, protocol.MethodSessionNavigate,
	protocol.MethodAct, protocol.MethodSessionAct,
	protocol.MethodRead, protocol.MethodSessionRead,
	protocol.MethodTabs, protocol.MethodSessionTabs,
	protocol.MethodScreenshot, protocol.MethodSessionScreenshot,
	protocol.MethodLogs, protocol.MethodSessionLogs,
)

// explain adds to a failure what only the gateway knows.
func (s *Session) explain(err error, since time.Time, room int) *protocol.Error {
	if !s.gateway.Reached() {
		return protocol.Errorf(protocol.KindNoBrowser, "the browser never reached the session's gateway; "+
			"if a policy sets its proxy, point TABWIRE_CHROME at another browser")
	}
	failure := *protocol.AsError(err)
	failure.Message = sessionWords.Replace(failure.Message)
	page := s.explainLoad(&failure, since)
	others := slices.DeleteFunc(s.refused.takeUnreported(), func(r protocol.Refusal) bool { return r.Address == page })
	failure.Data.Text = strings.TrimPrefix(failure.Data.Text+refusedLine(others, room), "\n")
	return &failure
}
