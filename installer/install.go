package installer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/extension"
	"tabwire/protocol/endpoint"
)

// Options choose what to install.
type Options struct {
	// Binary is the absolute path that browsers and the service manager will run.
	Binary string
	// Browsers are names from BrowserNames. With none, every browser found is set up.
	Browsers []string
	// UserDataDir replaces the usual folder of one browser. For Firefox it is a profile, which is given the add-on.
	UserDataDir string
	// Clients are names from ClientNames.
	Clients []string
	// NoService adds no unit, which leaves the service to start on demand.
	NoService bool
}

// OptionError is a mistake in the Options.
type OptionError struct{ error }

// Install registers the host and the extension with the chosen browsers, and the
// service with its manager. It also brings every earlier install up to date.
// It starts and stops nothing.
func (m *Machine) Install(options Options) (*Report, error) {
	chosen, err := m.choose(options)
	if err != nil {
		return nil, err
	}
	var clients []agentClient
	for _, name := range options.Clients {
		c, err := clientNamed(name)
		if err != nil {
			return nil, OptionError{err}
		}
		clients = append(clients, c)
	}
	r, unlock, err := m.lockReceipt()
	if err != nil {
		return nil, err
	}
	defer unlock()
	for _, t := range chosen {
		r.add(t)
	}
	r.Binary = options.Binary
	// The receipt comes first, so that uninstall can undo an install that failed halfway.
	if err := m.writeReceipt(r); err != nil {
		return nil, err
	}
	report := &Report{}
	if err := m.writeExtension(&r, report); err != nil {
		return report, err
	}
	if err := m.writeManifests(r, report); err != nil {
		return report, err
	}
	if options.UserDataDir != "" && chosen[0].isFirefox() {
		if err := (firefoxFamily{m}).putInProfile(chosen[0].DataDir, report); err != nil {
			return report, err
		}
	}
	report.wrote(m.receiptPath())
	for _, t := range chosen {
		report.Steps = append(report.Steps, m.family(t).addingSteps(t))
	}
	for _, note := range m.sandboxed() {
		report.Notes = append(report.Notes, note+", so that copy will not work.")
	}
	if len(chosen) == 0 {
		report.Notes = append(report.Notes,
			"No supported browser was found. Install one and run `tabwire install` again, or name yours with --browser.")
	}
	if !options.NoService || exists(m.unitPath()) {
		if err := m.installUnit(r.Binary, report); err != nil {
			return report, err
		}
	}
	if len(clients) == 0 {
		report.Clients = m.clientSetup(r.Binary)
	}
	return report, m.registerClients(&r, clients, report)
}

func (m *Machine) choose(options Options) ([]target, error) {
	var chosen []target
	for _, name := range options.Browsers {
		b, err := browserNamed(name)
		if err != nil {
			return nil, OptionError{err}
		}
		if b.on(m.OS).data == "" {
			return nil, OptionError{fmt.Errorf("%s has no build for this system", b.name)}
		}
		if t := m.usualTarget(b); !slices.Contains(chosen, t) {
			chosen = append(chosen, t)
		}
	}
	if len(chosen) == 0 {
		chosen = m.foundTargets()
	}
	if options.UserDataDir == "" {
		if sandboxed := m.sandboxed(); len(chosen) == 0 && len(sandboxed) > 0 {
			return nil, errors.New(strings.Join(sandboxed, ". ") + ". " + useOrdinaryPackage)
		}
		return chosen, nil
	}
	if len(options.Browsers) > 1 {
		return nil, OptionError{errors.New("a user data folder belongs to one browser; give --browser once")}
	}
	dir, err := filepath.Abs(endpoint.ExpandHome(options.UserDataDir, m.Home))
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(chosen, target.isFirefox) && len(options.Browsers) == 1 || isFirefoxFolder(dir) {
		return firefoxProfileTarget(dir, options.Browsers, chosen)
	}
	if exists(filepath.Join(dir, "Preferences")) && exists(filepath.Join(dir, "..", "Local State")) {
		return nil, OptionError{fmt.Errorf("%s is one profile; give the folder above it, %s", dir, filepath.Dir(dir))}
	}
	t := append(slices.DeleteFunc(chosen, target.isFirefox), m.usualTarget(browsers[0]))[0]
	if dir != t.DataDir {
		t.DataDir, t.Custom = dir, true
	}
	return []target{t}, nil
}

// InstalledAs is the path by which browsers start the running binary, or empty if they start another or none.
func (m *Machine) InstalledAs(running string) string {
	if r, err := m.readReceipt(); err == nil && sameFile(r.Binary, running) {
		return r.Binary
	}
	return ""
}

// Refresh brings an installed extension's files and skills up to this build, and does nothing
// if there is none. Browsers take them when they reload or restart.
func (m *Machine) Refresh(running string) error {
	// Another copy of Tabwire, such as a development build, must not take over the user's install.
	if r, err := m.readReceipt(); err != nil || !sameFile(r.Binary, running) || m.current(r) {
		return err
	}
	r, unlock, err := m.lockReceipt()
	if err != nil {
		return err
	}
	defer unlock()
	for i, made := range r.Clients {
		if c, _ := clientNamed(made.Client); c.skills != nil && exists(m.skillPath(c)) {
			err = errors.Join(err, m.writeSkill(c, &r.Clients[i], &Report{}))
		}
	}
	return errors.Join(err, m.writeExtension(&r, &Report{}))
}

func (m *Machine) current(r receipt) bool {
	hasXPI := !slices.ContainsFunc(r.Targets, target.isFirefox) || exists(m.xpiPath())
	return r.Build == extension.Build() && extension.Current(m.extensionDir()) && hasXPI
}

// writeExtension writes the unpacked folder, and the packed forms for the browsers that take one.
func (m *Machine) writeExtension(r *receipt, report *Report) error {
	if err := extension.Write(m.extensionDir()); err != nil {
		return err
	}
	report.wrote(m.extensionDir() + string(filepath.Separator))
	if err := errors.Join(chromiumFamily{m}.offer(r, report), firefoxFamily{m}.offer(r, report)); err != nil {
		return err
	}
	r.Build = extension.Build()
	return m.writeReceipt(*r)
}

func (m *Machine) writeManifests(r receipt, report *Report) error {
	for _, t := range r.Targets {
		for _, path := range m.family(t).manifestPaths(t) {
			err := m.family(t).manifest(r).write(path)
			if m.withheld(err) {
				return fmt.Errorf("%w. %s", err, grantDiskAccess)
			} else if err != nil {
				return err
			}
			report.wrote(path)
		}
		if err := m.setRegistryKeys(t, report); err != nil {
			return err
		}
	}
	return nil
}
