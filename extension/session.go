package extension

import (
	"encoding/json"
	"strings"

	"tabwire/protocol"
)

// sessionPermissions let a session's browser answer its gateway's challenge, and grant a page's permissions. The
// user's own browser goes without: merely holding webRequest sends all of a profile's requests the long way round.
var sessionPermissions = []any{"webRequest", "webRequestAuthProvider", "contentSettings"}

// gatewayOrigin is answered by the gateway itself. The worker asks for it to check that the gateway is in use.
const gatewayOrigin = "http://" + protocol.OwnTrafficHost

// WriteForSessions is Write with the manifest that headless sessions need.
// The code is the same, so Write takes the folder as current and leaves it alone.
func WriteForSessions(dir string) error { return write(dir, sessionFiles) }

func sessionFiles() (map[string][]byte, error) {
	files, err := Files()
	if err != nil {
		return nil, err
	}
	var manifest map[string]any
	if err := json.Unmarshal(files["manifest.json"], &manifest); err != nil {
		return nil, err
	}
	permissions, _ := manifest["permissions"].([]any)
	manifest["permissions"] = append(permissions, sessionPermissions...)
	// Every tab of a session is driven, so its pages need not wait for the worker to send the script.
	manifest["content_scripts"] = []map[string]any{
		{"matches": []string{"http://*/*", "https://*/*"}, "js": []string{"page.js"}, "run_at": "document_start"},
	}
	policies, _ := manifest["content_security_policy"].(map[string]any)
	if policy, ok := policies["extension_pages"].(string); ok {
		policies["extension_pages"] = strings.Replace(policy, "connect-src ", "connect-src "+gatewayOrigin+" ", 1)
	}
	files["manifest.json"], err = json.MarshalIndent(manifest, "", "  ")
	return files, err
}
