package firefox

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// listeningSockets are those that a process has open for TCP connections.
func listeningSockets(t *testing.T, pid string) (lines []string) {
	t.Helper()
	descriptors, _ := filepath.Glob("/proc/" + pid + "/fd/*")
	if len(descriptors) == 0 {
		t.Fatalf("there is no process %q", pid)
	}
	v6, _ := os.ReadFile("/proc/net/tcp6")
	for line := range strings.Lines(string(must.Get(os.ReadFile("/proc/net/tcp"))) + string(v6)) {
		const state, inode, listening = 3, 9, "0A"
		for _, descriptor := range descriptors {
			fields := strings.Fields(line)
			if link, _ := os.Readlink(descriptor); fields[state] == listening && link == fmt.Sprintf("socket:[%s]", fields[inode]) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestTheBrowserCommandStartsFirefoxWithNoDebuggingPort(t *testing.T) {
	home := harness.NewHome(t, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	profile := filepath.Join(home.Dir, ".local/share/tabwire/firefox")
	harness.SeedFirefoxProfile(t, profile, nil)
	sent := make(chan string, 1)
	site := harness.Serve(t, harness.Pages{"/": `<form action="/greet" onsubmit="robot.value = navigator.webdriver">
		<label>Name <input name="who"></label><input type="hidden" name="robot"><button>Send</button></form>`})
	site.HandleFunc("/greet", func(w http.ResponseWriter, r *http.Request) {
		sent <- r.URL.RawQuery
		_, _ = w.Write([]byte("Hello"))
	})
	home.Serve(t)
	command := harness.Spawn(t, home.Command(t, "browser", "--browser", "firefox", "--headless"))
	t.Cleanup(command.Stop)
	home.AwaitBrowsers(t, 1)

	agent := home.Dial(t)
	page := agent.Navigate(site.URL("/"))
	agent.Act(harness.Type(page.Ref("Name"), "Ada"), harness.Click(page.Ref("Send"))).Has("Hello")
	if got := <-sent; got != "who=Ada&robot=false" {
		t.Errorf("the site got %q", got)
	}
	_, pid, _ := strings.Cut(must.Get(os.Readlink(filepath.Join(profile, "lock"))), "+")
	if sockets := listeningSockets(t, pid); len(sockets) > 0 {
		t.Errorf("Firefox listens on %q", sockets)
	}
	command.Stop()
	if _, err := os.Stat("/proc/" + pid); err == nil {
		t.Error("Firefox outlives the command")
	}
}

func TestTheBrowserCommandLeavesAUsersOwnProfileAlone(t *testing.T) {
	home := harness.NewHome(t)
	profile := filepath.Dir(harness.WriteFile(t, filepath.Join(home.Dir, "theirs", "compatibility.ini"), ""))
	exit := home.CLI(t, "browser", "--browser", "firefox", "--headless", "--user-data-dir", profile)
	harness.TextReply(t, exit.Stderr).Has("its preferences are yours", "tabwire install")
	if files := must.Get(os.ReadDir(profile)); exit.Code == 0 || len(files) != 1 {
		t.Errorf("it exited with %d, and the profile has %v", exit.Code, files)
	}
	harness.TextReply(t, home.CLI(t, "browser", "--browser", "safari").Stderr).Has("chromium or firefox")
}
