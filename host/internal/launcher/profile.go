package launcher

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// seedPreferences writes the preferences of a new profile. An existing profile keeps its own.
func seedPreferences(o Options) error {
	file := filepath.Join(o.ProfileDir, "Default", "Preferences")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	preferences := map[string]any{}
	// Without developer mode an unpacked extension does not come back from a reload. Other systems sign
	// that preference, and reset one that the browser did not write.
	if runtime.GOOS == "linux" {
		preferences["extensions.ui.developer_mode"] = true
	}
	if o.Throwaway {
		preferences["credentials_enable_service"] = false
		preferences["profile.password_manager_leak_detection"] = false
		preferences["autofill.profile_enabled"] = false
		preferences["autofill.credit_card_enabled"] = false
	}
	maps.Copy(preferences, o.Preferences)
	data, err := json.Marshal(nest(preferences))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

// nest turns {"a.b": 1} into {"a": {"b": 1}}.
func nest(dotted map[string]any) map[string]any {
	root := map[string]any{}
	for name, value := range dotted {
		node, keys := root, strings.Split(name, ".")
		for _, key := range keys[:len(keys)-1] {
			child, ok := node[key].(map[string]any)
			if !ok {
				child = map[string]any{}
				node[key] = child
			}
			node = child
		}
		node[keys[len(keys)-1]] = value
	}
	return root
}

// RemoveProfile deletes the profile of a browser that has ended,
// and the socket that it left in the temp folder if it was killed.
func RemoveProfile(dir string) error {
	if socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket")); err == nil && filepath.IsAbs(socket) {
		folder := filepath.Dir(socket)
		for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
			_ = os.Remove(filepath.Join(folder, name))
		}
	}
	return os.RemoveAll(dir)
}
