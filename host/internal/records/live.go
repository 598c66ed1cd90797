package records

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"tabwire/host/internal/mask"
)

const beatEvery = time.Second

// live is a record that its service holds in memory: while it is open, and until the disk has taken its last change.
type live struct {
	Record
	// masker knows the passwords typed so far, so that later actions can be cleared of them.
	masker  mask.Masker
	unsaved bool
}

func (s *Store) isLive(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live[id] != nil
}

// save needs s.mu. What the disk refuses is tried again at each beat.
func (s *Store) save(l *live) {
	err := s.write(l.Record)
	if err != nil && !l.unsaved {
		slog.Warn("cannot save a record yet", "record", l.ID, "error", err)
	}
	l.unsaved = err != nil
	if _, err := os.Stat(s.Dir(l.ID)); !l.IsOpen() && (!l.unsaved || errors.Is(err, fs.ErrNotExist)) {
		delete(s.live, l.ID)
	}
}

// beat touches record.json, which dates the record's end if the service is killed.
func (s *Store) beat(l *live) {
	time.AfterFunc(beatEvery, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.live[l.ID] != l {
			return
		}
		if s.checkLog(l); l.unsaved {
			s.save(l)
		}
		_ = os.Chtimes(s.path(l.ID, recordFile), time.Time{}, time.Now())
		s.beat(l)
	})
}

// checkLog notices a log that has lost what was written to it.
func (s *Store) checkLog(l *live) {
	var size int64
	if info, err := os.Stat(s.path(l.ID, actionsFile)); err == nil {
		size = info.Size()
	}
	if size < l.LogBytes && !l.Incomplete {
		l.markIncomplete(causeCut, time.Now())
		l.unsaved = true
	}
}
