package headless

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/recording"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

// serve answers every session tool.
func (m *Manager) serve(ctx context.Context, call *broker.Call) (any, error) {
	defer m.spares.yield()()
	if call.Method == protocol.MethodSessionOpen {
		return m.open(ctx, call, protocol.As[protocol.SessionOpenParams](call.Params))
	}
	s, err := m.find(call.Run, protocol.As[protocol.InSession](call.Params).Session)
	if err != nil {
		return nil, err
	}
	if err := s.takeTurn(ctx); err != nil {
		return nil, err
	}
	if call.Method == protocol.MethodSessionClose {
		m.giveUp(s)
		m.spares.want()
		s.beginClosing(records.ReasonAgent, "")
		s.endTurn()
		return s.closeResult(), nil
	}
	m.replaceLost(s)
	return s.inTurn(ctx, func(ctx context.Context) (any, error) {
		if call.Method == protocol.MethodSessionExportTrace {
			return s.exportTrace(ctx)
		}
		result, err := s.forward(ctx, call)
		s.saveProfile(ctx, result, err)
		return result, err
	})
}

func (m *Manager) serveUserClose(_ context.Context, call *broker.Call) (any, error) {
	id := call.Params.(*protocol.SessionsCloseParams).Session
	return protocol.TextResult{Text: "session " + id + " is closed"}, m.Close(id, fmt.Sprintf("%s, from the run %q", records.AccountOwner(), call.Run.Name))
}

func (m *Manager) open(ctx context.Context, call *broker.Call, params *protocol.SessionOpenParams) (any, error) {
	if _, err := m.program(); err != nil {
		return nil, err
	}
	signIn, err := m.holdProfile(ctx, call.Run, params.Profile)
	if err != nil {
		return nil, err
	}
	s, err := m.admit(call, params, signIn)
	if err != nil {
		signIn.release()
		return nil, err
	}
	usable := false
	// An agent that hears of a failure does not expect to have a session to close.
	defer func() {
		if usable {
			return
		}
		m.giveUp(s)
		select {
		case <-call.Run.Done():
			s.close(recording.EndOf(call.Run))
		default:
			s.close(records.ReasonOpenFailed)
		}
	}()
	return s.inTurn(ctx, func(ctx context.Context) (any, error) {
		if err := s.start(ctx, call); err != nil {
			if ctx.Err() == nil {
				s.warn("record a notice", m.Records.Notice(s.ID, err.Error()))
			}
			return nil, err
		}
		result, err := s.forward(ctx, call)
		s.saveProfile(ctx, result, err)
		usable = err == nil
		if failure := protocol.AsError(err); failure != nil && failure.Data.Kind == protocol.KindDialogOpen {
			usable = true
			failure.Message = "session " + s.ID + " is open, but " + failure.Message
			return nil, failure
		} else if failure != nil && ctx.Err() == nil {
			return nil, &protocol.Error{
				Message: failure.Message + "; no session is left open",
				Data:    protocol.ErrorData{Kind: failure.Data.Kind, URL: failure.Data.URL, Text: s.profile.allNotices()},
			}
		}
		return result, err
	})
}

func (s *Session) start(ctx context.Context, call *broker.Call) error {
	m := s.manager
	b := s.spare.claim(ctx, s.Viewport)
	spared := b != nil
	if !spared {
		var err error
		if b, err = m.startBrowser(ctx, s.ID, s.Viewport); err != nil {
			return err
		}
	}
	b.gateway.Open(call.Settings.SessionAllow, s.noteRefusal)
	s.browser = b
	s.started.Store(true)
	m.spares.want()
	go func() {
		<-b.process.Done()
		s.close(records.ReasonBrowserExited)
	}()
	go s.watchDownloads()
	if err := s.bindProfile(ctx); err != nil {
		return err
	}
	m.Log.Info("session opened", "session", s.ID, "run", s.Run.ID, "spare", spared, "took", time.Since(s.opened))
	if s.Trace || s.Video {
		s.recording = m.Recorder.OpenSession(s.record, b.link, s.Run.ID)
	}
	return nil
}

func (s *Session) exportTrace(ctx context.Context) (any, error) {
	if !s.Trace {
		return nil, protocol.Errorf(protocol.KindInvalidParams,
			"session %s is not traced; start one with browser.open {trace: true}", s.ID)
	}
	store, started := s.manager.Records, time.Now()
	trace, err := s.recording.ExportTrace(ctx)
	if err != nil {
		return nil, err
	}
	store.Append(s.ID, records.Action{Tool: protocol.MethodSessionExportTrace, Started: started})
	text := "this segment left no trace"
	if trace != nil {
		text = recordingLine("trace", *trace)
	}
	record, err := store.Get(s.ID)
	s.warn("read its record", err)
	return protocol.SessionExportTraceResult{Text: text + noticeLines(record), Session: s.ID, Trace: trace}, nil
}

func (s *Session) closeResult() protocol.SessionCloseResult {
	<-s.closed
	result := protocol.SessionCloseResult{
		Session: s.ID, Videos: append([]protocol.Recording{}, s.videos...), Trace: s.lastTrace,
		Refused: s.refused.list(),
	}
	lines := []string{"session " + s.ID + " closed"}
	for _, video := range result.Videos {
		lines = append(lines, recordingLine("video", video))
	}
	if result.Trace != nil {
		lines = append(lines, recordingLine("trace", *result.Trace))
	}
	result.Text = strings.Join(lines, "\n") + noticeLines(s.record) + refusedLine(result.Refused, protocol.DefaultMaxChars/4)
	return result
}

func recordingLine(kind string, file protocol.Recording) string {
	return strings.TrimSpace(fmt.Sprintf("%s: %s %s", kind, file.Path, file.URL))
}

func noticeLines(record records.Record) string {
	const latest = 10
	var text strings.Builder
	for _, notice := range record.Notices[max(0, len(record.Notices)-latest):] {
		text.WriteString("\nnotice: " + notice.Text)
	}
	return text.String()
}
