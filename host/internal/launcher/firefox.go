package launcher

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/installer"
)

// ownProfile lets a profile of ours take the unsigned add-on, and start with nothing in the way.
var ownProfile = map[string]any{
	"xpinstall.signatures.required": false,
	"extensions.autoDisableScopes":  0,
	// A new build of the add-on then starts in place of the old one, and not after it.
	"extensions.startupScanScopes": 1,
	// A temporary add-on would lose Pause and the blocked sites whenever Firefox quits.
	"extensions.webextensions.keepStorageOnUninstall": true,
	"extensions.webextensions.keepUuidOnUninstall":    true,
	"browser.shell.checkDefaultBrowser":               false,
	"browser.aboutwelcome.enabled":                    false,
	"browser.preonboarding.enabled":                   false,
	"browser.startup.homepage_override.mstone":        "ignore",
	"datareporting.policy.dataSubmissionEnabled":      false,
	// The panel would take the user's keys whenever an agent downloads a file.
	"browser.download.alwaysOpenPanel": false,
	"browser.download.panel.shown":     true,
}

// QuietFirefox turns off Firefox's own network traffic and its idle work.
var QuietFirefox = map[string]any{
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

// ownMark opens the user.js of a profile of ours.
const ownMark = "// Tabwire writes this file whenever it starts Firefox on this profile.\n"

// StartFirefox starts Firefox on a profile of ours, with the add-on in it and no debugging port.
// The host must be registered already.
func StartFirefox(o Options) (*Browser, error) {
	executable, edition, err := FindFirefox(o.Executable)
	if err != nil {
		return nil, err
	}
	if !o.Headless && !HasDisplay() && !slices.ContainsFunc(o.Env, func(entry string) bool { return strings.HasPrefix(entry, "DISPLAY=") }) {
		return nil, errors.New("there is no display, so run it headless")
	}
	if o.ProfileDir, err = filepath.Abs(o.ProfileDir); err != nil {
		return nil, err
	}
	unsigned, err := prepareFirefoxProfile(o)
	if err != nil {
		return nil, fmt.Errorf("cannot use the profile %s: %w", o.ProfileDir, err)
	}
	args := append([]string{"--no-remote", "--profile", o.ProfileDir}, o.Flags...)
	if o.Headless {
		args = append(args, "--headless")
	}
	if o.URL != "" {
		args = append(args, "--new-tab", o.URL)
	}
	if o.Throwaway {
		o.Env = append(slices.Clip(o.Env), "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	}
	b := newBrowser(exec.Command(executable, args...), o, func([]byte) {})
	b.quit = func() { askToQuit(b.cmd.Process) }
	if edition.SignedOnly && unsigned != "" {
		if b.Unfinished, err = leaveToUser(edition, unsigned, o); err != nil {
			return nil, err
		}
	}
	return b, b.start(func() {})
}

// leaveToUser moves the add-on from where Firefox would delete it, and says how to load it by hand.
func leaveToUser(edition installer.FirefoxEdition, xpi string, o Options) (steps string, err error) {
	loose := filepath.Join(o.ProfileDir, "tabwire.xpi")
	if err := os.Rename(xpi, loose); err != nil {
		return "", err
	}
	refusal := edition.Name + " does not start with an unsigned add-on, as ESR, Developer Edition and Nightly do"
	if o.Headless {
		return "", fmt.Errorf("%w: %s; install one of those, or set TABWIRE_FIREFOX to it", ErrNoBrowser, refusal)
	}
	return refusal + ". To add it until Firefox quits, " + installer.TemporaryAddOnSteps(loose), nil
}

// FindFirefox returns the configured Firefox, or else one that is installed, by choice one that takes an unsigned add-on.
func FindFirefox(configured string) (path string, edition installer.FirefoxEdition, err error) {
	if configured != "" {
		if path, err = exec.LookPath(configured); err != nil {
			return "", edition, fmt.Errorf("%w: TABWIRE_FIREFOX is %q, which is not a program; correct or unset it", ErrNoBrowser, configured)
		}
		edition, _ = installer.FirefoxEditionOf(path)
		return path, edition, nil
	}
	machine, err := installer.ThisMachine()
	if err != nil {
		return "", edition, err
	}
	for _, path = range machine.FirefoxPrograms() {
		if edition, _ = installer.FirefoxEditionOf(path); !edition.SignedOnly {
			break
		}
	}
	if path == "" {
		err = fmt.Errorf("%w: install Firefox ESR, Developer Edition or Nightly, and not as a Snap or Flatpak "+
			"(on Debian: sudo apt install firefox-esr), or set TABWIRE_FIREFOX to one", ErrNoBrowser)
	}
	return path, edition, err
}

// prepareFirefoxProfile returns the path of the add-on, unless the profile has a signed one.
func prepareFirefoxProfile(o Options) (unsigned string, err error) {
	file := filepath.Join(o.ProfileDir, "user.js")
	old, _ := os.ReadFile(file)
	_, neverRun := os.Stat(filepath.Join(o.ProfileDir, "compatibility.ini"))
	if (len(old) > 0 || neverRun == nil) && !bytes.HasPrefix(old, []byte(ownMark)) {
		return "", errors.New("it is not one that Tabwire made, and its preferences are yours; give a new folder, " +
			"or add the add-on to it with `tabwire install --browser firefox --user-data-dir`")
	}
	preferences := maps.Clone(ownProfile)
	if o.Throwaway {
		maps.Copy(preferences, QuietFirefox)
	}
	if o.Headless {
		// It would report no pointer at all, and pages keep what shows on hover from such a device.
		const fineAndHovering = 2 | 4
		preferences["ui.primaryPointerCapabilities"], preferences["ui.allPointerCapabilities"] = fineAndHovering, fineAndHovering
	}
	maps.Copy(preferences, o.Preferences)
	lines, err := FirefoxPreferences(preferences)
	if err != nil {
		return "", err
	}
	if unsigned, err = installer.PutFirefoxAddOn(o.ProfileDir); err != nil {
		return "", err
	}
	return unsigned, os.WriteFile(file, []byte(ownMark+lines), 0o600)
}

// FirefoxPreferences are written as prefs.js and user.js have them.
func FirefoxPreferences(preferences map[string]any) (lines string, err error) {
	for _, name := range slices.Sorted(maps.Keys(preferences)) {
		value, err := json.Marshal(preferences[name])
		if err != nil {
			return "", err
		}
		lines += fmt.Sprintf("user_pref(%q, %s);\n", name, value)
	}
	return lines, nil
}
