//go:build linux

package install_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/extension"
	"tabwire/host/e2e/harness"
)

// installDeb builds the .deb as a release does, and has dpkg install it below a root of the account's own.
func (a *account) installDeb(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("dpkg"); err != nil {
		t.Skip("installing a .deb needs dpkg")
	}
	harness.NeedMicromamba(t, "PDFium's licences")
	dist := t.TempDir()
	run(t, "make", "-C", harness.Root(t), "linux-package", "FORMAT=deb", "ARCH="+runtime.GOARCH,
		"BINARY="+harness.Binary(t), "DIST="+dist)
	debs, _ := filepath.Glob(filepath.Join(dist, "tabwire_*.deb"))
	harness.WriteFile(t, filepath.Join(a.Work, "var/lib/dpkg/status"), "")
	a.dpkg(t, append([]string{"--install"}, debs...)...).Has("run this as yourself")
	a.dpkg(t, "--status", "tabwire").Has("install ok installed")
	harness.TextReply(t, string(read(t, filepath.Join(a.Work, "usr/share/doc/tabwire/NOTICES.txt")))).
		Has("The Go Authors", "wazero", "Evan Wallace", "PDFium Authors", "The FreeType Project LICENSE", "playwright-core")
}

func (a *account) dpkg(t *testing.T, args ...string) harness.Reply {
	t.Helper()
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin:/sbin") // It insists on finding ldconfig.
	return run(t, "dpkg", append([]string{"--root=" + a.Work, "--log=" + os.DevNull, "--force-script-chrootless", "--force-not-root"}, args...)...)
}

func run(t *testing.T, program string, args ...string) harness.Reply {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
	return harness.TextReply(t, string(output))
}

// submitOverMCP fills in a form, and judges by what the site's server receives.
func (a *account) submitOverMCP(t *testing.T, typed string) {
	t.Helper()
	var received atomic.Value
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/greet" {
			received.Store(r.FormValue("who"))
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(`<form action="/greet"><label>Name <input name="who"></label><button>Send</button></form>`))
	}))
	defer site.Close()
	agent := harness.ConnectMCP(t, &mcp.CommandTransport{Command: a.command(t, a.binary, "mcp")})
	defer agent.Close()
	page := agent.Call("browser_navigate", harness.Args{"url": site.URL + "/?access=hush-hush", "new_tab": true})
	agent.Call("browser_act", harness.Args{
		"ops": []harness.Args{harness.Type(page.Ref("Name"), typed), harness.Click(page.Ref("Send"))},
	})
	harness.Eventually(t, "the form to arrive", func() bool { return received.Load() == typed })
}

func TestFromThePackageToATabAndBack(t *testing.T) {
	a := newAccount(t)
	a.installDeb(t)
	harness.TextReply(t, string(read(t, filepath.Join(a.Work, "usr/lib/mozilla/native-messaging-hosts/dev.tabwire.host.json")))).
		Has("/usr/bin/tabwire", extension.FirefoxID)
	a.want(t, 1, "doctor", "BROKEN  manifest", "there is no manifest", "tabwire install")
	a.want(t, 0, "install", filepath.Join(a.profile, "NativeMessagingHosts/dev.tabwire.host.json"),
		"claude mcp add --scope user tabwire -- "+a.binary+" mcp")
	entries, _ := filepath.Glob(filepath.Join(a.profile, "External Extensions/*.json"))
	if len(entries) != 1 {
		t.Fatalf("the browser is offered %q", entries)
	}
	id := strings.TrimSuffix(filepath.Base(entries[0]), ".json")

	browser := a.startChromium(t)
	a.await(t, "doctor", "ok      round trip")
	a.submitOverMCP(t, "Wilhelmina")
	history := a.want(t, 0, "history", "browser_navigate", `"Name"`, `"Send"`, "/greet")
	stored := string(read(t, filepath.Join(a.paths.State, "history/calls.jsonl")))
	for _, private := range []string{"Wilhelmina", "hush-hush"} {
		if strings.Contains(history+stored, private) {
			t.Errorf("the history holds %q:\n%s", private, stored)
		}
	}

	// An upgrade replaces the service with nobody asking, and the extension when the browser restarts.
	a.putBinary(t, anotherBuild(t, read(t, a.binary)))
	a.await(t, "doctor", "with another build of the extension")
	a.want(t, 0, "service status --json", `"outdated":false`)
	browser.Stop()
	browser = a.startChromium(t)
	// The old one may connect before the browser has found the new.
	harness.Eventually(t, "the browser to take the new extension", func() bool {
		report, status := a.try(t, "doctor")
		return status == 0 && !strings.Contains(report, "another build")
	})
	a.submitOverMCP(t, "Again")

	a.want(t, 0, "uninstall", "Removed:", entries[0])
	if left := a.traces("tabwire", id+".json"); len(left) > 0 || a.Listening() {
		t.Errorf("left %q, and the service listens: %v", left, a.Listening())
	}
	browser.Stop()
	a.startChromium(t)
	defer func() { t.Logf("left: %q", a.traces(id)) }()
	harness.Eventually(t, "the browser to drop its copy", func() bool { return len(a.traces(id)) == 0 })
	if a.Listening() {
		t.Error("the browser started the service again")
	}
	a.dpkg(t, "--purge", "tabwire")
	if _, err := os.Stat(a.binary); err == nil {
		t.Error("dpkg left the binary")
	}
}
