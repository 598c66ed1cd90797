package harness

import (
	"bufio"
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tabwire/extension"
	"tabwire/host/internal/launcher"
	"tabwire/host/internal/must"
	"tabwire/installer"
)

// ResolverFlag sends every name under .test to this machine, and resolves no other but localhost.
const ResolverFlag = "--host-resolver-rules=" +
	"MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

// Options describe a browser, and for Start and Shared the service's settings too.
type Options struct {
	// Env holds NAME=value settings for the service and its clients.
	Env []string
	// Headed opens real windows under Xvfb, with background tabs throttled as they are for a user.
	Headed bool
	// Display is the screen that they open on, if the test has started one.
	Display string
	// Packed installs the extension as a CRX, which has no access to files.
	Packed bool
	// Profile names the profile folder within the home. A name used again restarts that profile.
	Profile     string
	Flags       []string
	Preferences map[string]any
	// Firefox starts Firefox, whichever browser is under test, and Chromium the reverse.
	Firefox, Chromium bool
	// FirefoxPreferences are all that Firefox is given. It takes no Flags or Preferences, and is always packed.
	FirefoxPreferences map[string]any
}

// Browser is a user's browser, with a connection that owes nothing to the extension: DevTools, or BiDi for Firefox.
type Browser struct {
	*launcher.Browser
	*DevTools
	BiDi        *BiDi
	ExtensionID string
	ProfileDir  string
	Downloads   string

	judge judge
}

// Launch starts a browser in this home. Its extension connects a moment later: see AwaitBrowsers.
func (h *Home) Launch(t testing.TB, o Options) *Browser {
	t.Helper()
	b := &Browser{ExtensionID: extension.ID(), Downloads: filepath.Join(h.Dir, "Downloads")}
	b.ProfileDir = filepath.Join(h.root, "profile-"+o.Profile)
	if o.Profile == "" {
		b.ProfileDir = shortTempDir(t)
	}
	if o.Firefox || Firefox && !o.Chromium {
		h.launchFirefox(t, b, o)
		return b
	}
	options := launcher.Options{
		Executable:   os.Getenv("TABWIRE_CHROME"),
		ProfileDir:   b.ProfileDir,
		ExtensionDir: filepath.Join(h.root, "extension"),
		HostPath:     Binary(t),
		Headless:     !o.Headed,
		Throwaway:    true,
		URL:          "about:blank",
		Flags:        slices.Concat([]string{ResolverFlag, "--remote-debugging-port=0", "--window-size=1280,900"}, o.Flags),
		Env:          slices.Concat(blankInherited(), h.Env),
		Preferences:  map[string]any{"download.default_directory": b.Downloads},
	}
	maps.Copy(options.Preferences, o.Preferences)
	if o.Headed && runtime.GOOS == "linux" {
		options.Env = append(options.Env, "DISPLAY="+o.display(t))
		options.Flags = append(options.Flags, "--ozone-platform=x11")
	}
	if o.Packed {
		b.ExtensionID = h.installPacked(t, options)
		options.ExtensionDir = ""
	}
	must.Pass(t, os.RemoveAll(filepath.Join(b.ProfileDir, activePortFile)))
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	var err error
	b.Browser, err = launcher.Start(ctx, options)
	must.Pass(t, err)
	t.Cleanup(b.Kill)
	b.DevTools = ConnectDevTools(t, b.ProfileDir)
	b.judge = b.DevTools
	return b
}

// Targets lists the browser's pages, cross-site frames and workers. Firefox lists every frame.
func (b *Browser) Targets(t testing.TB) []*Target {
	t.Helper()
	return listTargets(t, b.judge)
}

// Find waits for the last of Targets whose URL contains part.
func (b *Browser) Find(t testing.TB, part string) *Target {
	t.Helper()
	return findTarget(t, b.judge, part)
}

// ExtensionURL is the address of one of the extension's files.
func (b *Browser) ExtensionURL(t testing.TB, name string) string {
	t.Helper()
	origin := "chrome-extension://" + b.ExtensionID + "/"
	if b.BiDi != nil {
		b.BiDi.Privileged(t, &origin, "harness.origin()")
	}
	return origin + name
}

// blankInherited hides the developer's own settings, which the launcher would pass on to the relay.
func blankInherited() []string {
	var env []string
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TABWIRE_") || strings.HasPrefix(name, "XDG_") {
			env = append(env, name+"=")
		}
	}
	return env
}

func (h *Home) installPacked(t testing.TB, o launcher.Options) (id string) {
	t.Helper()
	must.Pass(t, extension.Write(o.ExtensionDir))
	crx, err := installer.PackCRX(os.DirFS(o.ExtensionDir), filepath.Join(h.root, "crx"))
	must.Pass(t, err)
	_, err = installer.WriteExternalExtension(o.ProfileDir, crx)
	must.Pass(t, err)
	_, err = installer.WriteHostManifest(o.ProfileDir, o.HostPath, crx.ID)
	must.Pass(t, err)
	return crx.ID
}

func (o Options) display(t testing.TB) string {
	if o.Display != "" {
		return o.Display
	}
	return Xvfb(t)
}

// Xvfb starts a virtual screen and returns the value for DISPLAY.
func Xvfb(t testing.TB) string {
	t.Helper()
	reader, writer, err := os.Pipe()
	must.Pass(t, err)
	defer func() { _ = reader.Close() }()
	cmd := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	cmd.ExtraFiles = []*os.File{writer}
	server := Spawn(t, cmd)
	t.Cleanup(server.Stop)
	must.Pass(t, writer.Close())
	number, err := bufio.NewReader(reader).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %s", server.Output())
	}
	return ":" + strings.TrimSpace(number)
}

// Worker is the extension's service worker. Evaluating there reaches chrome.tabs and the rest.
func (b *Browser) Worker(t testing.TB) *Target {
	t.Helper()
	if b.BiDi != nil {
		return b.Find(t, b.ExtensionURL(t, "_generated_background_page.html"))
	}
	return b.Find(t, b.ExtensionURL(t, "worker.js"))
}

// KillWorker stops the extension's worker as the browser does, with no warning.
func (b *Browser) KillWorker(t testing.TB) {
	t.Helper()
	if b.BiDi != nil {
		b.BiDi.Privileged(t, nil, "harness.stopBackground()")
		return
	}
	b.Send(t, "Target.closeTarget", Args{"targetId": b.Worker(t).ID}, nil)
}

// KillRelay is kill -9 for the native-messaging host that this browser started.
func (b *Browser) KillRelay(t testing.TB) {
	t.Helper()
	var pids string
	Eventually(t, "a relay", func() bool {
		pids, _ = output("", "pgrep", "-P", strconv.Itoa(b.PID()), "-f", b.ExtensionID)
		return pids != ""
	})
	for field := range strings.FieldsSeq(pids) {
		pid, err := strconv.Atoi(field)
		must.Pass(t, err)
		kill(pid)
	}
}

// TabTarget is the page in the tab with this id.
func (b *Browser) TabTarget(t testing.TB, tabID int) *Target {
	t.Helper()
	if b.BiDi != nil {
		target := &Target{judge: b.judge, t: t}
		b.BiDi.Privileged(t, target, "harness.tab("+JS(tabID)+")")
		return target
	}
	var id string
	b.Worker(t).EvalInto(&id, "chrome.debugger.getTargets().then(all => all.find(t => t.tabId === "+
		strconv.Itoa(tabID)+").id)")
	return &Target{ID: id, judge: b.judge, t: t}
}

// ActiveTab is the id of the tab that the user sees in the window that had focus last.
func (b *Browser) ActiveTab(t testing.TB) int {
	t.Helper()
	var id int
	b.Worker(t).EvalInto(&id, "chrome.tabs.query({active: true, lastFocusedWindow: true}).then(([tab]) => tab.id)")
	return id
}

// UserOpens opens a page in front, as the user would, and returns its tab id once it has loaded.
func (b *Browser) UserOpens(t testing.TB, url string) int {
	t.Helper()
	var id int
	worker := b.Worker(t)
	worker.EvalInto(&id, "chrome.tabs.create({url: "+JS(url)+"}).then(tab => tab.id)")
	// In Firefox a new tab is at first a blank page that is complete.
	worker.Await("chrome.tabs.get(" + JS(id) + ").then(tab => tab.status === 'complete' && (tab.url !== 'about:blank' || tab.url === " + JS(url) + "))")
	t.Cleanup(b.TabTarget(t, id).Close)
	return id
}

// AddExtension loads another extension from its folder, as one that the user has.
func (b *Browser) AddExtension(t testing.TB, dir string) {
	t.Helper()
	if b.BiDi == nil {
		must.Pass(t, b.LoadExtension(t.Context(), dir))
		return
	}
	path, err := filepath.Abs(dir)
	must.Pass(t, err)
	b.BiDi.Command(t, "webExtension.install", Args{"extensionData": Args{"type": "path", "path": path}}, nil)
}
