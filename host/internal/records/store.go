package records

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"tabwire/host/internal/disk"
	"tabwire/host/internal/mask"
	"tabwire/protocol/endpoint"
)

const (
	recordFile     = "record.json"
	actionsFile    = "actions.jsonl"
	incompleteFile = "incomplete"
)

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("no such record")
	ErrOpen     = errors.New("the record is still open; close it first")
)

var idPattern = regexp.MustCompile(`^[sr]-[a-z2-7]{10}$`)

// Store is the folder of all records. Each record is written by the service that created it.
type Store struct {
	dir     string
	service string

	index index

	mu   sync.Mutex
	live map[string]*live
	// changed are the records that the index must read again. It is nil until there is an index.
	changed map[string]bool
}

// NewStore uses dir, which it makes when the first record needs it.
func NewStore(dir string) *Store {
	return &Store{dir: dir, live: map[string]*live{}}
}

// For returns the store of the service at paths. Services on other sockets share its folder.
func For(paths endpoint.Paths) *Store {
	s := NewStore(filepath.Join(paths.Data, "records"))
	s.service = paths.Socket
	return s
}

// Dir is the folder of a record. The id must come from a Record, not from a caller.
func (s *Store) Dir(id string) string { return filepath.Join(s.dir, id) }

func (s *Store) path(id, name string) string { return filepath.Join(s.dir, id, name) }

// NewID names a record that may never be created.
func NewID(kind Kind) string {
	prefix := "s-"
	if kind == KindRun {
		prefix = "r-"
	}
	return prefix + strings.ToLower(rand.Text()[:10])
}

// Create opens a record, giving it a version, an opening time, and an id unless it has one from NewID.
func (s *Store) Create(r Record) (Record, error) {
	r.Version, r.Service, r.Opened, r.URL = Version, s.service, time.Now(), new(mask.Masker).URL(r.URL)
	r.ID = cmp.Or(r.ID, NewID(r.Kind))
	if err := os.MkdirAll(s.Dir(r.ID), 0o700); err != nil {
		return Record{}, err
	}
	if err := s.write(r); err != nil {
		return Record{}, errors.Join(err, os.RemoveAll(s.Dir(r.ID)))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.IsOpen() {
		s.live[r.ID] = &live{Record: r}
		s.beat(s.live[r.ID])
	}
	s.noteChange(r.ID)
	return r, nil
}

// Get reads a record. Any text is safe as id.
func (s *Store) Get(id string) (Record, error) {
	r, err := s.current(id)
	if err == nil && r.Version == 1 {
		_, err = s.readLog(&r) // For its pages.
	}
	return r, err
}

// current also reads the log of a record that another process has open, since its file lags behind that.
func (s *Store) current(id string) (Record, error) {
	r, err := s.load(id)
	if err == nil && r.IsOpen() && !s.isLive(id) {
		_, err = s.readLog(&r)
	}
	return r, err
}

// List reads every record that this version can, newest first. Those of version 1 come without their pages.
func (s *Store) List() ([]Record, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := make([]Record, 0, len(entries))
	for _, entry := range entries {
		if r, err := s.current(entry.Name()); err == nil {
			list = append(list, r)
		} else if !errors.Is(err, ErrNotFound) {
			slog.Warn("skipping a record", "id", entry.Name(), "error", err)
		}
	}
	slices.SortFunc(list, newestFirst)
	return list, nil
}

func newestFirst(a, b Record) int { return b.Opened.Compare(a.Opened) }

// Update changes a record, open or closed, and returns it as stored. The change to an open one
// holds even if the disk refuses it for now.
func (s *Store) Update(id string, change func(*Record)) (Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noteChange(id)
	if l := s.live[id]; l != nil {
		s.checkLog(l)
		change(&l.Record)
		s.save(l)
		return l.Record, nil
	}
	r, err := s.read(id)
	if err != nil {
		return Record{}, err
	}
	change(&r)
	return r, s.write(r)
}

// noteChange needs s.mu.
func (s *Store) noteChange(id string) {
	if s.changed != nil {
		s.changed[id] = true
	}
}

// Notice adds a line for people to a record.
func (s *Store) Notice(id, text string) error {
	_, err := s.Update(id, func(r *Record) {
		if len(r.Notices) < MaxNotices {
			r.Notices = append(r.Notices, Notice{Time: time.Now(), Text: text})
		}
	})
	return err
}

// Refuse adds a refused address to a record.
func (s *Store) Refuse(id string, refusal Refusal) error {
	_, err := s.Update(id, func(r *Record) {
		if len(r.Refused) < MaxRefusals {
			r.Refused = append(r.Refused, refusal)
		}
	})
	return err
}

// Close ends a record. By says who did it, if a person did. The first reason given stands.
func (s *Store) Close(id string, reason Reason, by string) (Record, error) {
	return s.Update(id, func(r *Record) {
		if r.IsOpen() {
			r.Closed, r.Reason, r.ClosedBy = time.Now(), reason, by
		}
	})
}

// Recover closes the records that a killed service left open, dated by their last
// sign of life, and returns them. Call it at start, before any record is created.
func (s *Store) Recover() ([]Record, error) {
	list, err := s.List()
	var recovered []Record
	for _, r := range list {
		if !r.IsOpen() || r.Service != s.service {
			continue
		}
		r.Closed, r.Reason = slices.MaxFunc([]time.Time{r.Opened, s.lastWritten(r.ID)}, time.Time.Compare), ReasonServiceKilled
		closed, closeErr := s.Update(r.ID, func(stored *Record) { *stored = r })
		if closeErr != nil {
			err = errors.Join(err, closeErr)
			continue
		}
		recovered = append(recovered, closed)
	}
	return recovered, err
}

// Delete removes a closed record with everything in its folder.
func (s *Store) Delete(id string) error {
	r, err := s.load(id)
	if err != nil {
		return err
	}
	if r.IsOpen() {
		return ErrOpen
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.live, id)
	s.noteChange(id)
	return os.RemoveAll(s.Dir(id))
}

// Expire deletes the records that closed before the given time.
func (s *Store) Expire(before time.Time) error {
	list, err := s.List()
	for _, r := range list {
		if !r.IsOpen() && r.Closed.Before(before) {
			err = errors.Join(err, s.Delete(r.ID))
		}
	}
	return err
}

// load gives a record from memory, from its file, or failing that from the rest of its folder.
func (s *Store) load(id string) (Record, error) {
	s.mu.Lock()
	if l := s.live[id]; l != nil {
		defer s.mu.Unlock()
		return l.Record, nil
	}
	s.mu.Unlock()
	r, err := s.read(id)
	if errors.Is(err, disk.ErrDamaged) || errors.Is(err, ErrNotFound) && idPattern.MatchString(id) {
		return s.pieceTogether(id)
	}
	return r, err
}

func (s *Store) read(id string) (Record, error) {
	if !idPattern.MatchString(id) {
		return Record{}, ErrNotFound
	}
	var r Record
	switch err := disk.ReadJSON(s.path(id, recordFile), Version, &r); {
	case errors.Is(err, fs.ErrNotExist):
		return Record{}, ErrNotFound
	case err != nil:
		return Record{}, err
	case r.Version < 1 || r.Opened.IsZero():
		return Record{}, fmt.Errorf("%s %w", s.path(id, recordFile), disk.ErrDamaged)
	}
	r.ID = id
	return r, nil
}

func (s *Store) write(r Record) error { return disk.WriteJSON(s.path(r.ID, recordFile), r) }
