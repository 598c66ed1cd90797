package guard

import (
	"net"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

// What denied pages hold, their paths and their host. Tests search for "sec", so that no reply can merely echo these.
var withheld = regexp.MustCompile(`(?i).{0,80}(secret|denied\.test).{0,80}`)

func tellsNothing(t *testing.T, reply harness.Reply) harness.Reply {
	t.Helper()
	// A picture's base64 could spell anything.
	typed := regexp.MustCompile(`"data":"[^"]*"`).ReplaceAllString(string(reply.Raw), "")
	if leak := withheld.FindString(reply.Text + "\n" + typed); leak != "" {
		t.Errorf("a reply gives away %q", leak)
	}
	return reply
}

// secretContent shows, logs and fetches secrets, and tells its outermost page of any input. It is red all over.
const secretContent = `<!doctype html><title>secret title</title><body style="background: red; margin: 0">
	<button style="all: unset; display: block; height: 30px">secret button</button><input value="secret value">
	<script>
		console.log("secret log");
		fetch("http://allowed.test:{{port}}/ping?secret-request", {mode: "no-cors"});
		for (const type of ["pointerdown", "keydown", "input"])
			addEventListener(type, () => { window.touched = true; top.postMessage("touched", "*") });
		addEventListener("message", ({data}) => data === "ask" && (window.answer = confirm("secret question")));
		top.postMessage("loaded", "*");
	</script>`

func deniedSite(t *testing.T) *harness.Site {
	site := harness.Serve(t, harness.Pages{
		"/":       `<title>Open</title><a href="/go">Onward</a> <a href="/go" target=_blank>Aside</a> <a href="/get">File</a>`,
		"/ping":   ``,
		"/secret": secretContent,
	})
	redirect(site, "/go", site.On("www.denied.test", "/secret"))
	redirect(site, "/get", site.On("denied.test", "/secret.txt"))
	site.HandleFunc("/secret.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write([]byte("secret"))
	})
	return site
}

// dismissDialog has the agent do so, or in Firefox the user, who alone can.
func dismissDialog(t *testing.T, tab *harness.Tab) {
	t.Helper()
	tellsNothing(t, tab.TryAct(op("dialog", "accept", false)))
	if harness.Firefox {
		tab.UserAnswers(false)
	}
}

// wantClosed tries every tool on a tab that shows a denied page.
func wantClosed(t *testing.T, d desk, client *harness.Client, tabID int) {
	t.Helper()
	refused := func(reply harness.Reply) { tellsNothing(t, reply).Refused("site_denied") }
	tryEveryLook(client, tabID, refused)
	for _, each := range []args{
		harness.Click("button"), op("click_text", "text", "sec"), op("click_xy", "x", 10, "y", 10), harness.Key("a"),
		harness.Type("input", "a"), op("scroll", "dy", 10), op("wait", "text", "sec"), op("wait", "text_gone", "zzz"),
		op("wait", "ms", 1), op("assert", "url_includes", "sec"), op("reload"),
		op("eval", "script", "touched = document.title"),
	} {
		refused(client.Try("browser_act", args{"tabId": tabID, "ops": []args{each}}))
	}
	tellsNothing(t, client.Try("browser_act", args{"tabId": tabID, "ops": []args{op("tool", "name", "any")}})).
		Matches(harness.ByBrowser("site rules", "site rules|page_tools"))
	tellsNothing(t, client.Call("browser_tabs", nil)).Has("tab " + strconv.Itoa(tabID) + " ")
	tellsNothing(t, client.Call("browser_status", args{"tabId": tabID}))
	d.Browser.TabTarget(t, tabID).Want(`[document.title, window.touched]`, []any{"secret title", nil})
}

func TestARedirectToADeniedSiteYieldsNothing(t *testing.T) {
	d := sharedDesk(t)
	site := deniedSite(t)
	tab := d.Open(t, site.On("allowed.test", "/"))
	tab.Try("browser_navigate", args{"url": site.On("DENIED.test.", "/")}).Refused("site_denied")
	tab.Want(`document.title`, "Open")

	tellsNothing(t, tab.TryAct(harness.Click("text=Onward"))).Refused("site_denied")
	tab.Await(`document.querySelector("input")`)
	wantClosed(t, d, tab.Client, tab.TabID)

	tab.Eval(`postMessage("ask")`)
	tab.Quiet = true
	harness.Eventually(t, "the dialog", func() bool {
		return tellsNothing(t, tab.Try("browser_observe", nil)).Kind == "dialog_open"
	})
	tab.Quiet = false
	tellsNothing(t, tab.TryAct(op("dialog", "accept", true))).Refused(harness.ByBrowser("site_denied", "unsupported"))
	dismissDialog(t, tab)
	tab.Await(`window.answer === false`)

	tellsNothing(t, tab.Act(op("back"))).Has("Open")
	tellsNothing(t, tab.TryAct(op("forward"))).Refused("site_denied")
	tab.Want(`document.title`, "Open")
	tellsNothing(t, tab.Try("browser_navigate", args{"url": site.On("allowed.test", "/go")})).Refused("site_denied")
	tab.Navigate(site.On("allowed.test", "/"))
	tellsNothing(t, tab.Act(harness.Click("text=File"))).Has("download")
	tryEveryLook(tab.Client, tab.TabID, func(reply harness.Reply) { tellsNothing(t, reply) })

	tellsNothing(t, tab.TryAct(harness.Click("text=Aside"))).Refused("site_denied")
	d.Browser.Find(t, "denied.test").Close()
}

func TestTheUsersDeniedTabsAndTheirPopupsYieldNothing(t *testing.T) {
	d := sharedDesk(t)
	site := deniedSite(t)
	site.Add("/secret-opener", `<title>secret title</title><button id=blank></button><button id=blob></button><script>
		const content = fetch("/secret").then(response => response.text());
		blank.onclick = async () => { const {document} = open(); document.title = "secret title"; document.body.innerHTML = await content };
		blob.onclick = async () => open(URL.createObjectURL(new Blob([await content], {type: "text/html"})));
	</script>`)
	client := d.Dial(t)
	opener := d.Browser.UserOpens(t, site.On("denied.test", "/secret-opener"))
	wantClosed(t, d, client, opener)
	tellsNothing(t, client.Try("browser_observe", nil)).Refused("site_denied")
	client.Try("browser_tabs", args{"action": "close", "tabId": opener}).Refused("site_denied")
	client.Try("browser_navigate", args{"tabId": opener, "url": "about:blank"}).Refused("site_denied")

	for _, kind := range []string{"blank", "blob"} {
		t.Run(kind, func(t *testing.T) {
			d.show(t, opener)
			userClicks(d.Browser.TabTarget(t, opener), "#"+kind)
			d.Browser.Worker(t).Await(`chrome.tabs.query({active: true}).then(([tab]) =>
				tab.id !== ` + strconv.Itoa(opener) + ` && tab.title === "secret title")`)
			popup := d.Browser.ActiveTab(t)
			t.Cleanup(d.Browser.TabTarget(t, popup).Close)
			wantClosed(t, d, d.Dial(t), popup)
		})
	}
}

func TestEvalOnABlankPageStaysThere(t *testing.T) {
	d := sharedDesk(t)
	site := deniedSite(t)
	tab := d.Open(t, "about:blank")
	// A blank page takes the origin of whoever opened it, and with the extension's a script could press Done.
	origin := op("eval", "script", "origin")
	blank, elsewhere := op("navigate", "url", "about:blank"), op("navigate", "url", site.URL("/"))
	tab.Act(origin).Has(`returned "null"`)
	if !tab.Refuses(t, "strict_eval", blank, origin) {
		tab.Act(blank, origin).Has(`returned "null"`)
	}
	emptied := d.Open(t, site.URL("/"))
	for _, moves := range [][]args{{blank}, {op("reload")}, {elsewhere, op("back")}} {
		emptied.TryAct(append(moves, op("eval", "script", "ran = true"))...).
			Refused(harness.ByBrowser("forbidden", "unsupported")).Has(harness.ByBrowser("new tab", "blank"))
		emptied.Want(`window.ran`, nil)
	}

	// Scripts go on arriving while the denied page replaces the blank one.
	tab.Eval(`void setTimeout(() => { location = ` + harness.JS(site.URL("/go")) + ` }, 100)`)
	tab.Quiet = true
	for range 10_000 {
		if tellsNothing(t, tab.TryAct(op("eval", "script", "document.title"))).Kind == "site_denied" {
			return
		}
	}
	t.Error("the tab never reached the denied site")
}

func TestRunSettingsOnlyNarrow(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{"/": `<title>secret</title>`})
	redirect(site, "/go", site.On("b.test", "/"))
	for name, run := range map[string]struct {
		settings        map[string]string
		allowed, denied []string
	}{
		"service": {nil, []string{"a.test", "notdenied.test"}, []string{"denied.test", "localhost"}},
		"wider":   {map[string]string{"TABWIRE_ALLOW_SITES": "*", "TABWIRE_DENY_SITES": "c.test"}, []string{"a.test"}, []string{"denied.test", "localhost", "c.test"}},
		"narrow":  {map[string]string{"TABWIRE_ALLOW_SITES": "a.test,denied.test"}, []string{"a.test"}, []string{"denied.test", "b.test", "www.a.test"}},
	} {
		t.Run(name, func(t *testing.T) {
			client := d.Connect(t)
			client.Call("hello", args{"settings": run.settings})
			tabID := client.Call("browser_tabs", args{"action": "new"}).TabID
			t.Cleanup(d.Browser.TabTarget(t, tabID).Close)
			for _, host := range run.allowed {
				client.Navigate(site.On(host, "/")).Has("secret")
			}
			for _, host := range run.denied {
				client.Try("browser_navigate", args{"url": site.On(host, "/")}).Refused("site_denied")
			}
			if name == "narrow" {
				tellsNothing(t, client.Try("browser_navigate", args{"url": site.On("a.test", "/go")})).Refused("site_denied")
				tellsNothing(t, client.Call("browser_tabs", nil)).Lacks("b.test")
			}
		})
	}
}

func TestTheServicesOwnAddressIsRefused(t *testing.T) {
	d := sharedDesk(t)
	_, port, err := net.SplitHostPort(d.httpAddr)
	must.Pass(t, err)
	site := harness.Serve(t, harness.Pages{"/": `<title>Open</title>`})
	redirect(site, "/go", "http://"+d.httpAddr+"/")
	tab := d.Open(t, site.URL("/"))
	for _, host := range []string{"127.0.0.1", "localhost", "ui.localhost", "127.1", "2130706433"} {
		tab.Try("browser_navigate", args{"url": "http://" + host + ":" + port + "/"}).Refused("site_denied").Has("own pages")
	}
	tab.Want(`document.title`, "Open")
	tab.Try("browser_navigate", args{"url": site.URL("/go")}).Refused("site_denied").Has("own pages")
	tryEveryLook(tab.Client, tab.TabID, func(reply harness.Reply) { reply.Refused("site_denied").Lacks(port) })
}
