package installer

import (
	"os"
	"path/filepath"
	"slices"

	"tabwire/protocol"
)

// blockingPolicy finds an administrator's rule against the host. Only Linux keeps those in plain files.
func (m *Machine) blockingPolicy(b browser) (file, policy string) {
	if m.OS != linux || b.policies == "" {
		return "", ""
	}
	dir := filepath.Join(m.Root, b.policies)
	entries, _ := os.ReadDir(dir)
	allowed := false
	for _, entry := range entries {
		var rules struct {
			NativeMessagingUserLevelHosts                      *bool
			NativeMessagingBlocklist, NativeMessagingAllowlist []string
		}
		path := filepath.Join(dir, entry.Name())
		if readJSON(path, &rules) != nil {
			continue
		}
		if rules.NativeMessagingUserLevelHosts != nil && !*rules.NativeMessagingUserLevelHosts {
			return path, "NativeMessagingUserLevelHosts"
		}
		if slices.Contains(rules.NativeMessagingBlocklist, "*") || slices.Contains(rules.NativeMessagingBlocklist, protocol.HostName) {
			file, policy = path, "NativeMessagingBlocklist"
		}
		allowed = allowed || slices.Contains(rules.NativeMessagingAllowlist, protocol.HostName)
	}
	if allowed {
		return "", ""
	}
	return file, policy
}
