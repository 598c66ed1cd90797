package installer

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tabwire/extension"
	"tabwire/protocol"
	"tabwire/protocol/wire"
)

func (a account) lastFinding(t *testing.T) (last Finding) {
	t.Helper()
	a.Diagnose(t.Context(), a.binary, func(finding Finding) { last = finding })
	return last
}

func TestDoctorNamesWhatIsWrongWithAnInstall(t *testing.T) {
	manifest := func(a *account) string { return filepath.Join(a.BrowsersDir, "google-chrome", manifestFile) }
	edit := func(t *testing.T, path, old, replacement string) {
		put(t, path, strings.Replace(read(t, path), old, replacement, 1))
	}
	policy := func(t *testing.T, a *account, rules string) {
		put(t, filepath.Join(a.Root, "etc/opt/chrome/policies/managed/rules.json"), rules)
	}
	for _, c := range []struct {
		link, want string
		spoil      func(*testing.T, *account)
	}{
		{"binary", "has been moved or deleted", func(t *testing.T, a *account) {
			must(t, os.Rename(a.binary, a.binary+"2"))
			a.binary += "2"
		}},
		{"binary", "is not executable", func(t *testing.T, a *account) { must(t, os.Chmod(a.binary, 0o600)) }},
		{"binary", "another build", func(t *testing.T, a *account) { a.binary = put(t, a.binary+"2", "newer") }},
		{"manifest", "no manifest for Chrome at", func(t *testing.T, a *account) { must(t, os.Remove(manifest(a))) }},
		{"manifest", "cannot be read", func(t *testing.T, a *account) { put(t, manifest(a), "{") }},
		{"manifest", "wrong extension id", func(t *testing.T, a *account) {
			edit(t, manifest(a), extension.ID(), strings.Repeat("a", 32))
		}},
		{"manifest", "gone, which has been moved", func(t *testing.T, a *account) { edit(t, manifest(a), `/tabwire"`, `/gone"`) }},
		{"manifest", "NativeMessagingUserLevelHosts", func(t *testing.T, a *account) {
			policy(t, a, `{"NativeMessagingUserLevelHosts":false}`)
		}},
		{"manifest", "NativeMessagingBlocklist", func(t *testing.T, a *account) { policy(t, a, `{"NativeMessagingBlocklist":["*"]}`) }},
		{"service", "is not the unit for", func(t *testing.T, a *account) { put(t, a.Unit(), a.unitText("/old/tabwire")) }},
		{"service", "it was stopped", func(t *testing.T, a *account) {
			policy(t, a, `{"NativeMessagingBlocklist":["*"],"NativeMessagingAllowlist":["dev.tabwire.host"]}`)
			put(t, manifest(a), "\uFEFF"+strings.ReplaceAll(read(t, manifest(a)), "\n", "\r\n"))
			put(t, a.Unit(), strings.Replace(a.unitText(a.binary), "KillMode=mixed\n", "", 1)) // As an earlier release wrote it.
			must(t, a.MarkStopped())
		}},
	} {
		t.Run(c.want, func(t *testing.T) {
			a := newAccount(t, linux)
			a.install(t, Options{Browsers: []string{"chrome"}})
			c.spoil(t, &a)
			if got := a.lastFinding(t); got.OK || got.Link != c.link || !strings.Contains(got.Detail, c.want) || got.Remedy == "" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

type withheldFolder struct{}

func (withheldFolder) Open(string) (fs.File, error) { return nil, &fs.PathError{Err: syscall.EPERM} }

func TestDoctorNamesAFolderThatMacOSWithholds(t *testing.T) {
	a := newAccount(t, macOS)
	a.install(t, Options{Browsers: []string{"chrome"}})
	a.Folder = func(string) fs.FS { return withheldFolder{} }
	r, err := a.readReceipt()
	must(t, err)
	wantText(t, (&doctor{Machine: a.Machine, receipt: r}).explainAbsence().String(), "Full Disk Access", "Load unpacked")
}

func TestDoctorReadsTheRegistry(t *testing.T) {
	a := newAccount(t, windows)
	a.install(t, Options{Browsers: []string{"edge"}})
	clear(a.keys)
	wantText(t, a.lastFinding(t).String(), "BROKEN  manifest", `HKEY_CURRENT_USER\Software\Microsoft\Edge`)
}

func TestSandboxedBrowsersAreNamedAndNotSetUp(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"Chromium is installed as a Snap": {
			"snap/bin/chromium": "", "programs/chromium-browser": "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n",
		},
		"Brave is installed as a Flatpak": {"var/lib/flatpak/app/com.brave.Browser/current": ""},
	} {
		a := newAccount(t, linux)
		wantText(t, a.lastFinding(t).String(), "no supported browser was found")
		for name, text := range files {
			put(t, filepath.Join(a.Root, name), text)
		}
		wantText(t, a.lastFinding(t).String(), "BROKEN  manifest", want, ".deb or .rpm")
		if _, err := a.Install(Options{Binary: a.binary}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("install gave %v", err)
		}
		a.hasRun(t, "vivaldi")
		wantText(t, a.lastFinding(t).String(), "there is no manifest for Vivaldi", "tabwire install")
		wantText(t, a.install(t, Options{}).String(), want, "Vivaldi: add the extension")
	}
}

func TestDoctorExplainsAnAbsentExtension(t *testing.T) {
	a := newAccount(t, linux)
	a.install(t, Options{Browsers: []string{"edge"}})
	r, err := a.readReceipt()
	must(t, err)
	d, dir := &doctor{Machine: a.Machine, receipt: r}, r.Targets[0].DataDir
	wantText(t, d.explainAbsence().String(), "none of these is running: Edge")

	must(t, os.Symlink(fmt.Sprintf("some-host-%d", os.Getpid()), filepath.Join(dir, "SingletonLock")))
	for extensions, want := range map[string]string{
		`{}`:                             "Load unpacked",
		`{"external_uninstalls":["ID"]}`: "it was removed from Edge",
		`{"settings":{"ID":{"path":"p","disable_reasons":[1]}}}`: "it is turned off in Edge",
		`{"settings":{"ID":{"path":"p","disable_reasons":1}}}`:   "it is turned off in Edge",
		`{"settings":{"ID":{"path":"p","disable_reasons":[]}}}`:  "has not connected",
		`{"settings":{"ID":{"path":"p"}}}`:                       "has not connected",
	} {
		put(t, filepath.Join(dir, "Profile 2", "Secure Preferences"),
			`{"extensions":`+strings.ReplaceAll(extensions, "ID", extension.ID())+`}`)
		wantText(t, d.explainAbsence().String(), want)
	}
}

// serveBrowsers answers on the account's socket as a service with these browsers, and one tab, would.
func (a account) serveBrowsers(t *testing.T, browsers ...protocol.BrowserInfo) {
	t.Helper()
	listener, err := net.Listen("unix", a.Socket)
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	results := map[string]any{
		protocol.MethodHello:  protocol.HelloResult{},
		protocol.MethodStatus: protocol.StatusResult{Browsers: browsers},
		protocol.MethodTabs:   protocol.TabsResult{Tabs: []protocol.Tab{{ID: 1}}},
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			wire.New(conn, wire.Options{
				Framing: wire.Lines(protocol.MaxRequestBytes),
				Handle:  func(_ context.Context, request wire.Request) (any, error) { return results[request.Method], nil },
			})
		}
	}()
}

func TestDoctorNamesAPauseOnlyInTheBrowserThatAgentsWouldUse(t *testing.T) {
	for _, c := range []struct {
		paused string
		want   []string
	}{
		{"current", []string{"BROKEN", "agents are paused", "Resume"}},
		{"other", []string{"listed the open tabs (1)"}},
	} {
		t.Run(c.paused, func(t *testing.T) {
			a := newAccount(t, linux)
			a.install(t, Options{Browsers: []string{"edge"}})
			r, err := a.readReceipt()
			must(t, err)
			a.serveBrowsers(t,
				protocol.BrowserInfo{Name: "current", Current: true, Paused: c.paused == "current"},
				protocol.BrowserInfo{Name: "other", Paused: c.paused == "other"},
			)
			d := &doctor{Machine: a.Machine, receipt: r}
			if got := d.checkExtension(t.Context()); !got.OK {
				t.Fatalf("a paused extension is still connected, but got %+v", got)
			}
			wantText(t, d.checkRoundTrip(t.Context()).String(), c.want...)
		})
	}
}
