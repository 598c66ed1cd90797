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
func (m chromiumFamily) isRunning(t target) bool {
	if m.OS == windows {
		return exists(filepath.Join(t.DataDir, "lockfile"))
	}
	owner, _ := os.Readlink(filepath.Join(t.DataDir, "SingletonLock"))
	pid, err := strconv.Atoi(owner[strings.LastIndex(owner, "-")+1:])
	return err == nil && endpoint.ProcessAlive(pid)
}

func (m chromiumFamily) explainAbsence(t target, r receipt) Finding {
	page := t.row().scheme + "://extensions"
	switch presenceIn(t, r.extensionIDs()) {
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
		if m.takesCRX(t) && len(m.offers(t)) == 0 {
			return broken(runInstall, "the entry that offers it to %s is gone", t)
		}
		return broken(m.addingSteps(t), "it has not been added to %s", t)
	}
}
