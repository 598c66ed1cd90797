package sessions

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/host/internal/records"
	"tabwire/protocol"
)

func TestSignUpOverStdioWithOnlyTheBinaryAndABrowser(t *testing.T) {
	shop := serveShop(t)
	home := harness.NewHome(t)
	// The exception is this client's own; the service, started on demand, has none.
	id := shop.signUp(t, &home.With(allowing(shop.Site)).TypeScriptMCP(t).Agent)

	record := recordOf(t, home, id)
	if record.Reason != records.ReasonAgent || record.Owner == "" || record.Title != "Sign up" || record.Actions != 5 ||
		len(record.Refused) != 0 || !record.Closed.After(record.Opened) {
		t.Errorf("the record is %+v", record)
	}
	harness.TextReply(t, home.CLI(t, "sessions").Stdout).Has(id, "the agent closed it")
	harness.TextReply(t, home.CLI(t, "sessions", "show", id).Stdout).Has("browser.fill", "Create account")
	wantNothingLeft(t, home)
	must.Pass(t, filepath.WalkDir(home.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "tr0ub4dor") {
			t.Errorf("the password is in %s", path)
		}
		return nil
	}))
}

func TestEveryToolWorksInTheRunsLatestSession(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<title>Parcels</title><h1>Track a parcel</h1><p>Parcels leave at noon.</p>
			<form onsubmit="event.preventDefault(); setTimeout(() => out.textContent = 'Found ' + n.value, 900)">
				<label>Parcel number <input id="n"></label><button>Look up</button>
			</form><p id="out"></p>
			<button onmouseenter="window.hovered = true">Help</button>
			<a href="/other" target="_blank">Other</a> <a href="/label.txt" download>Label</a>
			<input type="file" id="file"><script>console.log("ready to track")</script>`,
		"/other":     `<title>Other</title><button>Elsewhere</button>`,
		"/label.txt": "fragile",
	})
	site.HandleFunc("/challenge", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Proxy-Authenticate", `Basic realm="Tabwire"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	})
	site.HandleFunc("/sign-out", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Clear-Site-Data", `"*"`)
		_, _ = w.Write([]byte("<!doctype html><h1>Signed out</h1>"))
	})
	home := serve(t, allowing(site))
	agent := home.Dial(t)
	agent.Try("browser.snapshot", nil).Refused("no_session").Has("browser.open")

	id := idOf(t, agent.Call("browser.open", args{"viewport": args{"width": 800, "height": 500}}))
	agent.Call("browser.navigate", args{"url": site.URL("/")}).Has(`- textbox "Parcel number"`)
	agent.Call("browser_status", nil).Lacks("Parcels")
	agent.Try("browser_observe", nil).Refused("no_extension")

	agent.Call("browser.snapshot", args{"selector": "form"}).Has("Look up").Lacks("Help")
	agent.Call("browser.snapshot", args{"find": "help"}).Has("Help").Lacks("Look up")
	agent.Call("browser.fill", args{"selector": "#n", "value": "TW-7"})
	agent.Call("browser.press", args{"key": "Enter"})
	agent.Call("browser.wait", args{"text": "Found TW-7"})
	agent.Call("browser.hover", args{"selector": "text=Help"})
	agent.Call("browser.read", nil).Has("Parcels leave at noon.")
	agent.Call("browser.logs", args{"kind": "console"}).Has("ready to track")
	upload := harness.WriteFile(t, filepath.Join(home.Work, "note.txt"), "hello")
	agent.Call("browser.act", args{"ops": []args{
		harness.Upload("#file", upload),
		{"op": "eval", "script": "[hovered, innerWidth, innerHeight, file.files[0].size].join('/')"},
	}}).Has("true/800/500/5")
	var shot protocol.SessionScreenshotResult
	agent.Call("browser.screenshot", nil).Decode(&shot)
	if shot.Width != 800 || shot.Height != 500 || shot.Data == "" || shot.Session != id {
		t.Errorf("the screenshot is %dx%d, of %q", shot.Width, shot.Height, shot.Session)
	}

	agent.Try("browser.click", args{"selector": "button"}).Refused("ambiguous").Has("Look up", "Help")
	agent.Try("browser.click", args{"selector": "#none", "timeout_ms": 50}).Refused("not_found")
	agent.Try("browser.click", args{"selector": "#n", "timeout_ms": 60001}).Refused("invalid_params")

	var clicked protocol.SessionActResult
	agent.Call("browser.click", args{"selector": "text=Label"}).Decode(&clicked)
	if len(clicked.Downloads) != 1 || !strings.Contains(clicked.Downloads[0], id) {
		t.Fatalf("downloads = %v", clicked.Downloads)
	}
	agent.Call("browser.click", args{"selector": "text=Other"}).Has("new tab", "Elsewhere")
	agent.Call("browser.tabs", nil).Has("Parcels", "Other")

	// No site can sign the browser out of the gateway, by clearing its data or by posing as the proxy.
	agent.Call("browser.navigate", args{"url": site.URL("/sign-out")}).Has("Signed out")
	agent.Try("browser.navigate", args{"url": site.URL("/challenge")}).Refused("load_failed")
	agent.Call("browser.navigate", args{"url": site.URL("/other")}).Has("Elsewhere")

	agent.Call("browser.close", nil)
	agent.Try("browser.snapshot", nil).Refused("session_closed").Has(id, "the agent closed it")
	if data, err := os.ReadFile(clicked.Downloads[0]); err != nil || string(data) != "fragile" {
		t.Errorf("after closing, the download is %q, %v", data, err)
	}
}

func TestWithNoBrowserOpenSaysWhatToInstallAndTakesNoPlace(t *testing.T) {
	home := serve(t, "TABWIRE_MAX_SESSIONS=1", "TABWIRE_CHROME="+filepath.Join(t.TempDir(), "missing"))
	agent := home.Dial(t)
	for range 2 {
		agent.Try("browser.open", nil).Refused("no_browser").Has("TABWIRE_CHROME")
	}
	harness.TextReply(t, home.CLI(t, "sessions").Stdout).Has("No sessions")
}

func TestAdviceInAReplyNamesASessionsOwnTools(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button>Hello</button>`})
	agent := serve(t, allowing(site)).Dial(t)
	agent.Call("browser.open", args{"url": site.URL("/"), "view": "table"})
	agent.Call("browser.snapshot", args{"find": "Goodbye"}).Has("browser.read with find").Lacks("browser_")
}

func TestAnIdleBatchDoesNotRepeatTheTree(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<h1>Depot</h1><p id="news">Quiet</p><button>Dead</button><a href="#">One</a>
<button onclick="news.append('!')">Live</button>`})
	agent := serve(t, allowing(site)).Dial(t)
	agent.Call("browser.open", args{"text": true})
	agent.Call("browser.navigate", args{"url": site.URL("/")}).Has("Depot").Lacks("text:\n")
	dead := []args{harness.Click("text=Dead")}
	agent.Call("browser.click", args{"selector": "text=Dead"}).Matches(`page did NOT change$`)
	agent.Call("browser.act", args{"ops": dead, "text": true}).Has("Depot")
	agent.Call("browser.click", args{"selector": "text=Live"}).Has("page changed", "Depot")
	// What a search did not show of a change is told by the next batch.
	agent.Call("browser.act", args{"ops": []args{harness.Click("text=Live")}, "find": "one"})
	agent.Call("browser.act", args{"ops": dead}).Has("# as before", "Quiet!!").Lacks("Depot")
}
