package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// maxAdded is the most of a reply's budget that is kept for what the service adds to the page.
const maxAdded = 400

// errCutOff ends a call that may have acted by the time that it was cancelled. Its session may close only after
// that, as when its run ends.
var errCutOff = fmt.Errorf("cut off: %w", context.Canceled)

// twin is the call of a tab tool that does a session tool's work.
type twin struct {
	method string
	args   any
	// room is how many characters of the budget the page may not use.
	room int
}

func twinOf(method string, params any) twin {
	t := twin{room: maxAdded}
	t.method, t.args = protocol.AsTabCall(method, params)
	if load, ok := t.args.(*protocol.NavigateParams); ok && load.URL == "" {
		t.method, t.args = protocol.MethodObserve, protocol.As[protocol.ObserveParams](load)
	}
	if args, ok := t.args.(interface{ ReplyBudget() *protocol.Budget }); ok {
		chars := cmp.Or(args.ReplyBudget().MaxChars, protocol.DefaultMaxChars)
		t.room = min(maxAdded, chars/4)
		args.ReplyBudget().MaxChars = chars - t.room
	}
	return t
}

// reply is a session tool's result, with the parts of it that the service reads and fills.
type reply interface {
	Page() *protocol.PageResult
	Reply() *protocol.SessionReply
}

// forward has the session's browser do a call, and records it.
func (s *Session) forward(ctx context.Context, call *broker.Call) (any, error) {
	t := twinOf(call.Method, call.Params)
	action := records.Action{Tool: call.Method, Started: time.Now(), Args: call.Params}
	if call.Method == protocol.MethodSessionOpen {
		action.Started = s.opened
	}
	var scope protocol.Element
	if batch, ok := t.args.(*protocol.ActParams); !ok {
		scope = *protocol.As[protocol.Element](call.Params)
	} else if action.Ops, action.Args = batch.Ops, nil; batch.TabID != 0 {
		action.Args = batch.OnTab
	}
	entry := s.manager.Records.Begin(s.ID, action)
	call.Progress = entry.Progress
	defer func() { entry.End(action) }()
	call.Keeper = keeper{s}
	raw, err := s.browser.link.Forward(ctx, call, t.method, t.args, func(sent *protocol.LinkCall) {
		sent.View, sent.Scope, sent.Trace, sent.Video = s.view, cmp.Or(scope.Ref, scope.Selector), s.Trace, s.Video
	})
	if err != nil {
		failure := s.explain(err, action.Started, t.room)
		action.Error, action.ErrorKind = failure.Message, failure.Data.Kind
		action.Steps, action.TabID, action.URL = failure.Data.Steps, failure.Data.TabID, failure.Data.URL
		if ctx.Err() != nil {
			if s.ending() && action.ErrorKind == protocol.KindCancelled {
				action.Error = "the session closed meanwhile"
			}
			if row, _ := protocol.Lookup(call.Method); row.Destructive && errors.Is(ctx.Err(), context.Canceled) {
				return nil, errCutOff
			}
			return nil, ctx.Err()
		}
		return nil, failure
	}
	row, _ := protocol.Lookup(call.Method)
	result := reflect.New(reflect.TypeOf(row.Result)).Interface().(reply)
	if err := json.Unmarshal(raw, result); err != nil {
		return nil, fmt.Errorf("%s ran, but its result is unreadable: %w", call.Method, err)
	}
	if acted, ok := result.(*protocol.SessionActResult); ok {
		action.Steps = acted.Steps
	}
	page, refused := result.Page(), s.refused.takeUnreported()
	action.TabID, action.URL, action.Title = page.TabID, page.URL, page.Title
	*result.Reply() = protocol.SessionReply{Session: s.ID, Refused: refused}
	var heading string
	if call.Method == protocol.MethodSessionOpen {
		heading = "session " + s.ID + "\n"
	}
	page.Text = heading + page.Text + refusedLine(refused, t.room-len(heading))
	return result, nil
}

// noteRefused gives a call with wrong arguments a row in the session that it was meant for, if that is open.
func (m *Manager) noteRefused(call broker.Refused) {
	if call.Method.Family != protocol.FamilySessions || call.Method.Name == protocol.MethodSessionOpen {
		return
	}
	var named protocol.InSession
	_ = json.Unmarshal(call.Params, &named) // What names no session means the run's own.
	s := m.meantBy(call.Run)
	if named.Session != "" {
		s = m.latest(func(s *Session) bool { return s.ID == named.Session && s.Run == call.Run })
	}
	if s != nil {
		m.Records.Append(s.ID, records.RefusedCall(call.Method.Name, call.Params, call.Err))
	}
}

// explain adds to a failure what only the gateway knows.
func (s *Session) explain(err error, since time.Time, room int) *protocol.Error {
	if !s.browser.gateway.Reached() {
		return protocol.Errorf(protocol.KindNoBrowser, "the browser never reached the session's gateway; "+
			"if a policy sets its proxy, point TABWIRE_CHROME at another browser")
	}
	failure := *protocol.AsError(err)
	page := s.explainLoad(&failure, since)
	others := slices.DeleteFunc(s.refused.takeUnreported(), func(r protocol.Refusal) bool { return r.Address == page })
	failure.Data.Text = strings.TrimPrefix(failure.Data.Text+refusedLine(others, room), "\n")
	return &failure
}
