//go:build linux

package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabwire/extension"
	"tabwire/host/e2e/harness"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
)

// startFirefox starts it as its user does, but for the port by which the test stands in for their hands.
func (a *account) startFirefox(t *testing.T, profile string) (*harness.Process, *harness.BiDi) {
	t.Helper()
	program, _, err := launcher.FindFirefox(os.Getenv("TABWIRE_FIREFOX"))
	must.Pass(t, err)
	must.Pass(t, os.RemoveAll(filepath.Join(profile, "WebDriverBiDiServer.json")))
	cmd := a.command(t, program, slices.Concat(harness.BiDiFlags, []string{"--headless", "--no-remote", "--profile", profile, "about:blank"})...)
	cmd.Env = append(cmd.Env, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	browser := harness.Spawn(t, cmd)
	t.Cleanup(browser.Stop)
	return browser, harness.ConnectBiDi(t, profile)
}

func TestFirefoxDoesWhatInstallForetellsAndTheDoctorLeadsToATab(t *testing.T) {
	a := newAccount(t)
	a.putBinary(t, read(t, harness.Binary(t)))
	profile := filepath.Join(a.Dir, "profile")
	install := "install --no-service --browser firefox --user-data-dir " + profile
	harness.SeedFirefoxProfile(t, profile, nil)
	must.Pass(t, harness.AsOrdinaryUser(&exec.Cmd{}, profile, filepath.Join(profile, "prefs.js")))
	a.want(t, 0, install, ".mozilla/native-messaging-hosts/dev.tabwire.host.json", "Firefox will delete it", "about:config")
	browser, user := a.startFirefox(t, profile)
	a.await(t, "doctor", "is not there, and Firefox deletes an unsigned one")

	user.Privileged(t, nil, `Services.prefs.setBoolPref("xpinstall.signatures.required", false); Services.prefs.savePrefFile(null)`)
	a.await(t, install, "will be turned off at first")
	browser.Stop()
	_, user = a.startFirefox(t, profile)
	a.await(t, "doctor", "the add-on is turned off")
	user.Privileged(t, nil, "AddonManager.getAddonByID("+harness.JS(extension.FirefoxID)+").then((addOn) => addOn.enable())")
	a.await(t, "doctor", "withholds its access to sites")
	a.want(t, 0, "status", "withholds Tabwire's access")
	a.want(t, 1, "navigate "+harness.Serve(t, harness.Pages{"/": "Hello"}).URL("/"), "withholds Tabwire's access")
	user.Privileged(t, nil, `ChromeUtils.importESModule("resource://gre/modules/ExtensionPermissions.sys.mjs").ExtensionPermissions.add(
		"`+extension.FirefoxID+`", {permissions: [], origins: ["<all_urls>"]}, WebExtensionPolicy.getByID("`+extension.FirefoxID+`").extension)`)
	a.await(t, "doctor", "ok      round trip")
	a.submitOverMCP(t, "Wilhelmina")

	// An upgrade reaches a Firefox that is running.
	before := read(t, filepath.Join(profile, "extensions", extension.FirefoxID+".xpi"))
	a.putBinary(t, anotherBuild(t, read(t, a.binary)))
	a.want(t, 0, "service restart")
	if report := a.await(t, "doctor", "ok      round trip"); strings.Contains(report, "another build") ||
		slices.Equal(before, read(t, filepath.Join(profile, "extensions", extension.FirefoxID+".xpi"))) {
		t.Errorf("Firefox kept its add-on:\n%s", report)
	}
	a.submitOverMCP(t, "Again")

	a.want(t, 0, "uninstall", extension.FirefoxID+".xpi", "reset that in about:config")
	if _, err := os.Stat(filepath.Join(a.Dir, ".mozilla/native-messaging-hosts")); err == nil {
		t.Error("the manifest's folder is left")
	}
	if _, err := os.Stat(filepath.Join(profile, "user.js")); err == nil {
		t.Error("the profile was given preferences")
	}
}
