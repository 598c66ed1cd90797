package truth

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

var draftPages = harness.Pages{
	"/": `<textarea id="draft" aria-label="Draft">mine</textarea><button id="send" onclick="sent = true">Send</button>
<a href="/?second" target="_blank">More</a><script>sent = false</script>`,
}

var overwriteDraft = harness.Args{"ops": []harness.Args{harness.Type("#draft", "oops"), harness.Click("#send")}}

// usersDraft is a tab in front that looks like the agent's own. What it returns checks that nothing has touched it.
func usersDraft(t *testing.T, browser *harness.Browser, site *harness.Site) (id int, untouched func()) {
	id = browser.UserOpens(t, site.URL("/?users"))
	page := browser.TabTarget(t, id)
	t.Cleanup(page.Close)
	return id, func() {
		t.Helper()
		page.Want("[draft.value, sent, location.search]", []any{"mine", false, "?users"})
	}
}

func userClosesTab(t *testing.T, browser *harness.Browser, id int) {
	browser.Worker(t).Eval(fmt.Sprintf("chrome.tabs.remove(%d)", id))
}

func wantEveryCallRefused(agent *harness.Agent, kind, reason string) {
	for range 2 {
		agent.Try("browser_act", overwriteDraft).Refused(kind).Has(reason)
		for _, tool := range []string{"browser_observe", "browser_read", "browser_screenshot", "browser_logs"} {
			agent.Try(tool, nil).Refused(kind).Has(reason)
		}
		agent.Try("browser_assert", harness.Args{"contains": "Send"}).Refused(kind).Has(reason)
		agent.TryAct(harness.Op("reload", "")).Refused(kind).Has(reason)
		agent.Try("browser_tabs", harness.Args{"action": "close"}).Refused(kind).Has(reason)
		agent.Call("browser_tabs", nil).Lacks("target")
		agent.Call("browser_status", nil).Has(reason).Lacks("active tab")
	}
}

func TestAClosedTargetFailsEveryCallUntilAnotherIsTaken(t *testing.T) {
	stack, site := harness.Shared(t, harness.Options{}), harness.Serve(t, draftPages)
	tab := stack.Open(t, site.URL("/"))
	users, untouched := usersDraft(t, stack.Browser, site)
	userClosesTab(t, stack.Browser, tab.TabID)
	wantEveryCallRefused(&tab.Agent, "tab_closed", "was closed")

	fresh := tab.Navigate(site.URL("/?again")).Has("new tab")
	tab.Call("browser_act", overwriteDraft)
	stack.Browser.TabTarget(t, fresh.TabID).Want("[draft.value, sent]", []any{"oops", true})

	// Its own closing gives a run no right to the user's tab either.
	tab.Call("browser_tabs", harness.Args{"action": "close"})
	wantEveryCallRefused(&tab.Agent, "tab_closed", "was closed")
	batch := tab.Act(harness.Op("navigate", "", "url", site.URL("/?batch")), harness.Click("#send"))
	stack.Browser.TabTarget(t, batch.TabID).Want("sent", true)
	untouched()

	userClosesTab(t, stack.Browser, batch.TabID)
	tab.Call("browser_tabs", harness.Args{"action": "select", "tabId": users})
	if got := tab.Observe().TabID; got != users {
		t.Errorf("the target is tab %d, not the one selected", got)
	}
}

func TestInputForAClosedTabNeverGoesToItsOpener(t *testing.T) {
	stack, site := harness.Shared(t, harness.Options{}), harness.Serve(t, draftPages)
	tab := stack.Open(t, site.URL("/"))
	userClosesTab(t, stack.Browser, tab.Act(harness.Click("text=More")).Has("new tab").TabID)
	for range 3 {
		tab.Try("browser_act", overwriteDraft).Refused("tab_closed").Has("opener")
	}
	tab.Want("[draft.value, sent]", []any{"mine", false})
}

func TestALostTargetStaysLostAcrossRestarts(t *testing.T) {
	home, site := harness.NewHome(t), harness.Serve(t, draftPages)
	home.Serve(t)
	browser := home.Launch(t, harness.Options{Profile: "kept"})
	home.AwaitBrowsers(t, 1)
	mcp := home.MCP(t)
	mcp.Call("browser_navigate", harness.Args{"url": site.URL("/?mcp"), "new_tab": true})
	home.CLI(t, "navigate", "--new-tab", site.URL("/?cli"))
	_, untouched := usersDraft(t, browser, site)
	bothFail := func(reason string) {
		t.Helper()
		for range 2 {
			if reply := mcp.Try("browser_act", overwriteDraft); !reply.Failed || !strings.Contains(reply.Text, reason) {
				t.Fatalf("over MCP: %s", reply.Text)
			}
			if exit := home.CLI(t, "type", "#draft", "oops"); exit.Code == 0 || !strings.Contains(exit.Stderr, reason) {
				t.Fatalf("in the shell: %+v", exit)
			}
		}
		untouched()
	}
	browser.Worker(t).Eval(`chrome.tabs.query({}).then((all) => chrome.tabs.remove(all.filter((tab) => /cli$|mcp$/.test(tab.url)).map((tab) => tab.id)))`)
	bothFail("was closed")
	home.KillService()
	home.AwaitBrowsers(t, 1)
	bothFail("was closed")
	browser.KillWorker(t)
	harness.Eventually(t, "the worker", func() bool { return strings.Contains(mcp.Try("browser_status", nil).Text, "was closed") })
	bothFail("was closed")

	browser.Kill()
	browser = home.Launch(t, harness.Options{Profile: "kept"})
	harness.Eventually(t, "the browser", func() bool { return strings.Contains(mcp.Try("browser_status", nil).Text, "restarted") })
	_, untouched = usersDraft(t, browser, site)
	bothFail("restarted")
	mcp.Navigate(site.URL("/?fresh")).Has("new tab")
	mcp.Call("browser_act", overwriteDraft)
	browser.Find(t, "?fresh").Want("sent", true)
	untouched()
}

func TestADiscardedTabIsStillTheTarget(t *testing.T) {
	// Only with real windows is a discarded tab left undrawn.
	stack, site := harness.Start(t, harness.Options{Headed: true}), harness.Serve(t, draftPages)
	agent := stack.Dial(t)
	first := agent.Call("browser_navigate", harness.Args{"url": site.On("sleepy.test", "/"), "new_tab": true}).TabID
	users, untouched := usersDraft(t, stack.Browser, site)

	id := stack.Browser.Discard(t, first)
	stack.Dial(t).Try("browser_observe", harness.Args{"tabId": id}).Refused("tab_held")
	agent.Call("browser_tabs", nil).Matches(fmt.Sprintf(`tab %d .*target, discarded`, id))
	if got := agent.Observe().Has("discarded", `"Draft"`).TabID; got != id {
		t.Errorf("observed tab %d, want %d", got, id)
	}

	// What was typed is gone, so input that counted on it is held back.
	id = stack.Browser.Discard(t, id)
	agent.TryAct(harness.Click("#send")).Refused("stale_ref").Has("discarded")
	page := stack.Browser.TabTarget(t, id)
	page.Want("sent", false)
	agent.Call("browser_act", harness.Args{"tabId": first, "ops": []harness.Args{harness.Click("#send")}})
	page.Want("sent", true)

	id = stack.Browser.Discard(t, id)
	if got := agent.Navigate(site.On("sleepy.test", "/?next")).TabID; got != id {
		t.Errorf("navigated tab %d, want %d", got, id)
	}
	agent.Act(harness.Click("#send"))
	stack.Browser.TabTarget(t, id).Want("sent", true)
	untouched()
	if got := stack.Browser.ActiveTab(t); got != users {
		t.Errorf("tab %d is in front, not the user's", got)
	}
}

func TestADiscardedTabThatCrashedGetsItsSizeBack(t *testing.T) {
	stack, site := harness.Shared(t, harness.Options{}), harness.Serve(t, draftPages)
	tab := stack.Open(t, site.On("sleepy.test", "/"))
	id := stack.Browser.Discard(t, tab.TabID)
	if harness.Firefox { // There it has no process to crash until it is loaded again.
		tab.Observe().Has("discarded")
	}
	page := stack.Browser.TabTarget(t, id)
	t.Cleanup(page.Close)
	page.Crash()
	harness.Eventually(t, "the crash", func() bool { return tab.Try("browser_observe", nil).Kind == "page_crashed" })
	tab.Act(harness.Op("reload", ""), harness.Click("#send"))
	page.Want("[sent, innerWidth > 0]", []bool{true, true})
}

func TestATabThatCrashedBeforeWeCameSaysSo(t *testing.T) {
	stack, site := harness.Shared(t, harness.Options{}), harness.Serve(t, draftPages)
	id := stack.Browser.UserOpens(t, site.On("crashed.test", "/"))
	page := stack.Browser.TabTarget(t, id)
	t.Cleanup(page.Close)
	stack.Browser.CrashTab(t, id)
	agent := stack.Dial(t)
	agent.Try("browser_observe", harness.Args{"tabId": id}).Refused("page_crashed")
	agent.Try("browser_act", overwriteDraft).Refused("page_crashed")
	agent.Act(harness.Op("reload", ""))
	page.Eval(`send.onclick = () => sent = confirm("Sure?")`)
	agent.Act(harness.Op("click", "#send", "dialog", "accept"))
	page.Want("sent", true)
}

func TestAPopupThatIsDiscardedInABatchHasNotClosed(t *testing.T) {
	stack := harness.Shared(t, harness.Options{})
	site := harness.Serve(t, harness.Pages{
		"/":      `<a id=open href="/popup" target=_blank>Open</a><button id=send onclick="sent = true">Send</button><script>sent = false</script>`,
		"/popup": `<button id=start onclick="fetch('/started')">Start</button>`,
	})
	started := make(chan struct{})
	site.HandleFunc("/started", func(http.ResponseWriter, *http.Request) { close(started) })
	opener := stack.Open(t, site.URL("/"))
	popup := opener.Act(harness.Click("#open")).TabID
	reply := make(chan harness.Reply)
	go func() {
		// In Firefox a discard keeps the tab's id, and does not end the wait.
		wait := harness.Op("wait", "", "ms", harness.ByBrowser(30_000, 2000))
		reply <- opener.TryAct(harness.Click("#start"), wait, harness.Op("click", "#send", "timeout_ms", 100))
	}()
	<-started
	popup = stack.Browser.Discard(t, popup)
	defer stack.Browser.Worker(t).Eval(fmt.Sprintf("chrome.tabs.remove(%d)", popup))
	if !(<-reply).Lacks("closed").Failed {
		t.Error("the batch succeeded")
	}
	opener.Want("sent", false)
}
