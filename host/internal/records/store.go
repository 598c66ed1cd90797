package records

import (
	"crypto/rand"
	"errors"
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
	recordFile  = "record.json"
	actionsFile = "actions.jsonl"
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

	mu sync.Mutex
	// passwords are those typed in each open record, so that later actions can be cleared of them.
	passwords map[string]mask.Masker
}

// NewStore uses dir, which it makes when the first record needs it.
func NewStore(dir string) *Store {
	return &Store{dir: dir, passwords: map[string]mask.Masker{}}
}

// For returns the store of the service at paths. Services on other sockets share its folder.
func For(paths endpoint.Paths) *Store {
	s := NewStore(filepath.Join(paths.Data, "records"))
	s.service = paths.Socket
	return s
}

// Dir is the folder of a record. The id must come from a Record, not from a caller.
func (s *Store) Dir(id string) string { return filepath.Join(s.dir, id) }

// Create opens a record, giving it a version, an id and an opening time.
func (s *Store) Create(r Record) (Record, error) {
	r.Version, r.Service, r.Opened, r.URL = Version, s.service, time.Now(), new(mask.Masker).URL(r.URL)
	r.ID = "s-" + strings.ToLower(rand.Text()[:10])
	if r.Kind == KindRun {
		r.ID = "r" + r.ID[1:]
	}
	if err := os.MkdirAll(s.Dir(r.ID), 0o700); err != nil {
		return Record{}, err
	}
	if err := s.write(r); err != nil {
		return Record{}, errors.Join(err, os.RemoveAll(s.Dir(r.ID)))
	}
	return r, nil
}

// Get reads a record. Any text is safe as id.
func (s *Store) Get(id string) (Record, error) {
	r, err := s.read(id)
	if err == nil && r.IsOpen() {
		r.Actions = s.countActions(id)
	}
	return r, err
}

// List reads every record that this version can, newest first.
func (s *Store) List() ([]Record, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	list := make([]Record, 0, len(entries))
	for _, entry := range entries {
		if r, err := s.Get(entry.Name()); err == nil {
			list = append(list, r)
		} else if !errors.Is(err, ErrNotFound) {
			slog.Warn("skipping a record", "id", entry.Name(), "error", err)
		}
	}
	slices.SortFunc(list, func(a, b Record) int { return b.Opened.Compare(a.Opened) })
	return list, nil
}

// Update changes a record, open or closed, and returns it as stored.
func (s *Store) Update(id string, change func(*Record)) (Record, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.read(id)
	if err != nil {
		return Record{}, err
	}
	change(&r)
	return r, s.write(r)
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

// Close ends a record. The first reason given stands.
func (s *Store) Close(id string, reason Reason) (Record, error) {
	return s.closeAt(id, reason, time.Now())
}

func (s *Store) closeAt(id string, reason Reason, when time.Time) (Record, error) {
	return s.Update(id, func(r *Record) {
		delete(s.passwords, id)
		if r.IsOpen() {
			r.Closed, r.Reason, r.Actions = when, reason, s.countActions(id)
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
		closed, closeErr := s.closeAt(r.ID, ReasonServiceKilled, s.lastWritten(r))
		if closeErr != nil {
			err = errors.Join(err, closeErr)
			continue
		}
		recovered = append(recovered, closed)
	}
	return recovered, err
}

func (s *Store) lastWritten(r Record) time.Time {
	last := r.Opened
	for _, name := range []string{recordFile, actionsFile} {
		if info, err := os.Stat(filepath.Join(s.Dir(r.ID), name)); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// Delete removes a closed record with everything in its folder.
func (s *Store) Delete(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.read(id)
	if err != nil {
		return err
	}
	if r.IsOpen() {
		return ErrOpen
	}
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

func (s *Store) read(id string) (Record, error) {
	if !idPattern.MatchString(id) {
		return Record{}, ErrNotFound
	}
	var r Record
	if err := disk.ReadJSON(filepath.Join(s.Dir(id), recordFile), Version, &r); errors.Is(err, fs.ErrNotExist) {
		return Record{}, ErrNotFound
	} else if err != nil {
		return Record{}, err
	}
	r.ID = id
	return r, nil
}

func (s *Store) write(r Record) error {
	return disk.WriteJSON(filepath.Join(s.Dir(r.ID), recordFile), r)
}
