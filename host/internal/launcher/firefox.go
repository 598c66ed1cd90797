package launcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"tabwire/extension"
)

// ownProfile lets a profile of ours take the unsigned add-on, and start with nothing in the way.
var ownProfile = map[string]any{
	"xpinstall.signatures.required":              false,
	"extensions.autoDisableScopes":               0,
	"browser.shell.checkDefaultBrowser":          false,
	"browser.aboutwelcome.enabled":               false,
	"browser.preonboarding.enabled":              false,
	"browser.startup.homepage_override.mstone":   "ignore",
	"datareporting.policy.dataSubmissionEnabled": false,
}

// quietFirefox turns off Firefox's own network traffic and its idle work.
var quietFirefox = map[string]any{
	"app.normandy.enabled":                      false,
	"app.update.disabledForTesting":             true,
	"browser.newtab.preload":                    false,
	"browser.newtabpage.enabled":                false,
	"browser.region.network.url":                "",
	"browser.safebrowsing.downloads.enabled":    false,
	"browser.safebrowsing.malware.enabled":      false,
	"browser.safebrowsing.phishing.enabled":     false,
	"browser.safebrowsing.update.enabled":       false,
	"browser.search.update":                     false,
	"browser.translations.enable":               false,
	"datareporting.healthreport.uploadEnabled":  false,
	"datareporting.usage.uploadEnabled":         false,
	"dom.push.connection.enabled":               false,
	"extensions.blocklist.enabled":              false,
	"extensions.getAddons.cache.enabled":        false,
	"extensions.systemAddon.update.enabled":     false,
	"extensions.update.enabled":                 false,
	"media.gmp-manager.updateEnabled":           false,
	"network.captive-portal-service.enabled":    false,
	"network.connectivity-service.enabled":      false,
	"network.http.speculative-parallel-limit":   0,
	"network.trr.mode":                          5,
	"services.settings.server":                  "data:,#remote-settings-dummy/v1",
	"toolkit.startup.max_resumed_crashes":       -1,
	"browser.sessionstore.resume_from_crash":    false,
	"browser.pagethumbnails.capturing_disabled": true,
	"telemetry.fog.test.localhost_port":         -1,
}

// StartFirefox starts Firefox on a profile of ours, with the add-on in it. The host must be registered already.
func StartFirefox(o Options) (*Browser, error) {
	executable, err := findFirefox(o.Executable)
	if err != nil {
		return nil, err
	}
	if err := prepareFirefoxProfile(o); err != nil {
		return nil, fmt.Errorf("cannot prepare the profile %s: %w", o.ProfileDir, err)
	}
	args := append([]string{"--no-remote", "--profile", o.ProfileDir}, o.Flags...)
	if o.Headless {
		args = append(args, "--headless")
	}
	if o.URL != "" {
		args = append(args, o.URL)
	}
	if o.Throwaway {
		o.Env = append(slices.Clip(o.Env), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	}
	b := newBrowser(exec.Command(executable, args...), o, func([]byte) {})
	b.quit = func() { askToQuit(b.cmd.Process) }
	return b, b.start(func() {})
}

func findFirefox(configured string) (string, error) {
	for _, name := range []string{configured, "firefox-esr", "firefox"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: install Firefox ESR", ErrNoBrowser)
}

func prepareFirefoxProfile(o Options) error {
	preferences := maps.Clone(ownProfile)
	if o.Throwaway {
		maps.Copy(preferences, quietFirefox)
	}
	maps.Copy(preferences, o.Preferences)
	var lines []byte
	for _, name := range slices.Sorted(maps.Keys(preferences)) {
		value, err := json.Marshal(preferences[name])
		if err != nil {
			return err
		}
		lines = fmt.Appendf(lines, "user_pref(%q, %s);\n", name, value)
	}
	addOn, err := extension.XPI()
	if err != nil {
		return err
	}
	addOns := filepath.Join(o.ProfileDir, "extensions")
	return errors.Join(
		os.MkdirAll(addOns, 0o700),
		os.WriteFile(filepath.Join(addOns, extension.FirefoxID+".xpi"), addOn, 0o600),
		os.WriteFile(filepath.Join(o.ProfileDir, "user.js"), lines, 0o600),
	)
}
