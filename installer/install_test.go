package installer

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kardianos/service"

	"tabwire/extension"
)

func TestEverySystemGetsItsManifestsAndLosesThemAgain(t *testing.T) {
	for system, c := range map[string]struct{ ran, want, keys []string }{
		linux: {
			ran:  []string{"chromium", "microsoft-edge", "BraveSoftware/Brave-Browser", "vivaldi", "opera"},
			want: []string{"BraveSoftware/Brave-Browser", "chromium", "google-chrome", "microsoft-edge", "opera", "vivaldi"},
		},
		macOS: {
			ran: []string{
				"Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser", "Vivaldi", "com.operasoftware.Opera", "Arc/User Data",
			},
			want: []string{
				"Arc/User Data", "BraveSoftware/Brave-Browser", "Chromium", "Google/Chrome", "Microsoft Edge", "Vivaldi",
				"com.operasoftware.Opera",
			},
		},
		windows: {
			ran: []string{
				"Microsoft/Edge/User Data", "../Roaming/Opera Software/Opera Stable",
				"Packages/TheBrowserCompany.Arc_1a2b/LocalCache/Local/Arc/User Data",
			},
			want: []string{"../../.tabwire/install"},
			keys: []string{
				`Software\Chromium\NativeMessagingHosts\dev.tabwire.host`,
				`Software\Google\Chrome\NativeMessagingHosts\dev.tabwire.host`,
				`Software\Microsoft\Edge\NativeMessagingHosts\dev.tabwire.host`,
			},
		},
	} {
		t.Run(system, func(t *testing.T) {
			a := newAccount(t, system)
			a.hasRun(t, c.ran...)
			before := tree(t, a.BrowsersDir)
			report := a.install(t, Options{})

			if got := a.registered(t); !slices.Equal(got, c.want) {
				t.Errorf("manifests are in %q, want %q", got, c.want)
			}
			for _, dir := range c.want {
				path := filepath.Join(a.BrowsersDir, dir, manifestFile)
				var got map[string]any
				must(t, json.Unmarshal([]byte(read(t, path)), &got))
				origins, _ := got["allowed_origins"].([]any)
				if got["name"] != "dev.tabwire.host" || got["path"] != a.binary || got["type"] != "stdio" ||
					!slices.Contains(origins, any("chrome-extension://"+extension.ID()+"/")) {
					t.Errorf("%s holds %v", path, got)
				}
				wantText(t, report.String(), path)
			}
			if got := slices.Sorted(maps.Keys(a.keys)); !slices.Equal(got, c.keys) {
				t.Errorf("keys are %q, want %q", got, c.keys)
			}
			for key, value := range a.keys {
				if value != filepath.Join(a.BrowsersDir, c.want[0], manifestFile) {
					t.Errorf("%s leads to %s", key, value)
				}
			}
			if len(report.Steps) != len(c.ran) || !extension.Current(a.extensionDir()) {
				t.Errorf("want the extension's files and steps for %q, got %q", c.ran, report.Steps)
			}
			wantText(t, report.String(), "edge://extensions", `"Load unpacked"`, a.extensionDir())

			if again := a.install(t, Options{}); !reflect.DeepEqual(again, report) {
				t.Errorf("a second install reports\n%s\nand the first\n%s", again, report)
			}
			a.uninstall(t, false)
			if after := tree(t, a.BrowsersDir); !slices.Equal(after, before) || len(a.keys) > 0 {
				t.Errorf("uninstall left %q and %v, want %q", after, a.keys, before)
			}
			if again := a.uninstall(t, false); len(again.Removed) > 0 {
				t.Errorf("a second uninstall removed %q", again.Removed)
			}
		})
	}
}

func TestABrowserThatWasNeverRunIsFoundByItsProgram(t *testing.T) {
	for system, program := range map[string]string{
		linux: "google-chrome-stable", macOS: "Google Chrome.app/Contents", windows: "Google/Chrome/Application/chrome.exe",
	} {
		a := newAccount(t, system)
		put(t, filepath.Join(a.ProgramDirs[0], program), "")
		if got := names(a.foundTargets()); got != "Chrome" {
			t.Errorf("found %q on %s", got, system)
		}
	}
}

func TestTheLaunchdAgentHoldsItsPathsAsText(t *testing.T) {
	a := newAccount(t, macOS)
	a.Manager = func() service.System { return fakeLaunchd{home: a.Home} }
	a.binary = put(t, filepath.Join(a.Home, "<{{Path}}>", "tabwire"), "")
	a.install(t, Options{})
	a.install(t, Options{})

	path := filepath.Join(a.Home, "Library/LaunchAgents/dev.tabwire.service.plist")
	var agent struct {
		Arguments []string `xml:"dict>array>string"`
	}
	text := read(t, path)
	must(t, xml.Unmarshal([]byte(text), &agent))
	want := []string{a.binary, "serve", "--env-file", filepath.Join(a.Home, "Library/Application Support/tabwire/env")}
	if !slices.Equal(agent.Arguments, want) || strings.Contains(text, "{{") {
		t.Errorf("want the arguments %q in\n%s", want, text)
	}
	wantText(t, text, "<key>RunAtLoad</key>\n\t<true/>", "<key>SuccessfulExit</key>\n\t\t<false/>")
	if a.uninstall(t, false); exists(path) {
		t.Error("the agent is left")
	}
}

func TestALaterInstallReachesEveryEarlierFolder(t *testing.T) {
	a := newAccount(t, linux)
	custom, deleted := filepath.Join(a.Home, "work profile"), filepath.Join(a.Home, "deleted")
	a.install(t, Options{UserDataDir: custom})
	a.install(t, Options{UserDataDir: deleted})
	must(t, os.RemoveAll(deleted))
	others := put(t, filepath.Join(custom, "External Extensions", "other.json"), `{"external_crx":"/other.crx"}`)
	first, err := a.readReceipt()
	must(t, err)

	a.binary = put(t, filepath.Join(a.Home, "moved"), "")
	must(t, os.Remove(filepath.Join(a.dir(), keyName)))
	a.install(t, Options{Browsers: []string{" Vivaldi"}})

	second, err := a.readReceipt()
	must(t, err)
	wantText(t, read(t, filepath.Join(custom, manifestFile)), "/moved", second.CRX.ID)
	if exists(externalExtensionPath(custom, first.CRX.ID)) || !exists(externalExtensionPath(custom, second.CRX.ID)) {
		t.Errorf("want only the new key's entry, got %q", tree(t, custom))
	}
	if exists(deleted) {
		t.Error("a deleted folder was made again")
	}
	a.uninstall(t, false)
	if got := tree(t, custom); len(got) != 3 || !exists(others) {
		t.Errorf("want only the other program's entry, got %q", got)
	}
}

func TestUninstallKeepsRecordingsUnlessAsked(t *testing.T) {
	for _, system := range []string{linux, macOS, windows} {
		a := newAccount(t, system)
		a.install(t, Options{Browsers: []string{"chromium"}})
		data := []string{put(t, filepath.Join(a.Data, "sessions/1/video.webm"), ""), put(t, a.EnvFile, ""), put(t, a.Log(), "")}
		wantText(t, a.uninstall(t, false).String(), "--purge", a.Data)
		if exists(a.dir()) || slices.ContainsFunc(data, func(path string) bool { return !exists(path) }) {
			t.Errorf("%s: left %q", system, tree(t, a.Home))
		}
		if a.uninstall(t, true); slices.ContainsFunc(data, exists) || !exists(a.binary) {
			t.Errorf("%s: purging left %q", system, tree(t, a.Home))
		}
	}
}

func TestUninstallSparesALinkedFolder(t *testing.T) {
	a := newAccount(t, linux)
	other := put(t, filepath.Join(a.Home, "dotfiles", "Local State"), "")
	must(t, os.Symlink(filepath.Dir(other), filepath.Join(a.BrowsersDir, "vivaldi")))
	a.install(t, Options{})
	if a.uninstall(t, false); !exists(filepath.Join(a.BrowsersDir, "vivaldi", "Local State")) {
		t.Error("the link is gone")
	}
}

func TestWrongOptionsWriteNothing(t *testing.T) {
	a := newAccount(t, linux)
	a.hasRun(t, "chromium")
	profile := filepath.Dir(put(t, filepath.Join(a.BrowsersDir, "chromium/Default/Preferences"), ""))
	before := tree(t, a.Home)
	for want, options := range map[string]Options{
		"choose from chromium, chrome": {Browsers: []string{"safari"}},
		"Arc has no build":             {Browsers: []string{"arc"}},
		"give --browser once":          {Browsers: []string{"edge", "brave"}, UserDataDir: a.Home},
		"give the folder above":        {UserDataDir: profile},
	} {
		_, err := a.Install(options)
		if _, ok := errors.AsType[OptionError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if after := tree(t, a.Home); !slices.Equal(before, after) {
		t.Errorf("wrote %q", after)
	}
}

func TestANewerReceiptIsLeftAlone(t *testing.T) {
	a := newAccount(t, linux)
	const newer = `{"version":3,"targets":{"other":"shape"}}`
	put(t, a.receiptPath(), newer)
	_, installErr := a.Install(Options{Binary: a.binary})
	_, uninstallErr := a.Uninstall(t.Context(), true)
	for _, err := range []error{installErr, uninstallErr, a.Refresh(a.binary)} {
		if err == nil || !strings.Contains(err.Error(), "newer Tabwire") {
			t.Errorf("got %v", err)
		}
	}
	if read(t, a.receiptPath()) != newer {
		t.Error("it was overwritten")
	}
}

// installOldBuild leaves the install as an earlier binary would have.
func installOldBuild(t *testing.T, a account) receipt {
	t.Helper()
	a.install(t, Options{Browsers: []string{"chromium"}})
	r, err := a.readReceipt()
	must(t, err)
	put(t, filepath.Join(a.extensionDir(), "manifest.json"), `{"version":"`+extension.Version+`"}`)
	r.Build = "old"
	r.CRX, err = PackCRX(os.DirFS(a.extensionDir()), a.dir())
	must(t, err)
	must(t, a.writeReceipt(r))
	return r
}

func TestOnlyTheInstalledBinaryRefreshesTheExtension(t *testing.T) {
	a := newAccount(t, linux)
	must(t, a.Refresh(a.binary))
	if exists(a.Data) {
		t.Fatal("refreshing installed something")
	}
	old := installOldBuild(t, a)
	must(t, a.Refresh(put(t, filepath.Join(a.Home, "checkout/bin/tabwire"), "")))
	if extension.Current(a.extensionDir()) {
		t.Fatal("another copy took the install over")
	}
	must(t, a.Refresh(a.binary))
	var entry externalExtension
	must(t, readJSON(externalExtensionPath(filepath.Join(a.BrowsersDir, "chromium"), old.CRX.ID), &entry))
	if !extension.Current(a.extensionDir()) || slices.Compare(versionParts(entry.Version), versionParts(old.CRX.Version)) <= 0 {
		t.Errorf("the browser is offered %s after %s", entry.Version, old.CRX.Version)
	}
}

func TestLaunchingOnAnInstalledFolderKeepsItsPackedExtension(t *testing.T) {
	a, dir := newAccount(t, linux), t.TempDir()
	a.install(t, Options{Browsers: []string{"chromium"}, UserDataDir: dir})
	must(t, a.registerHost("chromium", dir, a.binary, extension.ID()))
	if manifest, err := readHostManifest(HostManifestPath(dir)); len(manifest.AllowedOrigins) != 2 {
		t.Errorf("got %+v, %v", manifest, err)
	}
}

func TestBraveIsGivenTheHostWhereItLooksWhateverFolderItRunsOn(t *testing.T) {
	for system, c := range map[string]struct{ program, reads string }{
		linux: {"/usr/bin/brave-browser-stable", "BraveSoftware/Brave-Browser"},
		macOS: {"/Applications/Brave Browser.app/Contents/MacOS/Brave Browser", "Google/Chrome"},
	} {
		a := newAccount(t, system)
		launch := func(program string) {
			must(t, a.registerHost(program, t.TempDir(), put(t, a.binary+"2", ""), extension.ID()))
		}
		host := func() string {
			manifest, _ := readHostManifest(HostManifestPath(filepath.Join(a.BrowsersDir, c.reads)))
			return manifest.Path
		}
		if launch("chromium"); host() != "" {
			t.Errorf("%s: Chromium was given a manifest outside its profile", system)
		}
		if launch(c.program); host() != a.binary+"2" {
			t.Errorf("%s: a launched Brave finds %q", system, host())
		}
		a.install(t, Options{Browsers: []string{"brave"}, UserDataDir: t.TempDir()})
		if launch(c.program); host() != a.binary {
			t.Errorf("%s: an installed Brave finds %q", system, host())
		}
	}
}

func TestEveryStoresCopyMayStartTheHost(t *testing.T) {
	defer func(ids []string) { storeIDs = ids }(storeIDs)
	storeIDs = []string{strings.Repeat("c", 32), strings.Repeat("e", 32)}
	a := newAccount(t, macOS)
	a.install(t, Options{Browsers: []string{"edge"}})
	wantText(t, read(t, filepath.Join(a.BrowsersDir, "Microsoft Edge", manifestFile)), storeIDs[0], storeIDs[1], extension.ID())
}

func TestLaunchingOnWindowsKeepsAnInstallsManifest(t *testing.T) {
	a := newAccount(t, windows)
	a.install(t, Options{Browsers: []string{"edge"}})
	other := put(t, filepath.Join(a.Home, "other.exe"), "")
	hostOfChrome := func() string {
		must(t, a.registerHost("chrome.exe", "", other, extension.ID()))
		manifest, err := readHostManifest(a.keys[`Software\Google\Chrome\NativeMessagingHosts\dev.tabwire.host`])
		must(t, err)
		return manifest.Path
	}
	if got := hostOfChrome(); got != a.binary {
		t.Errorf("the install was replaced by %s", got)
	}
	must(t, os.Remove(a.binary))
	if got := hostOfChrome(); got != other {
		t.Errorf("a dead registration of %s was kept", got)
	}
}

func TestTheLinkOnThePathOutlastsAVersionsFolder(t *testing.T) {
	dir := t.TempDir()
	running := put(t, filepath.Join(dir, "Cellar/0.1.0/tabwire"), "")
	put(t, filepath.Join(dir, "other/tabwire"), "")
	link := filepath.Join(dir, "tabwire")
	must(t, os.Symlink(running, link))
	for path, want := range map[string]string{dir: link, filepath.Join(dir, "other"): running} {
		t.Setenv("PATH", path)
		if got := stablePath(running, "tabwire"); got != want {
			t.Errorf("with PATH=%s got %s, want %s", path, got, want)
		}
	}
}
