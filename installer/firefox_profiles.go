package installer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tabwire/extension"
	"tabwire/protocol/endpoint"
)

// firefoxProfile is a profile's folder. Only its add-on is ever written.
type firefoxProfile string

func (p firefoxProfile) file(name string) string { return filepath.Join(string(p), name) }

func (p firefoxProfile) xpiPath() string { return p.file("extensions/" + extension.FirefoxID + ".xpi") }

// profiles are those of the target that Firefox has run on, or the one that the user named.
func (m firefoxFamily) profiles(t target) []firefoxProfile {
	if t.Custom {
		return []firefoxProfile{firefoxProfile(t.DataDir)}
	}
	if legacy := filepath.Join(m.mozillaHome(), "firefox"); m.OS == linux && exists(legacy) {
		return profilesIn(legacy)
	}
	return profilesIn(t.DataDir)
}

func profilesIn(root string) []firefoxProfile {
	var dirs []string
	for _, section := range readINI(filepath.Join(root, "profiles.ini")) {
		if path := filepath.FromSlash(section["Path"]); section["IsRelative"] == "1" {
			dirs = append(dirs, filepath.Join(root, path))
		} else if filepath.IsAbs(path) {
			dirs = append(dirs, filepath.Clean(path))
		}
	}
	// Of the profiles that Firefox's own menu makes, the list has only one.
	for _, pattern := range []string{"*/compatibility.ini", "Profiles/*/compatibility.ini"} {
		files, _ := fs.Glob(os.DirFS(root), pattern)
		for _, file := range files {
			dirs = append(dirs, filepath.Join(root, filepath.Dir(file)))
		}
	}
	var profiles []firefoxProfile
	for _, dir := range dirs {
		if p := firefoxProfile(dir); exists(p.file("compatibility.ini")) && !slices.Contains(profiles, p) {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

func readINI(path string) []map[string]string {
	data, _ := os.ReadFile(path)
	return parseINI(string(data))
}

// parseINI gives each section's values.
func parseINI(text string) []map[string]string {
	var sections []map[string]string
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			sections = append(sections, map[string]string{})
		} else if name, value, found := strings.Cut(line, "="); found && len(sections) > 0 {
			sections[len(sections)-1][strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return sections
}

func isFirefoxFolder(dir string) bool {
	return slices.ContainsFunc([]string{"profiles.ini", "compatibility.ini", "prefs.js"}, func(name string) bool {
		return exists(filepath.Join(dir, name))
	})
}

// firefoxProfileTarget checks a folder that was given for Firefox, or that is Firefox's.
func firefoxProfileTarget(dir string, named []string, chosen []target) ([]target, error) {
	switch {
	case len(named) > 0 && !chosen[0].isFirefox():
		return nil, OptionError{fmt.Errorf("%s belongs to Firefox; give --browser firefox", dir)}
	case exists(filepath.Join(dir, "Local State")):
		return nil, OptionError{fmt.Errorf("%s belongs to another browser; Firefox lists its profiles on about:profiles", dir)}
	case exists(filepath.Join(dir, "profiles.ini")):
		list := ""
		for _, p := range profilesIn(dir) {
			list += "\n  " + string(p)
		}
		return nil, OptionError{fmt.Errorf("%s holds all of Firefox's profiles; give one of them%s", dir, list)}
	}
	return []target{{Browser: firefoxID, DataDir: dir, Custom: true}}, nil
}

func (m firefoxFamily) hasRun(t target) bool { return len(m.profiles(t)) > 0 }

func (m firefoxFamily) isRunning(t target) bool {
	return slices.ContainsFunc(m.profiles(t), firefoxProfile.isRunning)
}

// isRunning asks the lock, which names a process only on Linux. Elsewhere a profile that crashed counts as running.
func (p firefoxProfile) isRunning() bool {
	if owner, err := os.Readlink(p.file("lock")); err == nil {
		pid, err := strconv.Atoi(owner[strings.LastIndexAny(owner, ":+")+1:])
		return err == nil && endpoint.ProcessAlive(pid)
	}
	var passed map[string]bool
	return readJSON(p.file("sessionCheckpoints.json"), &passed) == nil && !passed["profile-before-change"]
}

// edition is that of the Firefox that last ran on the profile.
func (p firefoxProfile) edition() (FirefoxEdition, bool) {
	for _, section := range readINI(p.file("compatibility.ini")) {
		if dir := section["LastPlatformDir"]; dir != "" {
			return editionIn(dir)
		}
	}
	return FirefoxEdition{}, false
}

// preferenceSyntax also matches comments and other strings, so that nothing within them is taken for a preference.
var preferenceSyntax = regexp.MustCompile(
	`user_pref\s*\(\s*["']([\w.]+)["']\s*,\s*(\w+)\s*\)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?://|#).*|(?s:/\*.*?\*/)`)

// preference gives a boolean or number as the user has set it, or nothing. user.js wins, as it does in Firefox.
func (p firefoxProfile) preference(name string) (value string) {
	for _, file := range []string{"prefs.js", "user.js"} {
		text, _ := os.ReadFile(p.file(file))
		for _, match := range preferenceSyntax.FindAllSubmatch(text, -1) {
			if string(match[1]) == name {
				value = string(match[2])
			}
		}
	}
	return value
}

// addOnState is Firefox's own record of an add-on.
type addOnState struct {
	ID                        string
	UserDisabled, AppDisabled bool
}

// addOn gives the state of ours, if Firefox has taken it in.
func (p firefoxProfile) addOn() (addOnState, bool) {
	var database struct{ Addons []addOnState }
	_ = readJSON(p.file("extensions.json"), &database)
	for _, state := range database.Addons {
		if state.ID == extension.FirefoxID {
			return state, exists(p.xpiPath())
		}
	}
	return addOnState{}, false
}
