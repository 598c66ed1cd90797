package installer

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

// firefoxPrograms are as place.programs has them. The editions that can take an unsigned add-on come first.
var firefoxPrograms = map[string][]string{
	linux: {"firefox-esr", "firefox-devedition", "firefox-developer-edition", "firefox-nightly", "firefox"},
	macOS: {"Firefox Developer Edition.app", "Firefox Nightly.app", "Firefox.app"},
	windows: {
		"Firefox Developer Edition/firefox.exe", "Firefox Nightly/firefox.exe", "Mozilla Firefox/firefox.exe",
	},
}

// FirefoxEdition is one installed Firefox.
type FirefoxEdition struct {
	// Name is such as "Firefox 153.9.0esr".
	Name string
	// SignedOnly is set in release and beta builds, where no preference admits an unsigned add-on.
	SignedOnly bool
}

// FirefoxPrograms lists the copies of Firefox that can be started, without those that are Snaps.
func (m *Machine) FirefoxPrograms() []string {
	var programs []string
	for _, name := range firefoxPrograms[m.OS] {
		for _, dir := range m.ProgramDirs {
			path := filepath.Join(dir, name)
			if m.OS == macOS {
				path = filepath.Join(path, "Contents", "MacOS", "firefox")
			}
			if filepath.IsAbs(path) && exists(path) && !startsSnap(path) {
				programs = append(programs, path)
			}
		}
	}
	return programs
}

var firefoxPath = regexp.MustCompile(`/[^\s"']*/firefox[\w-]*`)

// FirefoxEditionOf finds the edition that a program starts, if its files are in one of the usual places.
func FirefoxEditionOf(program string) (FirefoxEdition, bool) {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	dir, name := filepath.Split(program)
	// A distribution's script keeps its files under its own name, or gives their path.
	places := []string{dir, filepath.Join(dir, "../Resources"), filepath.Join(dir, "../lib", name), filepath.Join(dir, "../lib64", name)}
	for _, started := range firefoxPath.FindAll(scriptIn(program), -1) {
		places = append(places, filepath.Dir(string(started)))
	}
	for _, place := range places {
		if edition, found := editionIn(place); found {
			return edition, true
		}
	}
	return FirefoxEdition{}, false
}

var buildConstant = regexp.MustCompile(`(\w+):\s*(?://.*\s*)*"?([\w.]+)"?,`)

// editionIn reads the constants that Firefox was built with. Its name would not do, as distributions choose for themselves.
func editionIn(installation string) (FirefoxEdition, bool) {
	archive, err := zip.OpenReader(filepath.Join(installation, "omni.ja"))
	if err != nil {
		return FirefoxEdition{}, false
	}
	defer func() { _ = archive.Close() }()
	source, _ := fs.ReadFile(archive, "modules/AppConstants.sys.mjs")
	constants := map[string]string{}
	for _, match := range buildConstant.FindAllStringSubmatch(string(source), -1) {
		constants[match[1]] = match[2]
	}
	signing, found := constants["MOZ_REQUIRE_SIGNING"]
	name := strings.TrimSpace("Firefox " + constants["MOZ_APP_VERSION_DISPLAY"])
	return FirefoxEdition{Name: name, SignedOnly: signing == "true"}, found
}
