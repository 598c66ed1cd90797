//go:build linux

package released

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
)

// leaves gives each value in a JSON text by its path.
func leaves(text string) map[string]any {
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, member := range value {
				walk(path+"."+name, member)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, ".", i), item)
			}
		default:
			found[path] = value
		}
	}
	var whole any
	must.Do(json.Unmarshal([]byte(text), &whole))
	walk("", whole)
	return found
}

func TestRecordsHistoryAndTokensReadAsTheyDid(t *testing.T) {
	a := restore(t)
	a.Serve(t)
	for name, command := range map[string]string{
		"sessions.json": "sessions", "show.json": "sessions show " + a.closed.Session,
		"history.json": "history", "tokens.json": "token list",
	} {
		now := leaves(succeed(t, a.Home, strings.Fields(command+" --json")...))
		for path, want := range leaves(a.said(name)) {
			if now[path] != want {
				t.Errorf("tabwire %s: %s is %v, and was %v", command, path, now[path], want)
			}
		}
	}
}

func TestLinksAndTokensStillOpen(t *testing.T) {
	a := restore(t)
	origin := a.serveHTTP(t)
	for _, recording := range append(a.closed.Videos, *a.closed.Trace) {
		link := must.Get(url.Parse(recording.URL)).Path
		if response, _ := fetch(t, http.MethodGet, origin+link, nil); response.StatusCode >= http.StatusBadRequest {
			t.Errorf("%s answers %s", link, response.Status)
		}
		_, body := fetch(t, http.MethodGet, origin+strings.Replace(link, "/traces/", "/recordings/", 1), nil)
		if body != read("testdata/"+path.Base(link)) {
			t.Errorf("%s is not the stored file: %.200q", link, body)
		}
	}
	harness.TypeScriptMCPOverHTTP(t, origin+"/mcp", a.said("token")).
		Try("browser.snapshot", args{"session": "s-aaaaaaaaaa"}).Has("there is no session")
}

func TestFlowsStillRunAndCount(t *testing.T) {
	a := restore(t)
	orders, visits := make(chan string, 9), make(chan string, 9)
	a.site.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		visits <- r.URL.RawQuery
		_, _ = fmt.Fprint(w, `<!doctype html><form action="/done" method="post"><label>Note <input name="note"></label>
			<label>Password <input type="password" name="password"></label><button>Order</button></form>`)
	})
	a.site.HandleFunc("/done", func(w http.ResponseWriter, r *http.Request) {
		orders <- r.FormValue("note") + " " + r.FormValue("password")
		_, _ = fmt.Fprint(w, `<!doctype html><h1>Order placed</h1>`)
	})
	// Only the env file lets a session reach the site.
	succeed(t, a.Home, "run", "count.yaml")
	succeed(t, a.With("FLOW_PASSWORD=open-sesame"), "run", "order.yaml")
	if len(orders) != 1 || <-orders != "teapot open-sesame" || <-visits != "run=2" {
		t.Error("the site did not see the flow's second run, and then one order")
	}
	if again := succeed(t, a.Home, "flow", "export", a.closed.Session); again != read(filepath.Join(a.Work, "order.yaml")) {
		t.Errorf("the stored session now exports as:\n%s", again)
	}
}

func TestAProfileAndItsNamedRunCarryOn(t *testing.T) {
	a := restore(t)
	a.site.Add("/", `<button>Order</button>`)
	saved, stored := leaves(a.said("history.json")), leaves(read(filepath.Join(filepath.Dir(a.Socket), "runs.json")))
	a.Serve(t)
	browser := a.Launch(t, harness.Options{})
	a.AwaitBrowsers(t, 1)
	browser.Worker(t).Eval(`chrome.storage.local.set(` + a.said("storage.json") + `).then(() => true)`)
	browser.KillWorker(t)

	agent := a.Connect(t)
	var hello protocol.HelloResult
	agent.Call("hello", args{"run": "errands"}).Decode(&hello)
	if hello.RunID != saved[".calls.0.run_id"] {
		t.Fatalf("the run is %s, and was %v", hello.RunID, saved[".calls.0.run_id"])
	}
	harness.Eventually(t, "the profile under its name", func() bool {
		var status protocol.StatusResult
		agent.Call("browser_status", nil).Decode(&status)
		return len(status.Browsers) == 1 && status.Browsers[0].Name == "Work"
	})
	// Its tab went with the browser that the release drove, and its refs must never be given out again.
	agent.Try("browser_observe", nil).Refused("run_lost")
	ref := agent.Navigate(a.site.URL("/")).Ref("Order")
	if ceiling := stored[".runs."+hello.RunID+".ref_ceiling"].(float64); must.Get(strconv.Atoi(ref[1:])) < int(ceiling) {
		t.Errorf("the run got %s, below %v", ref, ceiling)
	}
	// The profile's settings block the first, and the env file the second.
	for _, host := range []string{"www.bank.test", "www.denied.test"} {
		agent.Try("browser_navigate", args{"url": a.site.On(host, "/")}).Refused("site_denied")
	}
}

func TestUninstallFollowsTheReceipt(t *testing.T) {
	a := restore(t)
	// Only the receipt knows of this profile.
	registered := func() []string { return must.Get(filepath.Glob(filepath.Join(a.Work, "profile", "*", "*.json"))) }
	if len(registered()) != 2 {
		t.Fatalf("the profile starts with %q", registered())
	}
	if succeed(t, a.Home, "uninstall"); len(registered()) != 0 {
		t.Errorf("left %q", registered())
	}
}
