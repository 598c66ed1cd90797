package firefox

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
)

func serveAs(site *harness.Site, path, contentType string, body []byte) {
	site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write(body)
	})
}

// userCancels closes a prompt of Firefox's own, which WebDriver cannot answer.
func userCancels(t *testing.T, page *harness.Target) {
	t.Helper()
	firefox, id := stack(t).Browser.BiDi, harness.JS(page.ID)
	harness.Eventually(t, "the prompt", func() (open bool) {
		firefox.Privileged(t, &open, "harness.hasDialog("+id+")")
		return open
	})
	page.CancelDialogs()
}

func TestWhatFirefoxShowsInItsOwnViewersIsRead(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{"/": `<p>Balance: 120 euros <a href="/statement" target="_blank">Open</a>`})
	tab := s.Open(t, site.URL("/"))
	s.CompilePDFReader(t)
	serveAs(site, "/statement", "application/pdf", tab.Printed())
	serveAs(site, "/account", "application/json", []byte(`{"owner": "Zoë"}`))
	tab.Act(harness.Click("a")).Has("new tab", "PDF")
	tab.Call("browser_read", nil).Has("Page 1", "Balance: 120")
	tab.Call("browser_screenshot", nil)
	tab.Navigate(site.URL("/account")).Has("Zoë")
	tab.Call("browser_tabs", args{"action": "close"})

	for path, text := range map[string]string{"/statement": "Balance: 120", "/account": "Zoë"} {
		id := s.Browser.UserOpens(t, site.URL(path))
		tab.Try("browser_read", args{"tabId": id}).Has("reload").Lacks(text)
		tab.Act(harness.Op("reload", ""))
		tab.Call("browser_read", nil).Has(text)
	}
}

func TestASiteThatFirefoxKeepsFromExtensionsIsNamedAndCanBeLeft(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{"/": `<button>Install</button>`})
	s.Browser.BiDi.Privileged(t, nil, `Services.prefs.setStringPref("extensions.webextensions.restrictedDomains", "store.test")`)
	tab := s.Open(t, site.URL("/"))
	tab.Try("browser_navigate", args{"url": site.On("store.test", "/")}).Refused("restricted_page").Has("Mozilla").Lacks("Install")
	tab.TryAct(harness.Click("button")).Refused("restricted_page")
	tab.Act(harness.Op("back", "")).Has("Install")
}

func TestALinksTabKeepsItsContainerAndTheUserTheirTab(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{
		"/":     `<script>document.cookie = "who=work"</script><a href="/next" target="_blank">Next</a>`,
		"/next": `<script>document.write("cookie " + document.cookie)</script>`,
	})
	users := s.Browser.UserOpens(t, site.URL("/next"))
	var id int
	s.Browser.BiDi.Privileged(t, &id, "harness.openInContainer("+harness.JS(site.On("work.test", "/"))+")")
	s.Browser.Worker(t).Await(fmt.Sprintf("chrome.tabs.get(%d).then((tab) => tab.url.includes('work.test') && tab.status === 'complete')", id))
	t.Cleanup(s.Browser.TabTarget(t, id).Close)
	agent := s.Dial(t)
	agent.Call("browser_act", args{"tabId": id, "ops": []args{harness.Click("a")}}).Has("new tab", "cookie who=work")
	agent.Navigate(site.On("work.test", "/next")).Has("who=work")
	agent.Call("browser_navigate", args{"url": site.On("work.test", "/next"), "new_tab": true}).Lacks("who=work")
	if got := s.Browser.ActiveTab(t); got != users {
		t.Errorf("tab %d is in front, not the user's", got)
	}
}

func TestASignInTakesNoFocusUntilItIsHandedOver(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{"/": `Start`})
	site.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		http.Error(w, "no", http.StatusUnauthorized)
	})
	users, tab := s.Browser.UserOpens(t, site.URL("/")), s.Open(t, site.URL("/"))
	tab.Try("browser_navigate", args{"url": site.URL("/private")}).Refused("dialog_open").Has("Staff")
	if got := s.Browser.ActiveTab(t); got != users {
		t.Errorf("tab %d is in front, not the user's", got)
	}
	tab.TryAct(harness.Op("handoff", "", "text", "Sign in", "timeout_ms", 1)).Refused("timeout")
	userCancels(t, tab.Target)
	tab.Await(`location.pathname === "/private"`)
	tab.Call("browser_read", nil).Has("no")
}

func TestNoFormIsSentAgainThatFirefoxAloneKnowsOf(t *testing.T) {
	s, site := stack(t), harness.Serve(t, harness.Pages{
		"/":          `<form method="post" action="/order?shop=1"><button id="order">Order</button></form>`,
		"/worker.js": `onfetch = (event) => event.respondWith(fetch(event.request))`,
	})
	var orders atomic.Int32
	site.HandleFunc("POST /order", func(w http.ResponseWriter, _ *http.Request) {
		orders.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "<!doctype html><title>Thanks</title>")
	})
	id := s.Browser.UserOpens(t, site.URL("/"))
	page, agent := s.Browser.TabTarget(t, id), s.Dial(t)
	page.Eval(`navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => order.click())`)
	page.Await(`document.title === "Thanks" && document.readyState === "complete"`)
	agent.Try("browser_act", args{"tabId": id, "ops": []args{harness.Op("reload", "")}}).Refused("unsupported").Has("not been reloaded")
	userCancels(t, page)
	agent.Act(harness.Op("back", ""))
	agent.TryAct(harness.Op("forward", ""))
	if got := orders.Load(); got != 1 {
		t.Errorf("the server took %d orders, want 1", got)
	}
}

func TestALinksTabGetsStrictCookiesOnlyOnItsPagesOwnHost(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<script>document.cookie = "strict=1; SameSite=Strict"; document.cookie = "lax=1; SameSite=Lax"</script><base target="_blank">
<a href="/echo">Own</a> <a href="http://bank.test:{{port}}/echo">Straight</a> <a href="/away">Redirected</a>`,
	})
	site.Handle("/away", http.RedirectHandler(site.On("bank.test", "/echo"), http.StatusFound))
	var requests atomic.Int32
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = fmt.Fprintf(w, "<!doctype html>sent [%s]", r.Header.Get("Cookie"))
	})
	tab := stack(t).Open(t, site.On("bank.test", "/"))
	tab.Navigate(site.On("forum.test", "/"))
	for link, cookies := range map[string]string{"Own": "[strict=1; lax=1]", "Straight": "[lax=1]", "Redirected": "[lax=1]"} {
		tab.Act(harness.Click("text="+link)).Has("new tab", cookies)
		tab.Call("browser_tabs", args{"action": "close"})
	}
	if got := requests.Load(); got != 3 {
		t.Errorf("the server got %d requests for three links", got)
	}
}

// Pages are held back for the hook, and a careless hold loses a part of about one in twenty.
func TestEveryPageArrivesWhole(t *testing.T) {
	const rows = 2500
	site := harness.Serve(t, harness.Pages{
		"/":     `<h1>Start</h1>`,
		"/long": "<table hidden>" + strings.Repeat("<tr><td><button>Row</button><td><input>", rows) + "</table><button>End</button>",
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Quiet = true
	for range 20 {
		tab.Navigate(site.URL("/long")).Has(`"End"`)
		tab.Want(`document.querySelectorAll("tr").length`, rows)
		tab.Navigate(site.URL("/")).Has("Start")
	}
}

func TestAnAnswerThatBreaksOffIsNoSuccessForThePage(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button onclick="get()">Get</button><script>
const outcomes = {};
const settle = (name, reading) => reading.then(() => (outcomes[name] = "whole"), () => (outcomes[name] = "failed"));
const byXHR = (url) => new Promise((onload, onerror) => {
	const request = Object.assign(new XMLHttpRequest(), { onload, onerror });
	request.open("GET", url);
	request.send();
});
async function get() {
	settle("short", fetch("/cut?type=text/plain&length=100").then((answer) => answer.text()));
	await settle("long", fetch("/cut?type=text/csv&length=9000").then((answer) => answer.text()));
	await settle("stream", fetch("/cut?type=application/x-ndjson").then((answer) => answer.text()));
	await settle("xhr", byXHR("/cut?type=text/html&length=9000"));
	await settle("json", fetch("/cut?type=application/json").then((answer) => answer.json()));
	await settle("head", fetch("/cut?type=text/plain&length=100", { method: "HEAD" }).then((answer) => answer.text()));
}</script>`})
	site.HandleFunc("/cut", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		w.Header()["Content-Length"] = r.Form["length"]
		_, _ = io.WriteString(w, `{"rows": [1, 2`)
		_ = http.NewResponseController(w).Flush()
		if r.Method != http.MethodHead {
			panic(http.ErrAbortHandler)
		}
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("button"))
	tab.Await(`outcomes.head`)
	tab.Want(`JSON.stringify(outcomes)`, `{"long":"failed","stream":"failed","xhr":"failed","json":"failed","head":"whole"}`)
}

func TestAnErrorWithNoContentIsNotBlamedOnTheNextPage(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<h1>Start</h1>`})
	site.HandleFunc("/nothing", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusNotFound)
		if r.FormValue("chunked") != "" {
			_ = http.NewResponseController(w).Flush()
		}
	})
	tab := stack(t).Open(t, site.URL("/"))
	for range 6 {
		for _, path := range []string{"/nothing", "/nothing?chunked=1"} {
			tab.Try("browser_navigate", args{"url": site.URL(path)}).Has("404")
			tab.Navigate(site.URL("/")).Has("Start").Lacks("nothing")
		}
	}
}
