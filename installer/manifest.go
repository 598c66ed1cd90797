// Package installer registers Tabwire with the user's browsers and service
// manager, removes it again, and finds the broken link when it does not work.
package installer

import (
	"fmt"
	"path/filepath"
	"runtime"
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

// RegisterHost lets the given extensions start binary from a browser that runs on userDataDir.
// Windows has one registration for all profiles, so there a working one is left as it is.
func RegisterHost(userDataDir, binary string, extensionIDs ...string) error {
	if runtime.GOOS != windows {
		// An install's manifest also admits its packed extension, which writing ours would shut out.
		if old, err := readHostManifest(HostManifestPath(userDataDir)); err == nil && sameFile(old.Path, binary) &&
			!slices.ContainsFunc(extensionIDs, func(id string) bool { return !slices.Contains(old.AllowedOrigins, origin(id)) }) {
			return nil
		}
		_, err := WriteHostManifest(userDataDir, binary, extensionIDs...)
		return err
	}
	m, err := ThisMachine()
	if err != nil {
		return err
	}
	return m.registerEverywhere(binary, extensionIDs)
}

func readHostManifest(path string) (hostManifest, error) {
	var manifest hostManifest
	err := readJSON(path, &manifest)
	return manifest, err
}

func origin(extensionID string) string { return "chrome-extension://" + extensionID + "/" }
