package installer

import (
	"path/filepath"

	"tabwire/extension"
	"tabwire/protocol"
)

// WriteFirefoxHostManifest lets the add-on start binary from a Firefox that reads manifests in dir.
func WriteFirefoxHostManifest(dir, binary string) (string, error) {
	path := filepath.Join(dir, protocol.HostName+".json")
	return path, writeJSON(path, map[string]any{
		"name": protocol.HostName, "description": "Connects the Tabwire extension to the Tabwire service",
		"path": binary, "type": "stdio", "allowed_extensions": []string{extension.FirefoxID},
	})
}
