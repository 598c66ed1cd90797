package extension

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
)

// FirefoxID is the add-on's id, which Firefox passes to the native host.
const FirefoxID = "tabwire@tabwire.invalid"

const (
	firefoxTwin     = ".firefox"
	firefoxManifest = "manifest" + firefoxTwin + ".json"
)

// FirefoxFiles is Files for Firefox, where NAME.firefox.ts takes the place of NAME.ts.
func FirefoxFiles() (map[string][]byte, error) {
	files, err := assemble(sources, Build(), firefoxTwin)
	if err != nil {
		return nil, err
	}
	// Firefox has no offscreen documents.
	delete(files, "offscreen.html")
	delete(files, "offscreen.js")
	changes, err := sources.ReadFile("static/" + firefoxManifest)
	if err != nil {
		return nil, err
	}
	files["manifest.json"], err = amend(manifestJSON, changes)
	return files, err
}

// amend replaces a manifest's members, and removes those that are changed to null.
func amend(manifest, changes []byte) ([]byte, error) {
	var members map[string]any
	if err := errors.Join(json.Unmarshal(manifest, &members), json.Unmarshal(changes, &members)); err != nil {
		return nil, err
	}
	maps.DeleteFunc(members, func(_ string, value any) bool { return value == nil })
	return json.MarshalIndent(members, "", "  ")
}

// XPI is the unsigned add-on. The same sources give the same bytes.
func XPI() ([]byte, error) { return xpi() }

var xpi = sync.OnceValues(packXPI)

func packXPI() ([]byte, error) {
	files, err := FirefoxFiles()
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}
