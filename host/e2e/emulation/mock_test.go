package emulation

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestAMockAnswersEveryKindOfRequest(t *testing.T) {
	if refused(t, "mock") {
		return
	}
	const asks = `<script>atLoad = fetch("/api/orders").then(answer => answer.text())</script>`
	site := serve(t, harness.Pages{
		"/": `<iframe src="http://early.test:{{port}}/frame"></iframe><script>
			const ask = worker => new Promise(done => { worker.onmessage = ({data}) => done(data); worker.postMessage(0) })
			const early = new Worker("/worker.js")</script>`,
		"/frame": `Frame`, "/asks": asks, "/nest": `<iframe src="http://inner.test:{{port}}/asks"></iframe>`,
		"/worker.js": `onmessage = () => ` + get("/api/orders") + `.then(postMessage)`,
	})
	s := stack(t)
	tab := s.Open(t, site.URL("/"))
	const orders = `{"name":"Zoë"}`
	tab.Act(mock("**/api/orders", "status", 422, "body", args{"name": "Zoë"}, "headers", args{"X-Total": 7}),
		mock("/api/down*", "abort", true)).Has("2 mocks, 0 answered")

	tab.Want(`fetch("`+site.On("api.test", "/api/orders?page=2")+`", {method: "PUT", credentials: "include", headers: {"X-Key": "1"}, body: "x"})
		.then(async r => [r.status, r.headers.get("x-total"), r.headers.get("content-type"), await r.text()])`,
		[]any{422, "7", "application/json; charset=utf-8", orders})
	tab.Want(get("/api/download"), "failed")
	tab.Want(`ask(early)`, orders)
	tab.Want(`ask(new Worker("/worker.js"))`, orders)
	s.Browser.Find(t, "early.test").Want(get("/api/orders"), orders)
	tab.Eval(`void document.body.append(Object.assign(document.createElement("iframe"), {src: "` + site.On("late.test", "/nest") + `"}))`)
	inner := s.Browser.Find(t, "inner.test")
	inner.Await(`window.atLoad`)
	inner.Want(`atLoad`, orders)
	tab.Navigate(site.On("other.test", "/asks"))
	tab.Want(`atLoad`, orders)
	site.wantReached(t, 0)

	tab.Want(get("/api/other"), "real")
	tab.Call("browser_logs", args{"kind": "network"}).
		Matches(`PUT .*/api/orders\?page=2" 422 .*\(mocked\)`).Matches(`/api/download" failed .*\(mocked\)`).Matches(`(?m)/api/other" 200[^(]*$`)
	tab.Observe().Has("2 mocks, 7 answered")

	tab.Act(mock("*/orders", "body", "later"))
	tab.Want(get("/api/orders"), "later")
	tab.TryAct(mock("*/typo", "reset", true)).Refused("not_found").Has("*/orders")
	tab.Act(mock("*/orders", "reset", true))
	tab.Want(get("/api/orders"), orders)
	tab.Act(harness.Op("mock", "", "reset", true))
	tab.Want(get("/api/orders"), "real")
}

func TestAMockComesBeforeAServiceWorkerAndOutlastsAReload(t *testing.T) {
	if refused(t, "mock") {
		return
	}
	site := serve(t, harness.Pages{"/": `<script>navigator.serviceWorker.register("/sw.js")</script>`, "/sw.js": passingWorker})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Await(`navigator.serviceWorker.controller`)
	tab.Act(mock("/api/*", "body", "made up"))
	tab.Want(get("/api/x"), "made up")
	// Both of these pause requests for a while themselves.
	tab.Act(harness.Op("reload", ""), harness.Op("navigate", "", "url", site.URL("/?again"), "dialog", "accept", "dialog_text", "ada:secret-word"))
	tab.Want(get("/api/x"), "made up")
	tab.Act(mock("/page", "body", "<title>Made up</title><button>Go</button>"), harness.Op("navigate", "", "url", site.URL("/page"))).Row("Go")
	site.wantReached(t, 0)
}

func TestAMockKeepsOutOfDeniedSitesAndSaysThatAPopupHasNone(t *testing.T) {
	if refused(t, "mock") {
		return
	}
	site := serve(t, harness.Pages{
		"/":      `<a href="/frame" target="_blank">Open</a><iframe></iframe>`,
		"/frame": `<title>own</title>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(mock("*/{frame,api/x}", "body", "<title>made up</title>"))
	tab.Eval(`void (document.querySelector("iframe").src = "` + site.On("denied.test", "/frame") + `")`)
	frame := stack(t).Browser.Find(t, "denied.test")
	frame.Await(`document.title == "own"`)
	frame.Want(get("/api/x"), "real")
	tab.Act(harness.Click("text=Open")).Has("runs without this tab's mocks")
	tab.Call("browser_tabs", args{"action": "close"})
}
