package records

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// unbornFor is how long a folder may lack record.json because its record is being created.
const unbornFor = time.Minute

// pieceTogether makes a closed record of what is in a folder whose record.json is unreadable or gone.
func (s *Store) pieceTogether(id string) (Record, error) {
	entries, err := os.ReadDir(s.Dir(id))
	if err != nil {
		return Record{}, ErrNotFound
	}
	r := Record{Version: Version, ID: id, Kind: KindSession, Damaged: true, Reason: ReasonDamaged, Closed: s.lastWritten(id)}
	stored := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == recordFile || e.Name() == actionsFile })
	if !stored && time.Since(r.Closed) < unbornFor {
		return Record{}, ErrNotFound
	}
	if id[0] == 'r' {
		r.Kind = KindRun
	}
	r.Opened = r.Closed
	r.Notices = []Notice{{Time: r.Closed, Text: recordFile + " is damaged, so who opened this and why it closed are unknown. " +
		"What is shown comes from the other files in its folder."}}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		switch file := (File{Name: entry.Name(), Size: info.Size()}); filepath.Ext(file.Name) {
		case ".webm":
			r.Video, r.Videos = true, append(r.Videos, file)
		case ".zip":
			r.Trace, r.Traces = true, append(r.Traces, file)
		}
	}
	actions, _ := s.readLog(&r) // Without its log it can still be listed and deleted.
	if len(actions) > 0 && !actions[0].Started.IsZero() && actions[0].Started.Before(r.Closed) {
		r.Opened = actions[0].Started
	}
	return r, nil
}

// lastWritten is the last sign of life in a record's folder.
func (s *Store) lastWritten(id string) (last time.Time) {
	entries, _ := os.ReadDir(s.Dir(id))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !entry.IsDir() && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	if info, err := os.Stat(s.Dir(id)); err == nil && last.IsZero() {
		return info.ModTime()
	}
	return last
}
