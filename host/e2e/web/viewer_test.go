package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/protocol"
)

// shop counts the requests that it gets, under any host name.
func shop(t *testing.T) (address string, requests *atomic.Int64) {
	requests = new(atomic.Int64)
	site := harness.Serve(t, harness.Pages{
		"/": `<title>Shop</title><link rel="stylesheet" href="site.css">
			<h1>Tea shop</h1><img src="logo.svg" alt="Logo"><img src="missing.png" alt=""><p id="said">Nothing yet</p>
			<label>Note <input id="note"></label><button onclick="order()">Order</button><div id="host"></div>
			<iframe id="near" src="/near"></iframe><iframe id="far"></iframe>
			<script>
				far.src = "http://localhost:" + location.port + "/far";
				host.attachShadow({ mode: "open" }).innerHTML = "<style>b { color: rgb(7, 8, 9) }</style><b>In the shadow</b>";
				async function order() {
					console.warn("ordering", note.value);
					said.textContent = await (await fetch("/order.txt", { method: "POST", body: note.value })).text();
				}
			</script>`,
		"/site.css":  `h1 { color: rgb(1, 2, 3) }`,
		"/logo.svg":  `<svg xmlns="http://www.w3.org/2000/svg" width="41" height="41"><circle cx="20" cy="20" r="20"/></svg>`,
		"/order.txt": `Ordered`,
		"/near":      `<p>Near frame</p>`,
		"/far":       `<p>Far frame</p>`,
	})
	counted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(counted.Close)
	return counted.URL + "/", requests
}

// pick clicks the viewer's action or tab with this text.
func (p page) pick(text string) {
	const choices = ".action-title-method, .tabbed-pane-tab-label"
	p.AwaitText(choices, text)
	p.Eval(`[...document.querySelectorAll("` + choices + `")].find((e) => e.textContent.includes(` + harness.JS(text) + `)).click()`)
}

func (p page) awaitShop(frame, said, note string) {
	p.Await(`(() => {
		const $ = (selector, root = document.querySelector("` + frame + `").contentDocument) => root.querySelector(selector);
		const color = (element) => element.ownerDocument.defaultView.getComputedStyle(element).color;
		return $("#said").textContent === "` + said + `" && $("#note").value === "` + note + `"
			&& color($("h1")) === "rgb(1, 2, 3)" && $("img").naturalWidth === 41
			&& color($("b", $("#host").shadowRoot)) === "rgb(7, 8, 9)"
			&& $("p", $("#near").contentDocument).textContent === "Near frame"
			&& $("p", $("#far").contentDocument).textContent === "Far frame";
	})()`)
}

func TestLinksOpenRecordings(t *testing.T) {
	stack := shared(t)
	address, requests := shop(t)
	agent := stack.Dial(t)
	agent.Call("browser.open", args{"url": address, "trace": true, "record_video": true})
	var exported protocol.SessionExportTraceResult
	agent.Call("browser.export_trace", nil).Decode(&exported)
	agent.Call("browser.fill", args{"selector": "#note", "value": "oolong"})
	agent.Call("browser.click", args{"selector": "text=Order"})
	var closed protocol.SessionCloseResult
	agent.Call("browser.close", nil).Decode(&closed)
	requests.Store(0)

	t.Run("a trace in the stock viewer", func(t *testing.T) {
		const shown = "iframe.snapshot-visible"
		viewer := visit(t, stack, closed.Trace.URL)
		viewer.pick("type")
		viewer.pick("Before")
		viewer.awaitShop(shown, "Nothing yet", "")
		viewer.pick("After")
		viewer.awaitShop(shown, "Nothing yet", "oolong")
		viewer.pick("click")
		viewer.awaitShop(shown, "Ordered", "oolong")
		viewer.Await(`Promise.all([...document.querySelectorAll(".film-strip-frame")].map((frame) =>
			Object.assign(new Image(), { src: frame.style.backgroundImage.slice(5, -2) }).decode())).then((all) => all.length)`)
		viewer.pick("Console")
		viewer.AwaitText(".console-line", "ordering oolong")
		viewer.pick("Network")
		viewer.AwaitText(".grid-view-cell", "order.txt")
		viewer.Want(`[...new Set(performance.getEntriesByType("resource").map((e) => new URL(e.name).origin))]
			.filter((origin) => origin !== location.origin && origin !== "null")`, []string{})

		// Neither the viewer nor its worker can be sent elsewhere for a trace.
		foreign := url.QueryEscape(address + "trace.zip")
		viewer.Want(`fetch("contexts?trace=`+foreign+`").then((response) => response.ok)`, false)
		viewer.Want(`fetch("index.html?trace=`+foreign+`").then((response) => response.status)`, http.StatusForbidden)

		viewer.input.Send("Runtime.evaluate", args{
			"expression": `document.querySelector("[title='Open snapshot in a new tab']").click()`, "userGesture": true,
		}, nil)
		alone := page{Target: stack.Browser.Find(t, "/snapshot.html")}
		t.Cleanup(alone.Close)
		alone.awaitShop("iframe", "Ordered", "oolong")
		if n := requests.Load(); n != 0 {
			t.Errorf("the viewer made %d requests to another host", n)
		}
	})

	t.Run("an exported trace", func(t *testing.T) {
		viewer := visit(t, stack, exported.Trace.URL)
		viewer.AwaitText(".action-title-method", "navigate")
		viewer.Want(`document.querySelectorAll(".action-title-method").length`, 1)
	})

	t.Run("a video", func(t *testing.T) {
		visit(t, stack, closed.Videos[0].URL).Await(`document.querySelector("video").videoWidth > 0`)
	})

	t.Run("from the session's page", func(t *testing.T) {
		p := visit(t, stack, signInLink(t, stack.Home))
		p.Eval(`document.querySelector("#past-` + closed.Session + ` a").click()`)
		p.Await(`document.querySelector("video").ended`)
		p.tabTo(t, "video")
		p.press("Enter")
		p.Await(`document.querySelector("video").played.start(0) < 0.5`)
		p.tabTo(t, "#traces .solid")
		p.press("Enter")
		viewer := page{Target: stack.Browser.Find(t, "/index.html?trace=")}
		t.Cleanup(viewer.Close)
		viewer.AwaitText(".action-title-method", "navigate")
		viewer.Want(`[window.opener, document.referrer, location.hostname]`, []any{nil, "", "localhost"})
		var jar struct{ Cookies []any }
		p.input.Send("Network.getCookies", args{"urls": []string{viewer.URL, address}}, &jar)
		if len(jar.Cookies) > 0 {
			t.Errorf("the viewer or another local server gets the cookies %v", jar.Cookies)
		}
	})

	t.Run("and nothing else", func(t *testing.T) {
		folder := strings.TrimSuffix(closed.Videos[0].URL, "video-1.webm")
		for _, name := range []string{"", "trace-1.zip", "record.json", "../record.json", "..%2f..%2f..%2f..%2fetc%2fpasswd"} {
			if status, _ := fetch(t, folder+name); status < 400 {
				t.Errorf("%s answered %d", folder+name, status)
			}
		}
	})

	t.Run("after a restart", func(t *testing.T) {
		stack.KillService()
		stack.AwaitBrowsers(t, 1)
		if status, body := fetch(t, closed.Trace.URL); status != http.StatusOK || !strings.Contains(body, "Playwright Trace Viewer") {
			t.Errorf("the link answered %d", status)
		}
	})
}
