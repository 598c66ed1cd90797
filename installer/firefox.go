package installer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tabwire/extension"
)

const firefoxID = "firefox"

// firefoxFamily has one manifest for all profiles, and takes the add-on as an .xpi.
type firefoxFamily struct{ *Machine }

// mozillaHome is where Firefox on Linux looks for hosts, wherever its profiles are.
// Its folder "firefox" must never be made: Firefox would then forget the profiles that it keeps elsewhere.
func (m *Machine) mozillaHome() string { return filepath.Join(m.Home, ".mozilla") }

func (m firefoxFamily) manifestPaths(target) []string {
	dir := filepath.Join(m.mozillaHome(), "native-messaging-hosts")
	switch m.OS {
	case macOS:
		dir = filepath.Join(m.BrowsersDir, "Mozilla", "NativeMessagingHosts")
	case windows:
		dir = filepath.Join(m.dir(), firefoxID)
	}
	return []string{filepath.Join(dir, manifestName)}
}

func (firefoxFamily) manifest(r receipt) hostManifest { return firefoxManifest(r.Binary) }

// WriteFirefoxHostManifest lets the add-on start binary from a Firefox that reads manifests in dir. It returns the path that it wrote.
func WriteFirefoxHostManifest(dir, binary string) (string, error) {
	path := filepath.Join(dir, manifestName)
	return path, firefoxManifest(binary).write(path)
}

// RegisterFirefoxHost lets the add-on start binary from the user's Firefox. All profiles share the registration,
// so one that works is left as it is.
func (m *Machine) RegisterFirefoxHost(binary string) error {
	t := target{Browser: firefoxID}
	r, _ := m.readReceipt()
	willDo := func(host string) bool { return sameFile(host, binary) || sameFile(host, r.Binary) }
	if err := admit(m.family(t).manifestPaths(t)[0], firefoxManifest(binary), willDo); err != nil {
		return err
	}
	return m.setRegistryKeys(t, &Report{})
}

// offer brings the add-on's copies up to this build. It adds it to no profile, since one that lacks it may have had it removed.
func (m firefoxFamily) offer(r *receipt, report *Report) error {
	if !slices.ContainsFunc(r.Targets, target.isFirefox) {
		return nil
	}
	xpi, err := extension.XPI()
	if err != nil {
		return err
	}
	copies := []string{m.xpiPath()}
	for _, t := range r.Targets {
		if t.isFirefox() {
			copies = append(copies, m.offers(t)...)
		}
	}
	for _, path := range copies {
		if failure := writeXPI(path, xpi); failure != nil {
			err = errors.Join(err, failure)
		} else {
			report.wrote(path)
		}
	}
	return err
}

// offers leaves out signed copies, which an unsigned one could not replace.
func (m firefoxFamily) offers(t target) []string {
	var copies []string
	for _, p := range m.profiles(t) {
		if exists(p.xpiPath()) && !isSigned(p.xpiPath()) {
			copies = append(copies, p.xpiPath())
		}
	}
	return copies
}

func (firefoxFamily) putInProfile(dir string, report *Report) error {
	path, err := PutFirefoxAddOn(dir)
	if path != "" && err == nil {
		report.wrote(path)
	}
	return err
}

// PutFirefoxAddOn puts this build's add-on in a profile, and returns its path. A signed one is kept, and gives no path.
func PutFirefoxAddOn(profileDir string) (string, error) {
	path := firefoxProfile(profileDir).xpiPath()
	if isSigned(path) {
		return "", nil
	}
	xpi, err := extension.XPI()
	if err != nil {
		return "", err
	}
	return path, writeXPI(path, xpi)
}

// writeXPI spares a file that is current, since Firefox restarts an add-on whose file has a new date.
func writeXPI(path string, xpi []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, xpi) {
		return nil
	}
	if err := writeFile(path, xpi); err != nil {
		return fmt.Errorf("%w; if Firefox has it open, quit Firefox and try again", err)
	}
	return nil
}

func isSigned(xpi string) bool {
	archive, err := zip.OpenReader(xpi)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	_, err = fs.Stat(archive, "META-INF/mozilla.rsa")
	return err == nil
}
