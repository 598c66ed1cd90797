// Package installer registers Tabwire with the user's browsers and service
// manager, removes it again, and finds the broken link when it does not work.
package installer

import (
	"fmt"
	"path/filepath"
	"slices"

	"tabwire/extension"
	"tabwire/protocol"
)

// hostManifest tells a browser which program is the native-messaging host, and who may start it.
// Chromium reads AllowedOrigins and Firefox AllowedExtensions, and Firefox refuses a manifest that has both.
type hostManifest struct {
	Name              string   `json:"name"`
	Description       string   `json:"description"`
	Path              string   `json:"path"`
	Type              string   `json:"type"`
	AllowedOrigins    []string `json:"allowed_origins,omitempty"`
	AllowedExtensions []string `json:"allowed_extensions,omitempty"`
}

const manifestName = protocol.HostName + ".json"

func chromiumManifest(binary string, extensionIDs ...string) hostManifest {
	manifest := hostManifest{
		Name: protocol.HostName, Description: "Connects the Tabwire extension to the Tabwire service", Path: binary, Type: "stdio",
	}
	for _, id := range extensionIDs {
		manifest.AllowedOrigins = append(manifest.AllowedOrigins, origin(id))
	}
	return manifest
}

func firefoxManifest(binary string) hostManifest {
	manifest := chromiumManifest(binary)
	manifest.AllowedExtensions = []string{extension.FirefoxID}
	return manifest
}

func (h hostManifest) write(path string) error {
	if !filepath.IsAbs(h.Path) {
		return fmt.Errorf("a browser needs the host's absolute path, not %q", h.Path)
	}
	return writeJSON(path, h)
}

// shutsOut names an extension that wanted admits and h does not, if there is one.
func (h hostManifest) shutsOut(wanted hostManifest) string {
	for _, caller := range slices.Concat(wanted.AllowedOrigins, wanted.AllowedExtensions) {
		if !slices.Contains(slices.Concat(h.AllowedOrigins, h.AllowedExtensions), caller) {
			return caller
		}
	}
	return ""
}

// HostManifestPath is where a browser on Linux or macOS looks for the host's manifest.
func HostManifestPath(userDataDir string) string {
	return filepath.Join(userDataDir, "NativeMessagingHosts", manifestName)
}

// WriteHostManifest lets the given extensions start binary from a browser that
// runs on userDataDir. It returns the path that it wrote.
func WriteHostManifest(userDataDir, binary string, extensionIDs ...string) (string, error) {
	path := HostManifestPath(userDataDir)
	return path, chromiumManifest(binary, extensionIDs...).write(path)
}

// RegisterHost lets an extension start binary from the browser in executable, which runs on userDataDir.
func RegisterHost(executable, userDataDir, binary, extensionID string) error {
	m, err := ThisMachine()
	if err != nil {
		return err
	}
	return m.registerHost(executable, userDataDir, binary, extensionID)
}

func (m *Machine) registerHost(executable, userDataDir, binary, extensionID string) error {
	if m.OS == windows {
		return m.registerEverywhere(binary, extensionID)
	}
	wanted := chromiumManifest(binary, extensionID)
	for _, b := range browsers {
		if !b.isProgram(m.OS, executable) {
			continue
		}
		for _, dir := range m.fixedManifestDirs(b) {
			if err := admit(HostManifestPath(dir), wanted, exists); err != nil {
				return err
			}
		}
	}
	// An install's manifest also admits its packed extension, which writing ours would shut out.
	return admit(HostManifestPath(userDataDir), wanted, func(host string) bool { return sameFile(host, binary) })
}

// admit writes a manifest, unless the one there lets the extension start a host that will do.
func admit(path string, wanted hostManifest, willDo func(host string) bool) error {
	if old, err := readHostManifest(path); err == nil && willDo(old.Path) && old.shutsOut(wanted) == "" {
		return nil
	}
	return wanted.write(path)
}

func readHostManifest(path string) (hostManifest, error) {
	var manifest hostManifest
	err := readJSON(path, &manifest)
	return manifest, err
}

func origin(extensionID string) string { return "chrome-extension://" + extensionID + "/" }
