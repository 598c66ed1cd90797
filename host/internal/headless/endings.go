package headless

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

const (
	endingsVersion = 1
	maxEndings     = 200
)

// ending is what an agent is told of a closed session. It outlasts the record, which the user may delete.
type ending struct {
	ID     string `json:"id"`
	RunKey string `json:"run_key"`
	// Heir is the name of a run that the user closed. The next run of that name is the same agent.
	Heir     string         `json:"heir,omitempty"`
	Closed   time.Time      `json:"closed"`
	Reason   records.Reason `json:"reason"`
	Recorded bool           `json:"recorded,omitempty"`
}

func endingOf(r records.Record) ending {
	return ending{ID: r.ID, RunKey: r.RunKey, Closed: r.Closed, Reason: r.Reason, Recorded: r.Trace || r.Video}
}

// endings are those of the latest sessions, oldest first, kept across restarts.
type endings struct {
	path string

	mu   sync.Mutex
	file struct {
		Version int      `json:"version"`
		Endings []ending `json:"endings"`
	}
}

func (e *endings) load() error {
	err := disk.ReadJSON(e.path, endingsVersion, &e.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (e *endings) add(latest ending) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	kept := e.file.Endings[max(0, len(e.file.Endings)+1-maxEndings):]
	e.file.Version, e.file.Endings = endingsVersion, slices.Concat(kept, []ending{latest})
	return disk.WriteJSON(e.path, e.file)
}

func (e *endings) latest(matches func(ending) bool) (ending, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, candidate := range slices.Backward(e.file.Endings) {
		if matches(candidate) {
			return candidate, true
		}
	}
	return ending{}, false
}

// NoteKilled takes the records that a killed service left open.
func (m *Manager) NoteKilled(recovered []records.Record) {
	for _, record := range slices.Backward(recovered) {
		if record.Kind == records.KindSession {
			m.noteEnding(endingOf(record))
		}
	}
}

func (m *Manager) noteEnding(e ending) {
	if err := m.endings.add(e); err != nil {
		m.Log.Warn("cannot note why a session closed", "session", e.ID, "error", err)
	}
}

func (m *Manager) endingByID(id string) (ending, bool) {
	if e, found := m.endings.latest(func(e ending) bool { return e.ID == id }); found {
		return e, true
	}
	record, err := m.Records.Get(id)
	return endingOf(record), err == nil && !record.IsOpen()
}

func (m *Manager) closedError(e ending) error {
	why := e.Reason.Text()
	switch e.Reason {
	case records.ReasonIdle:
		why += fmt.Sprintf(" (TABWIRE_SESSION_IDLE is %v)", m.Config.SessionIdle)
	case records.ReasonAge:
		why += fmt.Sprintf(" (TABWIRE_SESSION_MAX is %v)", m.Config.SessionMax)
	case records.ReasonDownloads:
		why += fmt.Sprintf(" (%d GB in all)", protocol.MaxSessionDownloadBytes>>30)
	default:
	}
	folder := m.Records.Dir(e.ID)
	kept := "its record is in " + folder
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		kept = "its record has been deleted"
	} else if e.Recorded {
		kept = "its recordings are in " + folder
	}
	return protocol.Errorf(protocol.KindSessionClosed, "session %s closed at %s because %s; %s; "+
		"start another with browser.open", e.ID, e.Closed.Format(time.RFC3339), why, kept)
}
