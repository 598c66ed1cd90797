package guard

import (
	"strconv"
	"testing"

	"tabwire/host/e2e/harness"
)

const signIn = "Sign in, <b>please</b>"

func handoff(timeoutMS int) args { return op("handoff", "text", signIn, "timeout_ms", timeoutMS) }

func TestHandoffWaitsForDoneWhileTheUserSignsIn(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{
		"/":     `<title>Shop</title><button>Start</button>`,
		"/sso":  `<title>Sign in</title>`,
		"/home": `<title>Home</title><button onclick="ordered = true">Order</button>`,
	})
	tab := d.Open(t, site.On("shop.test", "/"))
	reply := begin(t, tab.Client, harness.Click("text=Start"), op("handoff", "text", signIn), harness.Click("text=Order"))
	request := d.request(t)
	request.awaitText(signIn)
	request.awaitText("shop.test")
	request.Want(`[document.querySelector("b"), document.activeElement.localName]`, []any{nil, "body"})
	if d.Browser.Worker(t).Eval(`chrome.tabs.get(`+strconv.Itoa(tab.TabID)+`).then(tab => tab.active)`) != true {
		t.Error("the tab was not shown")
	}
	d.awaitBadge(t, "?")
	request.Await(`outerWidth < 500 && document.documentElement.scrollHeight <= innerHeight`)

	// An op would have dismissed this dialog at once.
	dialog := tab.OpenDialog(`agreed = confirm("Go on?")`)
	tab.Call("browser_status", nil)
	dialog.Answer(true)
	tab.Await(`window.agreed`)

	tab.UserGoesTo(site.On("sso.denied.test", "/sso"))
	tab.UserGoesTo(site.On("shop.test", "/home"))
	request.awaitText("Home")
	tab.Want(`window.ordered ?? false`, false)
	request.press("Done")
	reply().Has("the user pressed Done", "page changed", "Home").Lacks("dismissed", "chooser", "denied.test")
	tab.Want(`ordered`, true)
	d.awaitNoRequest(t)
}

func TestHandoffCanBeRepeated(t *testing.T) {
	d := sharedDesk(t)
	tab := d.OpenHTML(t, `<button>Start</button>`)
	tab.TryAct(handoff(1)).Refused("timeout").Has("has not pressed Done", "repeat")
	request := d.request(t)
	tab.TryAct(handoff(1)).Refused("timeout")
	if count := d.requestWindows(t); count != 1 {
		t.Errorf("two tries left %d windows", count)
	}

	request.press("Done")
	d.awaitNoRequest(t)
	d.restartWorker(t)
	tab.Act(handoff(1)).Matches(`the user pressed Done \d+ s ago`).Has("page did NOT change")

	// That Done is spent, and the next does not answer another request.
	tab.TryAct(handoff(1)).Refused("timeout")
	d.popup(t).press("Done")
	d.awaitNoRequest(t)
	tab.Act(handoff(1)).Has("page did NOT change")
	tab.TryAct(handoff(1)).Refused("timeout")
	d.request(t).press("Done")
	d.awaitNoRequest(t)
	reply := begin(t, tab.Client, op("handoff", "text", "Pass the captcha"))
	d.request(t).press("Decline")
	reply().Refused("forbidden").Has("declined")
	d.awaitNoRequest(t)
}

func TestHandoffFollowsAPopupThatClosesItself(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{
		"/":    `<title>Shop</title><button onclick="open('/sso', '', 'popup')">Sign in</button>`,
		"/sso": `<title>Provider</title>`,
	})
	tab := d.Open(t, site.URL("/"))
	reply := begin(t, tab.Client, harness.Click("text=Sign in"), handoff(60_000))
	request := d.request(t)
	request.awaitText("Provider")
	d.Browser.Find(t, "/sso").Close()
	request.awaitText("Shop")
	request.press("Done")
	reply().Has("the user pressed Done", "back on its opener")
	d.awaitNoRequest(t)

	// The same between two tries.
	tab.TryAct(harness.Click("text=Sign in"), handoff(1)).Refused("timeout")
	request = d.request(t)
	d.Browser.Find(t, "/sso").Close()
	request.awaitText("was closed")
	request.press("Done")
	d.awaitNoRequest(t)
	tab.Observe().Has("back on its opener")
	tab.Act(handoff(1)).Has("the user pressed Done")

	// A tab with no opener takes its request with it.
	reply = begin(t, tab.Client, handoff(60_000))
	d.request(t)
	tab.Target.Close()
	reply().Refused("tab_closed")
	d.awaitNoRequest(t)
}

func TestFileChoosersAndPopupsAreTheUsersDuringAHandoff(t *testing.T) {
	d := sharedDesk(t)
	site := harness.Serve(t, harness.Pages{
		"/":     `<button>Start</button><input type=file><a href="/help" target=_blank>Help</a>`,
		"/help": `<title>Help</title>`,
	})
	tab := d.Open(t, site.URL("/"))
	reply := begin(t, tab.Client, harness.Click("text=Start"), handoff(60_000))
	request := d.request(t)

	wantUnheard := d.cancelChoosers(t, tab.Target)
	tab.Eval(`document.querySelector("input").addEventListener("cancel", () => { cancelled = true })`)
	userClicks(tab.Target, "input")
	tab.Await(`window.cancelled`)

	userClicks(tab.Target, "a")
	help := d.Browser.Find(t, "/help")
	t.Cleanup(help.Close)
	request.press("Done")
	reply().Has("the user pressed Done").Matches(`tab \d+ was opened from this one`).Lacks("chooser", "new tab")
	wantUnheard()
	help.Want(`document.visibilityState`, "visible")
	d.awaitNoRequest(t)
}

func TestPrintingIsTheUsersDuringAHandoff(t *testing.T) {
	d := sharedDesk(t)
	tab := d.OpenHTML(t, `<button>Start</button>`)
	reply := begin(t, tab.Client, harness.Click("text=Start"), handoff(60_000))
	request := d.request(t)
	d.userPrintsAndReloads(t, tab.Target)
	tab.Await(`performance.getEntriesByType("navigation")[0].type === "reload"`)
	request.press("Done")
	reply().Lacks("print dialog")
	d.awaitNoRequest(t)
}

func TestNoToolOrPageReachesTheUsersControls(t *testing.T) {
	d := sharedDesk(t)
	popup := d.popup(t)
	tab := d.OpenHTML(t, `<button>Start</button>`)
	tab.TryAct(handoff(1)).Refused("timeout").Lacks(`"Done"`)
	request := d.request(t)
	var address, id string
	request.EvalInto(&address, `location.href`)
	request.EvalInto(&id, `location.hash.slice(1)`)

	pressing := []args{
		harness.Click("text=Done"), op("click_text", "text", "Done"), op("click_xy", "x", 320, "y", 210),
		harness.Key("Enter"), op("eval", "script", `document.querySelector(".primary").click()`),
		op("navigate", "url", "about:blank"), op("reload"), handoff(1),
	}
	for _, client := range []*harness.Client{tab.Client, d.Dial(t)} {
		for _, page := range []panel{request, popup} {
			for _, press := range pressing {
				client.Try("browser_act", args{"tabId": page.tabID, "ops": []args{press}}).Refused("site_denied")
			}
			client.Try("browser_tabs", args{"action": "close", "tabId": page.tabID}).Refused("site_denied")
		}
		client.Try("browser_navigate", args{"url": address, "new_tab": true}).Refused("invalid_params")
		client.Call("browser_tabs", nil).Lacks(id, "-extension")
	}
	tryEveryLook(tab.Client, request.tabID, func(reply harness.Reply) { reply.Refused("site_denied") })
	tab.Act(harness.Key("Tab"), harness.Key("Tab"), harness.Key("Enter"))

	// The page cannot load the window, by a frame or by going there, and cannot message the extension.
	tab.Eval(`new Promise(onload => {
		document.body.append(Object.assign(document.createElement("iframe"), {src: ` + harness.JS(address) + `, onload}));
		if (` + harness.JS(harness.Firefox) + `) onload(); // It does not even begin to load.
	}).then(Boolean)`)
	ownPages := `chrome.runtime.getContexts({contextTypes: ["TAB"]}).then(all => all.length)`
	d.Browser.Worker(t).Want(ownPages, 2)
	tab.Eval(`document.querySelector("iframe").remove()`)
	tab.Want(`typeof window.chrome?.runtime`, "undefined")
	d.commandFromContentScript(t, tab.TabID, args{"verb": "answer", "id": id, "verdict": "done"})
	tab.TryAct(handoff(1)).Refused("timeout")
	tab.Eval(`void setTimeout(() => { try { location = ` + harness.JS(address) + ` } catch { refused = true } })`)
	tab.Await(`location.protocol !== "http:" || window.refused`)
	d.Browser.Worker(t).Want(ownPages, 2)

	// The request ends with its run.
	tab.Client.Close()
	d.awaitNoRequest(t)
}

func TestHandoffIsRefusedInASession(t *testing.T) {
	client := sharedDesk(t).Dial(t)
	client.Call("browser.open", args{"url": "about:blank"})
	client.Call("browser.act", args{"ops": []args{op("eval", "script", "origin")}}).Has(`returned "null"`)
	client.Try("browser.act", args{"ops": []args{handoff(1)}}).Refused("forbidden").Has("headless session").Lacks("browser.act")
}
