package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// receiptVersion 2 may have Firefox among its targets. A receipt that has not is still written as version 1.
const receiptVersion = 2

// receipt remembers an install, so that upgrades and uninstall reach every folder it touched.
type receipt struct {
	Version int      `json:"version"`
	Binary  string   `json:"binary"`
	Targets []target `json:"targets"`
	// Build is that of the extension's files.
	Build string `json:"build"`
	// CRX is the packed extension, if any target takes one.
	CRX     CRX            `json:"crx,omitzero"`
	Clients []registration `json:"clients,omitempty"`
}

func (m *Machine) receiptPath() string { return filepath.Join(m.dir(), "receipt.json") }

// readReceipt gives an empty receipt if nothing is installed.
func (m *Machine) readReceipt() (receipt, error) {
	var r receipt
	err := readJSON(m.receiptPath(), &r)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return receipt{}, nil
	case r.Version > receiptVersion:
		return receipt{}, fmt.Errorf("%s was written by a newer Tabwire; use that one, or upgrade this one", m.receiptPath())
	}
	for _, t := range r.Targets {
		if _, unknown := browserNamed(t.Browser); unknown != nil {
			err = unknown
		}
	}
	for _, made := range r.Clients {
		if _, unknown := clientNamed(made.Client); unknown != nil {
			err = unknown
		}
	}
	if err != nil {
		return receipt{}, fmt.Errorf("cannot read %s: %w; delete it and run `tabwire install`", m.receiptPath(), err)
	}
	// A folder that the user named and has since deleted must not be made again.
	r.Targets = slices.DeleteFunc(r.Targets, func(t target) bool { return t.Custom && m.OS != windows && !exists(t.DataDir) })
	return r, nil
}

func (m *Machine) writeReceipt(r receipt) error {
	r.Version = 1
	if slices.ContainsFunc(r.Targets, target.isFirefox) {
		r.Version = receiptVersion
	}
	return writeJSON(m.receiptPath(), r)
}

// add keeps one target for each folder.
func (r *receipt) add(t target) {
	if i := slices.IndexFunc(r.Targets, func(old target) bool { return old.DataDir == t.DataDir }); i >= 0 {
		r.Targets[i] = t
	} else {
		r.Targets = append(r.Targets, t)
	}
}

// takeClient removes a client's registration and returns it, or a new one if it had none.
func (r *receipt) takeClient(c agentClient) (made registration, had bool) {
	i := slices.IndexFunc(r.Clients, func(old registration) bool { return old.Client == c.id })
	if i < 0 {
		return registration{Client: c.id}, false
	}
	made = r.Clients[i]
	r.Clients = slices.Delete(r.Clients, i, i+1)
	return made, true
}

// lockReceipt reads the receipt under a lock, which keeps an install and a starting service from making two keys or
// versions at once.
func (m *Machine) lockReceipt() (r receipt, unlock func(), err error) {
	if err := os.MkdirAll(m.dir(), 0o700); err != nil {
		return r, nil, err
	}
	lock := flock.New(filepath.Join(m.dir(), "lock"))
	if err := lock.Lock(); err != nil {
		return r, nil, err
	}
	unlock = func() { _ = lock.Unlock() }
	if r, err = m.readReceipt(); err != nil {
		unlock()
	}
	return r, unlock, err
}
