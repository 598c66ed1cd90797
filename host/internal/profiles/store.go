package profiles

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"tabwire/host/internal/disk"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
	"tabwire/protocol/wire"
)

const (
	formatVersion = 1
	maxNameBytes  = 100
	maxOfToken    = 100
	// lockPatience covers a holder that is just letting go.
	lockPatience = time.Second
	// The prefix keeps a name such as "con" from being a device on Windows.
	filePrefix, fileSuffix = "profile-", ".json"
)

// Why a profile cannot be had.
var (
	ErrNotFound = errors.New("there is no such profile; `tabwire profile list` shows the names")
	ErrInUse    = errors.New("a session or a `tabwire profile` command is using it; close that first")
)

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._@+-]*$`)

// Name is a profile's name, in its one spelling.
type Name string

// ParseName ignores letter case and outer spaces.
func ParseName(text string) (Name, error) {
	name := norm.NFC.String(strings.ToLower(strings.TrimSpace(text)))
	if !namePattern.MatchString(name) || len(name) > maxNameBytes {
		return "", protocol.Errorf(protocol.KindInvalidParams, "%.60q cannot name a profile; begin with a letter or digit, "+
			"and use up to %d bytes of those, spaces and . _ @ + -", text, maxNameBytes)
	}
	return Name(name), nil
}

// Store holds the profiles of the account, or of one token.
type Store struct {
	dir     string
	ofToken bool
}

// For gives the profiles of the token with this id, or with none the account's.
func For(paths endpoint.Paths, tokenID string) Store {
	dir := filepath.Join(paths.Data, "sign-ins")
	if tokenID != "" {
		dir = filepath.Join(dir, "token-"+tokenID)
	}
	return Store{dir, tokenID != ""}
}

func (s Store) path(name Name, suffix string) string {
	return filepath.Join(s.dir, filePrefix+string(name)+suffix)
}

// Saved is a profile's file.
type Saved struct {
	Version int       `json:"version"`
	Saved   time.Time `json:"saved"`
	State
}

// Names lists the profiles in order.
func (s Store) Names() ([]Name, error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []Name
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), fileSuffix); ok && strings.HasPrefix(stem, filePrefix) {
			names = append(names, Name(stem[len(filePrefix):]))
		}
	}
	return names, err
}

// Read gives a profile as it was last saved, even while it is in use.
func (s Store) Read(name Name) (Saved, error) {
	var saved Saved
	switch err := disk.ReadJSON(s.path(name, fileSuffix), formatVersion, &saved); {
	case errors.Is(err, fs.ErrNotExist):
		return Saved{}, ErrNotFound
	case errors.Is(err, disk.ErrDamaged), err == nil && saved.Version < 1:
		return Saved{}, fmt.Errorf("its file %w; `tabwire profile` can import it again, or delete it", disk.ErrDamaged)
	default:
		return saved, err
	}
}

// DeleteAll is for a token that has been revoked. It leaves the account's alone.
func (s Store) DeleteAll() error {
	if !s.ofToken {
		return nil
	}
	return os.RemoveAll(s.dir)
}

// Held is a profile that no one else can change until Release, or until this process dies.
type Held struct {
	Name  Name
	store Store
	lock  *flock.Flock
}

// Hold takes a profile, which need not exist yet.
func (s Store) Hold(ctx context.Context, name Name) (*Held, error) {
	if _, err := os.Stat(s.path(name, fileSuffix)); err != nil && s.ofToken {
		if names, _ := s.Names(); len(names) >= maxOfToken {
			return nil, protocol.Errorf(protocol.KindLimit, "a token has at most %d profiles; use one of yours again", maxOfToken)
		}
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	// The lock's file is never removed, or two could each lock a file of that name.
	lock := flock.New(s.path(name, ".lock"))
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockPatience/20); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrInUse
	} else if err != nil {
		return nil, err
	}
	s.dropDrafts(name)
	return &Held{name, s, lock}, nil
}

// dropDrafts removes what a holder was writing when it was killed, which would outlast the profile's deletion.
func (s Store) dropDrafts(name Name) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		path := filepath.Join(s.dir, entry.Name())
		if rest, ok := strings.CutPrefix(path, s.path(name, fileSuffix)); ok && rest != "" && strings.Trim(rest, "0123456789") == "" {
			_ = os.Remove(path)
		}
	}
}

// Release is repeatable.
func (h *Held) Release() { _ = h.lock.Unlock() }

// Read gives the profile as it was last saved.
func (h *Held) Read() (Saved, error) { return h.store.Read(h.Name) }

// Write replaces the profile in one step.
func (h *Held) Write(state State) error {
	data, err := wire.Marshal(Saved{formatVersion, time.Now().Truncate(time.Second), state})
	if err != nil {
		return err
	}
	return disk.Replace(h.store.path(h.Name, fileSuffix), data)
}

// WindowDir is where the browser of a person's sign-in keeps its own files meanwhile.
func (h *Held) WindowDir() string { return h.store.path(h.Name, ".window") }

// Delete removes the profile.
func (h *Held) Delete() error {
	err := os.Remove(h.store.path(h.Name, fileSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNotFound
	}
	return errors.Join(err, os.RemoveAll(h.WindowDir()))
}
