package installer

import (
	"fmt"
	"slices"

	"tabwire/protocol"
)

// registryKeys are where the target's browser looks for the manifest's path on Windows.
func (m *Machine) registryKeys(t target) []string {
	if m.OS != windows {
		return nil
	}
	var keys []string
	for _, vendor := range t.row().windows.hosts {
		keys = append(keys, `Software\`+vendor+`\NativeMessagingHosts\`+protocol.HostName)
	}
	return keys
}

func keyLabel(key string) string { return `HKEY_CURRENT_USER\` + key }

func (m *Machine) setRegistryKeys(t target, report *Report) error {
	for _, key := range m.registryKeys(t) {
		if err := m.Registry.Set(key, m.family(t).manifestPaths(t)[0]); err != nil {
			return fmt.Errorf("set %s: %w", keyLabel(key), err)
		}
		report.wrote(keyLabel(key))
	}
	return nil
}

// registerEverywhere leaves a working registration as it is, since Windows has one for all profiles.
func (m *Machine) registerEverywhere(binary, extensionID string) error {
	if err := admit(HostManifestPath(m.dir()), chromiumManifest(binary, extensionID), exists); err != nil {
		return err
	}
	for _, t := range slices.DeleteFunc(m.knownTargets(), target.isFirefox) {
		if err := m.setRegistryKeys(t, &Report{}); err != nil {
			return err
		}
	}
	return nil
}
