package entrances

import (
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

func TestClientAndServiceMeetWhateverTheirEnvironments(t *testing.T) {
	home := harness.NewHome(t, "TABWIRE_SOCKET=")
	home.Socket = endpoint.For(runtime.GOOS, home.Dir).Socket
	elsewhere := func() *harness.Home {
		var env []string
		for _, name := range []string{"TMPDIR", "XDG_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
			env = append(env, name+"="+t.TempDir())
		}
		return home.With(env...)
	}
	service := elsewhere().Serve(t)
	scrubbed := home.With()
	scrubbed.Env = []string{"HOME=" + home.Dir, "USERPROFILE=" + home.Dir}
	for _, client := range []*harness.Home{elsewhere(), scrubbed} {
		if info := client.CLI(t, "call", protocol.MethodServiceInfo, "--json"); !strings.Contains(
			info.Stdout, fmt.Sprintf(`"pid":%d,`, service.PID())) {
			t.Errorf("the client did not reach service %d", service.PID())
		}
	}
}

func TestABlockedSocketIsNamedAndStartsNoSecondService(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs a socket's mode to be enforced, and a way to drop root")
	}
	home := harness.NewHome(t)
	folder := filepath.Dir(home.Socket)
	// Root can open anything, so both ends run as an ordinary user, from a copy that such a user can reach.
	binary, err := os.ReadFile(harness.Binary(t))
	must.Pass(t, err)
	reachable := filepath.Join(home.Work, "tabwire")
	must.Pass(t, os.WriteFile(reachable, binary, 0o755))
	command := func(word string) *exec.Cmd {
		cmd := home.Command(t, word)
		cmd.Path = reachable
		must.Pass(t, harness.AsOrdinaryUser(cmd, filepath.Dir(folder), folder, home.Dir, home.Work, home.Temp))
		return cmd
	}
	service := harness.Spawn(t, command("serve"))
	service.Await(t, "the service to listen", home.Listening)
	must.Pass(t, os.Chmod(home.Socket, 0))

	status := command("status")
	output, _ := status.CombinedOutput()
	if text := string(output); status.ProcessState.ExitCode() != 3 ||
		!strings.Contains(text, "blocked") || strings.Contains(text, "not running") {
		t.Errorf("%v: %s", status.ProcessState, text)
	}
	must.Pass(t, os.Chmod(home.Socket, 0o600))
	if pid := home.ServicePID(); pid != service.PID() {
		t.Errorf("process %d serves the socket, want %d", pid, service.PID())
	}
}

// pathWithoutNode is a folder of links to every program on PATH but Node's.
func pathWithoutNode(t *testing.T) string {
	t.Helper()
	links := t.TempDir()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); !slices.Contains([]string{"node", "nodejs", "npm", "npx"}, name) {
				_ = os.Symlink(filepath.Join(dir, name), filepath.Join(links, name)) // The first of a name wins.
			}
		}
	}
	return links
}

const orderForm = `<title>Order</title><form action="/placed" method="post">
<label>Note <input name="note"></label> <label><input type="checkbox" name="gift"> Gift</label>
<label>Size <select name="size"><option>Small<option>Large</select></label> <button>Place order</button></form>`

func TestGoInstallGivesABinaryThatDrivesABrowserWithoutNode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	path := "PATH=" + pathWithoutNode(t)
	home := harness.NewHome(t, path)
	// Matching this test's own -trimpath lets the build come from the cache.
	info, _ := debug.ReadBuildInfo()
	trimmed := slices.Contains(info.Settings, debug.BuildSetting{Key: "-trimpath", Value: "true"})
	install := exec.Command("go", "install", fmt.Sprint("-trimpath=", trimmed), "./host/cmd/tabwire")
	install.Dir, install.Env = harness.Root(t), append(os.Environ(), path, "GOBIN="+home.Work)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	command := func(words ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(home.Work, "tabwire"), words...)
		cmd.Env, cmd.Dir = home.Env, home.Work
		return cmd
	}
	tabwire := func(words ...string) harness.Reply {
		t.Helper()
		output, err := command(words...).CombinedOutput()
		if err != nil {
			t.Fatalf("tabwire %s: %v\n%s", words, err, output)
		}
		return harness.TextReply(t, string(output))
	}

	site := harness.Serve(t, harness.Pages{"/": orderForm})
	orders := make(chan string, 4)
	site.HandleFunc("POST /placed", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		orders <- r.PostForm.Encode()
		_, _ = fmt.Fprint(w, "<!doctype html><h1>Order placed</h1>")
	})
	browser := harness.Spawn(t, command("browser", "--headless", "--", harness.ResolverFlag, "--disable-background-networking"))
	t.Cleanup(browser.Stop)
	browser.Await(t, "its relay to start the service", home.Listening)
	home.AwaitBrowsers(t, 1)

	page := tabwire("navigate", site.Addr())
	tabwire("type", page.Ref("Note"), "two teapots")
	tabwire("check", page.Ref("Gift"))
	tabwire("select", page.Ref("Size"), "Large")
	tabwire("click", page.Ref("Place order"))
	tabwire("assert", "--contains", "Order placed")
	if len(orders) != 1 {
		t.Fatalf("the site got %d orders", len(orders))
	}
	if order := <-orders; order != "gift=on&note=two+teapots&size=Large" {
		t.Errorf("the site got %s", order)
	}

	tabwire("screenshot", "page.jpg")
	file, err := os.Open(filepath.Join(home.Work, "page.jpg"))
	must.Pass(t, err)
	defer func() { _ = file.Close() }()
	_, err = jpeg.Decode(file)
	must.Pass(t, err)
}
