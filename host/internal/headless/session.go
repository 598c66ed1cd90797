package headless

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/recording"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	maxWaitingCalls = 100
	// lastWordsTimeout is how long a closing browser has to hand over the end of its recordings.
	lastWordsTimeout = 20 * time.Second
)

var defaultViewport = protocol.Viewport{Width: 1280, Height: 720}

// Session is one headless browser. Its exported fields do not change.
type Session struct {
	// ID is also its record's.
	ID           string
	Run          *broker.Run
	Viewport     protocol.Viewport
	Trace, Video bool

	manager *Manager
	view    string
	opened  time.Time
	refused refusals
	// profile is nil unless it was opened with one.
	profile *profile
	// spare is nil unless one was waiting when it was opened.
	spare *spare
	// started is set once browser is, for those who do not hold the turn.
	started atomic.Bool

	// turn is held by one call at a time, in order of arrival, and at last by the closing.
	// Its holder owns browser, recording and stopIdling.
	turn       chan struct{}
	waiting    atomic.Int32
	browser    *browser
	recording  *recording.Session
	stopIdling context.CancelFunc

	// life ends when the closing begins, and closed when it is complete. The rest is set by then.
	life      context.Context
	endLife   context.CancelFunc
	closing   sync.Once
	closed    chan struct{}
	record    records.Record
	videos    []protocol.Recording
	lastTrace *protocol.Recording
}

// newSession returns a session whose turn its opener holds.
func newSession(m *Manager, record records.Record, run *broker.Run, params *protocol.SessionOpenParams) *Session {
	s := &Session{
		ID: record.ID, Run: run, Viewport: *cmp.Or(params.Viewport, &defaultViewport), Trace: record.Trace, Video: record.Video,
		manager: m, view: cmp.Or(params.View, "snapshot"), opened: record.Opened, record: record,
		turn: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.turn <- struct{}{}
	age := time.AfterFunc(m.Config.SessionMax, func() { s.close(records.ReasonAge) })
	context.AfterFunc(s.life, func() { age.Stop() })
	return s
}

func (s *Session) ending() bool { return s.life.Err() != nil }

// takeTurn waits for the calls that came earlier.
func (s *Session) takeTurn(ctx context.Context) error {
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) > maxWaitingCalls {
		return protocol.Errorf(protocol.KindBusy, "%d calls are waiting in session %s; let them finish", maxWaitingCalls, s.ID)
	}
	select {
	case s.turn <- struct{}{}:
		s.stopIdling()
		if !s.ending() {
			return nil
		}
		s.endTurn()
	case <-s.life.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	return s.closedError()
}

func (s *Session) endTurn() {
	ctx, stop := context.WithCancel(s.life)
	s.stopIdling = stop
	go s.closeWhenIdle(ctx)
	<-s.turn
}

// closeWhenIdle counts no time before the end of a pause, in which the agent could do nothing.
func (s *Session) closeWhenIdle(ctx context.Context) {
	limit := s.manager.Config.SessionIdle
	for left := limit; left > 0; left = limit - s.manager.Broker.Unpaused() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
	}
	s.close(records.ReasonIdle)
}

// inTurn runs a call whose turn has come, and ends the turn. The session's closing cuts it short.
func (s *Session) inTurn(ctx context.Context, work func(context.Context) (any, error)) (any, error) {
	result, err := func() (any, error) {
		defer s.endTurn()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.life, cancel)()
		return work(ctx)
	}()
	if err != nil && s.ending() && (errors.Is(err, context.Canceled) || protocol.AsError(err).Data.Kind == protocol.KindSessionClosed) {
		closed := protocol.AsError(s.closedError())
		if errors.Is(err, errCutOff) {
			closed = closed.UnderWay()
		}
		return nil, closed
	}
	return result, err
}

// closedError waits for a closing that has begun, so that it can say where the recordings are.
func (s *Session) closedError() error {
	<-s.closed
	return s.manager.closedError(endingOf(s.record))
}

// close returns when nothing but the record is left. The first reason given stands.
func (s *Session) close(reason records.Reason) {
	s.beginClosing(reason, s.Run.ClosedBy())
	<-s.closed
}

func (s *Session) beginClosing(reason records.Reason, by string) {
	s.closing.Do(func() {
		s.endLife()
		go s.tearDown(reason, by)
	})
}

func (s *Session) tearDown(reason records.Reason, by string) {
	m := s.manager
	defer close(s.closed)
	defer m.spares.yield()()
	defer m.forget(s)
	s.turn <- struct{}{}
	if s.recording != nil {
		ctx, cancel := context.WithTimeout(context.Background(), lastWordsTimeout)
		if reason == records.ReasonBrowserExited {
			s.browser.link.Release() // So that nothing waits for it to come back.
		}
		s.recording.Stop(ctx)
		cancel()
	}
	s.releaseProfile()
	m.stopBrowser(s.browser)
	if reason == records.ReasonDownloads {
		s.dropPartialDownloads()
	}
	if s.recording != nil {
		s.videos, s.lastTrace = s.recording.Finish()
	}
	record, err := m.Records.Close(s.ID, reason, by)
	if s.record.Closed, s.record.Reason = time.Now(), reason; err == nil {
		s.record = record
	}
	s.warn("close its record", err)
	e := endingOf(s.record)
	if s.Run.EndedByUser() {
		e.Heir = s.Run.Key
	}
	m.noteEnding(e)
	m.Log.Info("session closed", "session", s.ID, "reason", reason)
}

// warn logs a failure that must not end the session, such as a full disk.
func (s *Session) warn(what string, err error) {
	if err != nil {
		s.manager.Log.Warn("a session cannot "+what, "session", s.ID, "error", err)
	}
}
