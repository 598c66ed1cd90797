// Package tokens keeps the bearer tokens of MCP over HTTP. Only their hashes are stored.
package tokens

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"tabwire/host/internal/disk"
	"tabwire/protocol/endpoint"
)

const formatVersion = 1

// ErrUnknown is the answer to a token that was never made, or was revoked.
var ErrUnknown = errors.New("unknown or revoked token")

// The length is checked apart, since a counted class of all letters compiles to megabytes at every start.
var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._@+-]*$`)

// Token is what is known of a token once its secret has been shown.
type Token struct {
	// ID differs between two tokens made under one name, so the later inherits nothing.
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
}

type entry struct {
	Token
	SHA256 string `json:"sha256"`
}

type file struct {
	Version int     `json:"version"`
	Tokens  []entry `json:"tokens"`
}

// Store is the tokens' file. It is read for every question, so a revocation holds at once.
type Store struct{ path string }

// NewStore uses the file at path, which need not exist.
func NewStore(path string) *Store { return &Store{path: path} }

// For returns the user's tokens.
func For(paths endpoint.Paths) *Store { return NewStore(filepath.Join(paths.Data, "tokens.json")) }

// Create makes a token for the person named, and returns its secret.
func (s *Store) Create(name string) (string, error) {
	name = strings.TrimSpace(name)
	if !namePattern.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return "", fmt.Errorf("%q cannot name a token; use up to 64 letters, digits, spaces and . _ @ + -", name)
	}
	secret := "tw_" + rand.Text() + rand.Text()
	err := s.change(func(f *file) error {
		if f.index(name) >= 0 {
			return fmt.Errorf("a token named %q exists; revoke it first, or pick another name", name)
		}
		token := Token{ID: rand.Text()[:12], Name: name, Created: time.Now().Truncate(time.Second)}
		f.Tokens = append(f.Tokens, entry{Token: token, SHA256: hash(secret)})
		return nil
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Revoke removes the token of that name, and returns it.
func (s *Store) Revoke(name string) (Token, error) {
	var revoked Token
	err := s.change(func(f *file) error {
		i := f.index(strings.TrimSpace(name))
		if i < 0 {
			return notNamed(name)
		}
		revoked = f.Tokens[i].Token
		f.Tokens = slices.Delete(f.Tokens, i, i+1)
		return nil
	})
	return revoked, err
}

// Named finds a token by its name.
func (s *Store) Named(name string) (Token, error) {
	f, err := s.read()
	if err != nil {
		return Token{}, err
	}
	i := f.index(strings.TrimSpace(name))
	if i < 0 {
		return Token{}, notNamed(name)
	}
	return f.Tokens[i].Token, nil
}

func notNamed(name string) error {
	return fmt.Errorf("no token is named %q; `tabwire token list` shows the names", name)
}

// List returns the tokens, oldest first.
func (s *Store) List() ([]Token, error) {
	f, err := s.read()
	list := make([]Token, len(f.Tokens))
	for i, e := range f.Tokens {
		list[i] = e.Token
	}
	return list, err
}

// Verify finds the token that a secret belongs to.
func (s *Store) Verify(secret string) (Token, error) {
	f, err := s.read()
	if err != nil {
		return Token{}, err
	}
	sum := []byte(hash(secret))
	for _, e := range f.Tokens {
		if subtle.ConstantTimeCompare(sum, []byte(e.SHA256)) == 1 {
			return e.Token, nil
		}
	}
	return Token{}, ErrUnknown
}

// hash needs neither salt nor stretching: a secret holds 260 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (f *file) index(name string) int {
	return slices.IndexFunc(f.Tokens, func(e entry) bool { return strings.EqualFold(e.Name, name) })
}

func (s *Store) read() (file, error) {
	f := file{Version: formatVersion}
	switch err := disk.ReadJSON(s.path, formatVersion, &f); {
	case errors.Is(err, disk.ErrDamaged):
		return file{}, fmt.Errorf("%w; remove it and create the tokens again", err)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return file{}, err
	}
	return f, nil
}

func (s *Store) change(edit func(*file) error) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	f, err := s.read()
	if err != nil {
		return err
	}
	if err := edit(&f); err != nil {
		return err
	}
	return disk.WriteJSON(s.path, f)
}
