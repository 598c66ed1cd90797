package ui

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync"

	"tabwire/host/internal/disk"
)

const (
	keyFileVersion = 1
	maxLaterPorts  = 3
)

type keyFile struct {
	Version int    `json:"version"`
	Secret  string `json:"secret"`
	// Port is the one in the first links. Later are those of links given out while it could not be had.
	Port  uint16   `json:"port"`
	Later []uint16 `json:"later_ports,omitempty"`
}

func (f keyFile) ports() []uint16 {
	if f.Port == 0 {
		return nil
	}
	return append([]uint16{f.Port}, f.Later...)
}

// keyring derives the key of each link from one stored secret, which it makes when the first link needs it.
type keyring struct {
	path string

	mu   sync.Mutex
	file keyFile
}

// load reads the stored secret, and returns the ports of earlier links.
func (k *keyring) load() ([]uint16, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	err := k.read()
	return k.file.ports(), err
}

func (k *keyring) read() error {
	var file keyFile
	switch err := disk.ReadJSON(k.path, keyFileVersion, &file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, disk.ErrDamaged), err == nil && file.Secret == "":
		return fmt.Errorf("%s is damaged; delete it, and new links are made", k.path)
	case err != nil:
		return err
	}
	k.file = file
	return nil
}

// prepare makes sure of a secret, for links to the given port.
func (k *keyring) prepare(port uint16) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.file.Secret == "" {
		if err := k.read(); err != nil {
			return err
		}
	}
	if k.file.Secret == "" {
		k.file = keyFile{Version: keyFileVersion, Secret: rand.Text() + rand.Text()}
	}
	switch later := k.file.Later; {
	case slices.Contains(k.file.ports(), port):
		return nil
	case k.file.Port == 0:
		k.file.Port = port
	default:
		k.file.Later = slices.Concat(later[max(0, len(later)+1-maxLaterPorts):], []uint16{port})
	}
	if err := disk.WriteJSON(k.path, k.file); err != nil {
		// A full disk is just when someone needs the page, to delete recordings.
		slog.Warn("links to recordings will end with this service", "error", err)
	}
	return nil
}

// keyFor gives the key that opens one thing. It is empty while there is no secret.
func (k *keyring) keyFor(thing ...string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.file.Secret == "" {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(k.file.Secret))
	_, _ = fmt.Fprintf(mac, "%q", thing)
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (k *keyring) opens(key string, thing ...string) bool {
	return key != "" && hmac.Equal([]byte(key), []byte(k.keyFor(thing...)))
}
