package installer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/protocol/endpoint"
)

// Uninstall removes the host, the extension's files and the service, and with purge the user's
// data too. It goes on past a failure, and then keeps the receipt so that it can be run again.
func (m *Machine) Uninstall(ctx context.Context, purge bool) (*Report, error) {
	r, err := m.readReceipt()
	if err != nil {
		return nil, err
	}
	report := &Report{}
	// Browsers outside the receipt are swept too, in case it was lost.
	for _, t := range slices.Concat(r.Targets, m.knownTargets()) {
		err = errors.Join(err, m.unregister(t, report))
	}
	for _, made := range r.Clients {
		err = errors.Join(err, m.unregisterClient(made, report))
	}
	// The manifests go first, or a browser would start the service again.
	if err = errors.Join(err, m.removeUnit(report), m.shutDown(ctx)); err != nil {
		return report, err
	}
	for _, t := range r.Targets {
		report.Steps = append(report.Steps, m.family(t).removalStep(t))
	}
	err = report.remove(m.dir())
	removeIfEmpty(m.Data)
	if purge {
		for _, dir := range m.dataDirs() {
			err = errors.Join(err, report.remove(dir))
		}
	} else if kept := m.dataDirs(); len(kept) > 0 {
		report.Notes = append(report.Notes, "Kept your recordings, history, tokens, saved sign-ins and settings, "+
			"which `tabwire uninstall --purge` deletes:\n  "+strings.Join(kept, "\n  "))
	}
	return report, err
}

// RemoveClients takes Tabwire out of some clients, whoever put it there, and leaves the rest of the install.
func (m *Machine) RemoveClients(names []string) (*Report, error) {
	r, unlock, err := m.lockReceipt()
	if err != nil {
		return nil, err
	}
	defer unlock()
	report := &Report{}
	for _, name := range names {
		c, err := clientNamed(name)
		if err != nil {
			return report, OptionError{err}
		}
		made, had := r.takeClient(c)
		if err = m.unregisterClient(made, report); err == nil && had {
			err = m.writeReceipt(r)
		}
		if err != nil {
			return report, err
		}
	}
	return report, nil
}

func (m *Machine) unregister(t target, report *Report) error {
	var failures []error
	for _, file := range slices.Concat(m.family(t).offers(t), m.family(t).manifestPaths(t)) {
		if exists(file) {
			failures = append(failures, report.remove(file))
			m.removeEmptyFolders(filepath.Dir(file))
		}
	}
	for _, key := range m.registryKeys(t) {
		if err := m.Registry.Delete(key); err == nil {
			report.Removed = append(report.Removed, keyLabel(key))
		} else if !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("delete %s: %w", keyLabel(key), err))
		}
	}
	return errors.Join(failures...)
}

// removeEmptyFolders takes back the folders made for a browser that was never run.
func (m *Machine) removeEmptyFolders(dir string) {
	for removeIfEmpty(dir) {
		dir = filepath.Dir(dir)
		if !strings.HasPrefix(dir, m.BrowsersDir+string(filepath.Separator)) && dir != m.mozillaHome() {
			return
		}
	}
}

// dataDirs hold the user's recordings, history, tokens, saved sign-ins and settings.
func (m *Machine) dataDirs() []string {
	usual := endpoint.For(m.OS, m.Home)
	dirs := []string{usual.Data, usual.State, filepath.Dir(usual.EnvFile), filepath.Dir(m.EnvFile)}
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return !exists(dir) })
}
