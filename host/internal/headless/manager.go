// Package headless runs sessions: fresh browsers with throwaway profiles, each behind a gateway of its own.
// A session's browser runs the same extension as the user's, so its tools are the tab tools under other names.
package headless

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/host/internal/broker"
	"tabwire/host/internal/config"
	"tabwire/host/internal/recording"
	"tabwire/host/internal/records"
	"tabwire/host/internal/tokens"
	"tabwire/protocol"
)

// Options are what sessions need of the service.
type Options struct {
	Config  config.Config
	Broker  *broker.Broker
	Records *records.Store
	Log     *slog.Logger
	// ServicePorts gives a new slice of the ports that the service listens on now.
	ServicePorts func() []uint16
}

// Manager holds the account's sessions.
type Manager struct {
	Options
	// Recorder is set before the first call.
	Recorder *recording.Recorder

	endings endings
	spares  spares

	mu sync.Mutex
	// sessions are oldest first. One stays until its closing is complete.
	sessions []*Session
	// meant holds the sessions that each run has opened and not given up, the one that it means last.
	meant   map[*broker.Run][]*Session
	stopped bool
}

// New serves the session tools through the broker.
func New(options Options) *Manager {
	m := &Manager{Options: options, meant: map[*broker.Run][]*Session{}}
	m.spares.manager = m
	m.endings.path = filepath.Join(m.Config.Paths.State, "closed-sessions.json")
	if err := m.endings.load(); err != nil {
		m.Log.Warn("cannot read why earlier sessions closed", "error", err)
	}
	for _, method := range protocol.MethodsOf(protocol.FamilySessions) {
		m.Broker.Handle(method.Name, m.serve)
	}
	m.Broker.Handle(protocol.MethodSessionsClose, m.serveUserClose)
	m.Broker.OnRefused(m.noteRefused)
	m.Broker.OnRunEnd(func(run *broker.Run) {
		m.closeAll(recording.EndOf(run), func(s *Session) bool { return s.Run == run })
		m.forgetRun(run)
	})
	return m
}

// Stop closes every session, and opens no more.
func (m *Manager) Stop() {
	m.mu.Lock()
	m.stopped = true
	m.mu.Unlock()
	m.closeAll(records.ReasonServiceStopped, func(*Session) bool { return true })
	m.spares.stop()
}

// Close ends a session for the account's user, whoever owns it. One that has closed already is no error.
func (m *Manager) Close(id, by string) error {
	if s := m.latest(func(s *Session) bool { return s.ID == id }); s != nil {
		s.beginClosing(records.ReasonUser, by)
		<-s.closed
		return nil
	}
	if record, err := m.Records.Get(id); err != nil || record.IsOpen() {
		return protocol.Errorf(protocol.KindNoSession, "this service has no session %.40q; `tabwire sessions` lists them", id)
	}
	return nil
}

// CountOf counts the open sessions of the run with this id.
func (m *Manager) CountOf(run string) (count int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.Run.ID == run && !s.ending() {
			count++
		}
	}
	return count
}

func (m *Manager) closeAll(reason records.Reason, matches func(*Session) bool) {
	var closing sync.WaitGroup
	m.mu.Lock()
	for _, s := range m.sessions {
		if matches(s) {
			closing.Go(func() { s.close(reason) })
		}
	}
	m.mu.Unlock()
	closing.Wait()
}

func (m *Manager) latest(matches func(*Session) bool) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range slices.Backward(m.sessions) {
		if matches(s) {
			return s
		}
	}
	return nil
}

// openSessions needs m.mu.
func (m *Manager) openSessions() []*Session {
	return slices.DeleteFunc(slices.Clone(m.sessions), (*Session).ending)
}

func (m *Manager) hasRoom() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.stopped && len(m.openSessions()) < m.Config.MaxSessions
}

// admit gives a new session its place, its record and the spare if there is one, or refuses it.
func (m *Manager) admit(call *broker.Call, params *protocol.SessionOpenParams, signIn *profile) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped {
		return nil, protocol.Errorf(protocol.KindNoService, "the service is stopping; call again in a moment")
	}
	if open := m.openSessions(); len(open) >= m.Config.MaxSessions {
		return nil, tooMany(open, call.Run)
	}
	taken, id := m.spares.take()
	record, err := m.Records.Create(records.Record{
		ID: id, Kind: records.KindSession, Owner: ownerOf(call.Run), Run: call.Run.Name, RunKey: keyOf(call.Run),
		URL: params.URL, Trace: params.Trace, Video: params.RecordVideo,
	})
	if err != nil {
		taken.end()
		return nil, fmt.Errorf("cannot start the session's record: %w", err)
	}
	s := newSession(m, record, call.Run, params)
	s.profile, s.spare = signIn, taken
	m.sessions = append(m.sessions, s)
	m.mean(s)
	return s, nil
}

func (m *Manager) forget(s *Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sessions = slices.DeleteFunc(m.sessions, func(other *Session) bool { return other == s })
}

func tooMany(open []*Session, asker *broker.Run) error {
	names := make([]string, len(open))
	for i, s := range open {
		age := time.Since(s.opened).Round(time.Second)
		switch {
		case s.Run == asker:
			names[i] = fmt.Sprintf("%s (yours, %v old)", s.ID, age)
		case asker.Token != "":
			names[i] = fmt.Sprintf("someone else's (%v old)", age)
		default:
			names[i] = fmt.Sprintf("%s (of the run %q, %v old)", s.ID, s.Run.Name, age)
		}
	}
	return protocol.Errorf(protocol.KindSessionLimit,
		"no more sessions can be open at once: %s; close one of yours with browser.close, wait for another to end, "+
			"or have the user raise TABWIRE_MAX_SESSIONS", strings.Join(names, ", "))
}

// find returns the session that a call means.
func (m *Manager) find(run *broker.Run, id string) (*Session, error) {
	if id == "" && run.Token != "" {
		return nil, protocol.Errorf(protocol.KindInvalidParams,
			"session is required over HTTP; give the id that browser.open returned")
	}
	if id == "" {
		if s := m.meantBy(run); s != nil {
			return s, nil
		}
	}
	s := m.latest(func(s *Session) bool { return s.ID == id || id == "" && s.Run == run && s.ending() })
	switch {
	case s != nil && s.Run == run:
		return s, nil
	case s != nil && run.Token == "":
		return nil, protocol.Errorf(protocol.KindForbidden,
			"session %s belongs to the run %q; open your own with browser.open", s.ID, s.Run.Name)
	case id == "":
		if e, found := m.endings.latest(func(e ending) bool { return e.RunKey == keyOf(run) || e.Heir != "" && e.Heir == run.Key }); found {
			return nil, m.closedError(e)
		}
		return nil, protocol.Errorf(protocol.KindNoSession, "this run has no session; start one with browser.open")
	}
	// To a token, another's session is one that never was.
	if e, found := m.endingByID(id); found && (run.Token == "" || e.RunKey == keyOf(run)) {
		return nil, m.closedError(e)
	}
	return nil, protocol.Errorf(protocol.KindNoSession, "there is no session %.40q; start one with browser.open", id)
}

const tokenMark = " (token "

// TokenRun names a token's run for the broker. It holds the token's id, so that
// a token made later under the same name inherits no session.
func TokenRun(token tokens.Token) string { return token.Name + tokenMark + token.ID + ")" }

// tokenIDOf is empty for a run of the account's own.
func tokenIDOf(run *broker.Run) string {
	_, rest, _ := strings.Cut(run.Token, tokenMark)
	return strings.TrimSuffix(rest, ")")
}

// keyOf outlasts a restart of the service wherever the run does.
func keyOf(run *broker.Run) string {
	if run.Token != "" {
		return run.Token
	}
	return run.ID
}

func ownerOf(run *broker.Run) string {
	if name, _, isToken := strings.Cut(run.Token, tokenMark); isToken {
		return name
	}
	return records.AccountOwner()
}
