package installer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tabwire/extension"
)

// chromiumFamily loads the unpacked folder, or on Linux may take a CRX.
type chromiumFamily struct{ *Machine }

func (chromiumFamily) hasRun(t target) bool { return exists(filepath.Join(t.DataDir, "Local State")) }

func (m chromiumFamily) manifestPaths(t target) []string {
	if m.OS == windows {
		return []string{HostManifestPath(m.dir())}
	}
	var paths []string
	for _, dir := range slices.Compact(append(m.fixedManifestDirs(t.row()), t.DataDir)) {
		paths = append(paths, HostManifestPath(dir))
	}
	return paths
}

func (chromiumFamily) manifest(r receipt) hostManifest {
	return chromiumManifest(r.Binary, r.extensionIDs()...)
}

// storeIDs are the ids that stores have given the extension, each its own. Edge can install from two.
var storeIDs []string

func (r receipt) extensionIDs() []string {
	ids := append([]string{extension.ID()}, storeIDs...)
	if r.CRX.ID == "" {
		return ids
	}
	return append(ids, r.CRX.ID)
}

func (m chromiumFamily) takesCRX(t target) bool { return m.OS == linux && t.row().takesCRX }

// offer brings the CRX up to this build, for the targets that take one.
func (m chromiumFamily) offer(r *receipt, report *Report) error {
	if slices.ContainsFunc(r.Targets, m.takesCRX) {
		var err error
		if r.CRX, err = PackCRX(os.DirFS(m.extensionDir()), m.dir()); err != nil {
			return err
		}
		report.wrote(r.CRX.Path)
		report.wrote(filepath.Join(m.dir(), keyName))
	}
	for _, t := range r.Targets {
		if !m.takesCRX(t) {
			continue
		}
		path, err := WriteExternalExtension(t.DataDir, r.CRX)
		if err != nil {
			return err
		}
		report.wrote(path)
		for _, entry := range m.offers(t) {
			if entry != path {
				err = errors.Join(err, report.remove(entry))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// offers are the target's entries that offer our CRX, whichever key signed it then.
func (m chromiumFamily) offers(t target) []string {
	dir := filepath.Dir(externalExtensionPath(t.DataDir, ""))
	files, _ := os.ReadDir(dir)
	var ours []string
	for _, file := range files {
		var entry externalExtension
		path := filepath.Join(dir, file.Name())
		if readJSON(path, &entry) == nil && entry.CRX == filepath.Join(m.dir(), crxName) {
			ours = append(ours, path)
		}
	}
	return ours
}

func (m chromiumFamily) addingSteps(t target) string {
	if m.takesCRX(t) {
		return fmt.Sprintf("%s: start it, or quit and start it again. It adds or updates the extension by itself.", t)
	}
	paste := map[string]string{macOS: "press Cmd+Shift+G and paste", windows: "paste into the Folder box"}[m.OS]
	if paste == "" {
		paste = "press Ctrl+L and paste"
	}
	return fmt.Sprintf(`%s: add the extension once.
  1. Open %s://extensions
  2. Turn on "Developer mode", and leave it on.
  3. Click "Load unpacked", %s:
     %s`, t, t.row().scheme, paste, m.extensionDir())
}

func (m chromiumFamily) removalStep(t target) string {
	if m.takesCRX(t) {
		return fmt.Sprintf("%s: it drops its copy of the extension the next time it starts.", t)
	}
	return fmt.Sprintf(`%s: open %s://extensions and click "Remove" under Tabwire.`, t, t.row().scheme)
}
