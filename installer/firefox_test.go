package installer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabwire/extension"
)

const (
	unsignedAllowed = `user_pref("xpinstall.signatures.required", false);` + "\n"
	sideloadsOn     = `user_pref("extensions.autoDisableScopes", 14);` + "\n"
)

func zipOf(t *testing.T, name, text string) string {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, err := archive.Create(name)
	must(t, err)
	_, err = file.Write([]byte(text))
	must(t, errors.Join(err, archive.Close()))
	return packed.String()
}

// putFirefox installs a version such as "157.0" or "153.9.0esr" in dir.
func putFirefox(t *testing.T, dir, version string) string {
	t.Helper()
	constants := fmt.Sprintf("MOZ_REQUIRE_SIGNING:\n//@line 38 \"x\"\n  %v,\n  MOZ_APP_VERSION_DISPLAY: %q,\n", !strings.HasSuffix(version, "esr"), version)
	return filepath.Dir(put(t, filepath.Join(dir, "omni.ja"), zipOf(t, "modules/AppConstants.sys.mjs", constants)))
}

// ranFirefox makes dir a profile on which that version has run.
func (a account) ranFirefox(t *testing.T, dir, version, preferences string) firefoxProfile {
	t.Helper()
	installation := putFirefox(t, filepath.Join(a.Root, "opt", version), version)
	put(t, filepath.Join(dir, "compatibility.ini"), "[Compatibility]\r\nLastPlatformDir="+installation+"\r\n")
	put(t, filepath.Join(dir, "prefs.js"), preferences)
	return firefoxProfile(dir)
}

func (a account) firefoxRoot() string {
	b, _ := browserNamed("firefox")
	return a.usualTarget(b).DataDir
}

func TestFirefoxGetsItsManifestOnEverySystemAndLosesItAgain(t *testing.T) {
	for system, c := range map[string]struct{ root, manifest string }{
		linux:   {".config/mozilla/firefox", ".mozilla/native-messaging-hosts"},
		macOS:   {"Library/Application Support/Firefox", "Library/Application Support/Mozilla/NativeMessagingHosts"},
		windows: {"AppData/Roaming/Mozilla/Firefox", ".tabwire/install/firefox"},
	} {
		t.Run(system, func(t *testing.T) {
			a := newAccount(t, system)
			profile := a.ranFirefox(t, filepath.Join(a.Home, c.root, "Profiles/a1.default"), "153.9.0esr", "// theirs\n")
			before := tree(t, a.Home)
			report := a.install(t, Options{})

			path := filepath.Join(a.Home, c.manifest, "dev.tabwire.host.json")
			var got map[string]any
			must(t, readJSON(path, &got))
			if got["path"] != a.binary || !reflect.DeepEqual(got["allowed_extensions"], []any{extension.FirefoxID}) || len(got) != 5 {
				t.Errorf("the manifest is %v", got)
			}
			if key := a.keys[`Software\Mozilla\NativeMessagingHosts\dev.tabwire.host`]; system == windows && (key != path || len(a.keys) != 1) {
				t.Errorf("the keys are %v", a.keys)
			}
			wantText(t, report.String(), path, a.xpiPath(), "Firefox 153.9.0esr can keep", signaturesPreference)
			if exists(profile.xpiPath()) || exists(filepath.Join(a.Home, ".mozilla/firefox")) {
				t.Errorf("it wrote %q", tree(t, a.Home))
			}
			must(t, a.MarkStopped())
			if last := a.lastFinding(t); last.Link != "service" {
				t.Errorf("the doctor says %s", last)
			}
			put(t, path, strings.Replace(read(t, path), extension.FirefoxID, "other@example", 1))
			wantText(t, a.lastFinding(t).String(), "wrong extension id")

			a.install(t, Options{UserDataDir: string(profile)})
			if read(t, profile.xpiPath()) != read(t, a.xpiPath()) || read(t, profile.file("prefs.js")) != "// theirs\n" {
				t.Errorf("the profile has %q", tree(t, string(profile)))
			}
			a.uninstall(t, true)
			left := slices.DeleteFunc(tree(t, a.Home), func(name string) bool {
				return slices.Contains(before, name) || !strings.Contains(strings.ToLower(name), "mozilla") && !strings.Contains(name, "tabwire")
			})
			if len(left) > 0 || len(a.keys) > 0 {
				t.Errorf("uninstall left %q and %v", left, a.keys)
			}
		})
	}
}

func TestThePackagesManifestIsTheOneThatInstallWrites(t *testing.T) {
	got, err := readHostManifest("packaging/firefox-host.json")
	if want := firefoxManifest("/usr/bin/tabwire"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestInstallSaysWhatEachEditionWillDoWithTheAddOn(t *testing.T) {
	for _, c := range []struct {
		version, preferences, userJS string
		want                         []string
	}{
		{"157.0", unsignedAllowed, "", []string{"will delete it", "Firefox 157.0 takes only signed", "Load Temporary Add-on"}},
		{"153.9.0esr", "", "", []string{"will delete it", "about:config", "into the address bar", "alwaysOpenPanel"}},
		{"153.9.0esr", "// " + unsignedAllowed + "/*\n" + unsignedAllowed + `*/ user_pref("note", 'user_pref("xpinstall.signatures.required", false)');`, "", []string{"will delete it"}},
		{"153.9.0esr", unsignedAllowed, strings.Replace(unsignedAllowed, "false", "true", 1), []string{"will delete it"}},
		{"153.9.0esr", `user_pref("home", "http://a/*");` + unsignedAllowed + "/**/", "", []string{"turned off at first", "about:addons"}},
		{"153.9.0esr", sideloadsOn, "\uFEFFuser_pref( 'xpinstall.signatures.required' ,\r\n false );", []string{"by itself"}},
	} {
		a := newAccount(t, linux)
		profile := a.ranFirefox(t, filepath.Join(a.Home, "work profile"), c.version, c.preferences)
		put(t, profile.file("user.js"), c.userJS)
		wantText(t, a.install(t, Options{Browsers: []string{"Firefox"}, UserDataDir: string(profile)}).String(), c.want...)
		if read(t, profile.file("prefs.js")) != c.preferences || read(t, profile.file("user.js")) != c.userJS {
			t.Error("a preference was changed")
		}
	}
}

func TestAFirefoxThatWasNeverRunIsKnownByItsProgram(t *testing.T) {
	for system, c := range map[string]struct{ program, files string }{
		linux:   {"firefox", "../lib64/firefox"},
		macOS:   {"Firefox.app/Contents/MacOS/firefox", "Firefox.app/Contents/Resources"},
		windows: {"Mozilla Firefox/firefox.exe", "Mozilla Firefox"},
	} {
		a := newAccount(t, system)
		put(t, filepath.Join(a.ProgramDirs[0], c.program), "#!/bin/sh\n")
		wantText(t, a.install(t, Options{}).String(), unsignedEditions+" can keep it", "Other editions cannot")
		putFirefox(t, filepath.Join(a.ProgramDirs[0], c.files), "157.0")
		wantText(t, a.install(t, Options{}).String(), "Firefox 157.0 takes only signed")
	}
}

func TestAScriptLeadsToTheEditionThatItStarts(t *testing.T) {
	installation := putFirefox(t, filepath.Join(t.TempDir(), "app"), "157.0")
	script := put(t, filepath.Join(t.TempDir(), "firefox"), "#!/bin/sh\nexec \""+installation+"/firefox\" \"$@\"\n")
	if got, _ := FirefoxEditionOf(script); got != (FirefoxEdition{"Firefox 157.0", true}) {
		t.Errorf("got %+v", got)
	}
}

func TestDoctorExplainsAnAbsentAddOn(t *testing.T) {
	a := newAccount(t, linux)
	profile := a.ranFirefox(t, filepath.Join(a.Home, ".mozilla/firefox/b2.default-esr"), "153.9.0esr", "")
	a.install(t, Options{})
	r, err := a.readReceipt()
	must(t, err)
	says := func(parts ...string) {
		t.Helper()
		wantText(t, (&doctor{Machine: a.Machine, receipt: r}).explainAbsence().String(), parts...)
	}
	has := func(state string) {
		put(t, profile.file("extensions.json"), fmt.Sprintf(`{"addons":[{"id":"x","appDisabled":true},{"id":%q%s}]}`, extension.FirefoxID, state))
	}
	put(t, profile.file("sessionCheckpoints.json"), `{"profile-after-change":true,"profile-before-change":true}`)
	says("none of these is running: Firefox")
	must(t, os.Symlink(fmt.Sprintf("127.0.1.1:+%d", os.Getpid()), profile.file("lock")))
	says("is not there, and Firefox deletes an unsigned one", "about:config")
	put(t, profile.xpiPath(), "unsigned")
	has(`,"appDisabled":true`)
	says("is unsigned, so Firefox keeps it turned off", "about:config")
	put(t, profile.file("prefs.js"), unsignedAllowed+sideloadsOn)
	says("is not accepted")
	has(`,"userDisabled":true`)
	says("is turned off", "about:addons")
	has("")
	says("has not connected")
	must(t, os.Remove(profile.file("extensions.json")))
	says("after that started")
}

func TestAnUpgradeReachesEveryUnsignedCopyAndAddsNone(t *testing.T) {
	a := newAccount(t, linux)
	root, signed := a.firefoxRoot(), zipOf(t, "META-INF/mozilla.rsa", "")
	byHand := a.ranFirefox(t, filepath.Join(a.Home, "elsewhere = ü"), "153.9.0esr", "")
	fromStore := a.ranFirefox(t, filepath.Join(root, "deep/er/store"), "157.0", "")
	removed := a.ranFirefox(t, filepath.Join(root, "removed"), "153.9.0esr", "")
	put(t, filepath.Join(root, "profiles.ini"), "\uFEFF[Install4F96D1932A9F858E]\r\nDefault=removed\r\n\r\n[Profile1]\r\nIsRelative=0\r\nPath="+
		string(byHand)+"\r\n[Profile0]\r\nPath=deep/er/store\r\nIsRelative=1\r\n")
	put(t, fromStore.xpiPath(), signed)
	a.install(t, Options{UserDataDir: string(removed)})
	wantText(t, a.install(t, Options{UserDataDir: string(fromStore)}).String(), "has a signed copy")
	a.install(t, Options{})
	must(t, os.Remove(removed.xpiPath()))
	put(t, byHand.xpiPath(), "old")
	r, err := a.readReceipt()
	must(t, err)
	r.Build = "old"
	must(t, a.writeReceipt(r))

	must(t, a.Refresh(a.binary))
	if read(t, byHand.xpiPath()) != read(t, a.xpiPath()) || exists(removed.xpiPath()) {
		t.Errorf("the profiles have %q", tree(t, a.Home))
	}
	wantText(t, a.uninstall(t, false).String(), "remove the signed copy")
	if exists(byHand.xpiPath()) || read(t, fromStore.xpiPath()) != signed {
		t.Errorf("uninstall left %q", tree(t, a.Home))
	}
}

func TestAFolderOfTheWrongKindIsRefused(t *testing.T) {
	a := newAccount(t, linux)
	a.hasRun(t, "chromium")
	profile := string(a.ranFirefox(t, filepath.Join(a.firefoxRoot(), "c3.default"), "157.0", ""))
	put(t, filepath.Join(a.firefoxRoot(), "profiles.ini"), "")
	before := tree(t, a.Home)
	for want, options := range map[string]Options{
		"give one of them\n  " + profile: {UserDataDir: a.firefoxRoot()},
		"give --browser firefox":         {Browsers: []string{"chrome"}, UserDataDir: profile},
		"belongs to another browser":     {Browsers: []string{"firefox"}, UserDataDir: filepath.Join(a.BrowsersDir, "chromium")},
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

func TestASnapOfFirefoxIsNamedAndHidesNoOtherCause(t *testing.T) {
	a := newAccount(t, linux)
	put(t, filepath.Join(a.Root, "snap/bin/firefox"), "")
	put(t, filepath.Join(a.ProgramDirs[0], "firefox"), "#!/bin/sh\nexec /snap/bin/firefox \"$@\"\n")
	a.hasRun(t, "google-chrome")
	report := a.install(t, Options{})
	if wantText(t, report.String(), "Firefox is installed as a Snap"); len(report.Steps) != 1 || len(a.FirefoxPrograms()) > 0 {
		t.Errorf("the steps are %q", report.Steps)
	}
	r, err := a.readReceipt()
	must(t, err)
	wantText(t, (&doctor{Machine: a.Machine, receipt: r}).explainAbsence().String(), "running: Chrome", "Start the browser", "Snap")
}

func TestLaunchingFirefoxKeepsAnInstallsManifest(t *testing.T) {
	a := newAccount(t, windows)
	other := put(t, filepath.Join(a.Home, "other.exe"), "")
	hostAfterLaunch := func() string {
		must(t, a.RegisterFirefoxHost(other))
		manifest, err := readHostManifest(a.keys[`Software\Mozilla\NativeMessagingHosts\dev.tabwire.host`])
		must(t, err)
		return manifest.Path
	}
	if got := hostAfterLaunch(); got != other {
		t.Errorf("with no install the host is %s", got)
	}
	a.install(t, Options{Browsers: []string{"firefox"}})
	if got := hostAfterLaunch(); got != a.binary {
		t.Errorf("the install was replaced by %s", got)
	}
}

func TestAnINIFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.MapOf(rapid.StringMatching(`[A-Za-z]{1,8}`), rapid.StringMatching(`([^\pC\pZ]([^\pC]*[^\pC\pZ])?)?`))
		want := rapid.SliceOfN(values, 1, 4).Draw(t, "sections")
		end := rapid.SampledFrom([]string{"\n", "\r\n", " \r\n\r\n"}).Draw(t, "end")
		text := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "start")
		for _, section := range want {
			text += "[Profile]" + end
			for name, value := range section {
				text += name + "=" + value + end
			}
		}
		if got := parseINI(text); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q from %q", got, text)
		}
	})
}
