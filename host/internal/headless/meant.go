package headless

import (
	"slices"

	"tabwire/host/internal/broker"
)

// A call that names no session means the last of its run's list in Manager.meant. Only the run's own doing takes a
// session off that list, so one that closed in any other way goes on failing its calls, and none falls to another.

// mean puts a session last. It needs m.mu.
func (m *Manager) mean(s *Session) {
	if s.Run.Token != "" {
		return
	}
	m.unmean(s)
	list := m.meant[s.Run]
	// Of lost sessions in a row only the last can come to be meant again.
	for i := len(list) - 2; i >= 0; i-- {
		if list[i].ending() && list[i+1].ending() {
			list = slices.Delete(list, i, i+1)
		}
	}
	select {
	case <-s.Run.Done():
	default:
		m.meant[s.Run] = append(list, s)
	}
}

// unmean needs m.mu.
func (m *Manager) unmean(s *Session) {
	if list, ok := m.meant[s.Run]; ok {
		m.meant[s.Run] = slices.DeleteFunc(list, func(other *Session) bool { return other == s })
	}
}

// giveUp is for a session that its run has closed, or has been told did not open.
func (m *Manager) giveUp(s *Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unmean(s)
}

func (m *Manager) meantBy(run *broker.Run) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	if list := m.meant[run]; len(list) > 0 {
		return list[len(list)-1]
	}
	return nil
}

// replaceLost makes a session that its run has named the one meant, if that was lost.
func (m *Manager) replaceLost(s *Session) {
	if meant := m.meantBy(s.Run); meant != nil && meant.ending() && !s.ending() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.mean(s)
	}
}

func (m *Manager) forgetRun(run *broker.Run) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.meant, run)
}
