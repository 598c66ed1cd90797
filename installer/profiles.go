package installer

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tabwire/protocol/endpoint"
)

// presence is what a browser's own files say of the extension, from least to most hopeful.
type presence int

const (
	neverAdded presence = iota
	removedByUser
	turnedOff
	turnedOn
)

// presenceIn gives the most hopeful state among the target's profiles.
func presenceIn(t target, ids []string) presence {
	best := neverAdded
	// macOS and Windows keep extensions in "Secure Preferences", and Opera has its profile at the top.
	files, _ := fs.Glob(os.DirFS(t.DataDir), "*/*Preferences")
	for _, file := range append(files, "Preferences", "Secure Preferences") {
		var preferences struct {
			Extensions struct {
				Removed  []string `json:"external_uninstalls"`
				Settings map[string]struct {
					// DisableReasons is a list, or in older browsers a set of bits.
					DisableReasons any `json:"disable_reasons"`
					Path           string
				}
			}
		}
		if readJSON(filepath.Join(t.DataDir, file), &preferences) != nil {
			continue
		}
		for _, id := range ids {
			settings := preferences.Extensions.Settings[id]
			switch {
			case slices.Contains(preferences.Extensions.Removed, id):
				best = max(best, removedByUser)
			case settings.Path == "":
			case slices.Contains([]string{"<nil>", "0", "[]"}, fmt.Sprint(settings.DisableReasons)):
				best = turnedOn
			default:
				best = max(best, turnedOff)
			}
		}
	}
	return best
}

// isRunning reads the lock that a browser keeps in its data folder.
func (m *Machine) isRunning(t target) bool {
	if m.OS == windows {
		return exists(filepath.Join(t.DataDir, "lockfile"))
	}
	owner, _ := os.Readlink(filepath.Join(t.DataDir, "SingletonLock"))
	pid, err := strconv.Atoi(owner[strings.LastIndex(owner, "-")+1:])
	return err == nil && endpoint.ProcessAlive(pid)
}

// explainAbsence finds why no browser is connected. The running ones are what the user is looking at.
func (d *doctor) explainAbsence() Finding {
	for _, t := range d.receipt.Targets {
		if _, err := fs.ReadDir(d.Folder(t.DataDir), "."); d.withheld(err) {
			return broken(grantDiskAccess+" Or check by hand:\n"+d.extensionSteps(t),
				"no browser is connected, and macOS keeps this program from the folder of %s, which would say why", t)
		}
	}
	running := slices.DeleteFunc(slices.Clone(d.receipt.Targets), func(t target) bool { return !d.isRunning(t) })
	if len(running) == 0 {
		if others := slices.DeleteFunc(d.foundTargets(), func(t target) bool { return !d.isRunning(t) }); len(others) > 0 {
			return broken("Run `tabwire install --browser "+others[0].Browser+"`.", "%s is running, but is not set up", others[0])
		}
		if sandboxed := d.sandboxed(); len(sandboxed) > 0 {
			return broken(useOrdinaryPackage, "no browser is connected; %s", strings.Join(sandboxed, "; "))
		}
		return broken("Start the browser, then run `tabwire doctor` again.",
			"no browser is connected, and none of these is running: %s", names(d.receipt.Targets))
	}
	t := running[0]
	page := t.row().scheme + "://extensions"
	switch presenceIn(t, d.receipt.extensionIDs()) {
	case removedByUser:
		return broken("Run `tabwire uninstall`, then `tabwire install`, which gives it a new id, and restart the browser.",
			"it was removed from %s, which will not add it again", t)
	case turnedOff:
		return broken("Open "+page+" and turn Tabwire on. An unpacked extension also needs \"Developer mode\" on.",
			"it is turned off in %s", t)
	case turnedOn:
		return broken("Click Tabwire's toolbar button to see why, or reload it on "+page+".",
			"it is in %s, but has not connected", t)
	default:
		if d.takesCRX(t) && len(d.externalEntries(t)) == 0 {
			return broken(runInstall, "the entry that offers it to %s is gone", t)
		}
		return broken(d.extensionSteps(t), "it has not been added to %s", t)
	}
}
