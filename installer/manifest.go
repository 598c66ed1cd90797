// Package installer registers Tabwire with the user's browsers and service
// manager, removes it again, and finds the broken link when it does not work.
package installer

import (
	"fmt"
	"path/filepath"
	"slices"

	"tabwire/protocol"
)

// hostManifest tells a browser which program is the native-messaging host, and who may start it.
type hostManifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// HostManifestPath is where a browser on Linux or macOS looks for the host's manifest.
func HostManifestPath(userDataDir string) string {
	return filepath.Join(userDataDir, "NativeMessagingHosts", protocol.HostName+".json")
}

// WriteHostManifest lets the given extensions start binary from a browser that
// runs on userDataDir. It returns the path that it wrote.
func WriteHostManifest(userDataDir, binary string, extensionIDs ...string) (string, error) {
	if !filepath.IsAbs(binary) {
		return "", fmt.Errorf("a browser needs the host's absolute path, not %q", binary)
	}
	manifest := hostManifest{
		Name:        protocol.HostName,
		Description: "Connects the Tabwire extension to the Tabwire service",
		Path:        binary,
		Type:        "stdio",
	}
	for _, id := range extensionIDs {
		manifest.AllowedOrigins = append(manifest.AllowedOrigins, origin(id))
	}
	path := HostManifestPath(userDataDir)
	return path, writeJSON(path, manifest)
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
	for _, b := range browsers {
		if !b.isProgram(m.OS, executable) {
			continue
		}
		for _, dir := range m.fixedManifestDirs(b) {
			if err := admit(dir, binary, extensionID, exists); err != nil {
				return err
			}
		}
	}
	// An install's manifest also admits its packed extension, which writing ours would shut out.
	return admit(userDataDir, binary, extensionID, func(host string) bool { return sameFile(host, binary) })
}

// admit writes a manifest, unless the one there lets the extension start a host that will do.
func admit(dir, binary, extensionID string, willDo func(host string) bool) error {
	old, err := readHostManifest(HostManifestPath(dir))
	if err == nil && willDo(old.Path) && slices.Contains(old.AllowedOrigins, origin(extensionID)) {
		return nil
	}
	_, err = WriteHostManifest(dir, binary, extensionID)
	return err
}

func readHostManifest(path string) (hostManifest, error) {
	var manifest hostManifest
	err := readJSON(path, &manifest)
	return manifest, err
}

func origin(extensionID string) string { return "chrome-extension://" + extensionID + "/" }
