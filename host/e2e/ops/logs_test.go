package ops

import (
	"encoding/base64"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

// requestTo is the id of the last line that tells of a request to this path.
func requestTo(t *testing.T, reply harness.Reply, path string) string {
	t.Helper()
	found := regexp.MustCompile(`(r\d+) [A-Z]+ "[^"]*`+path+`"`).FindAllStringSubmatch(reply.Text, -1)
	if found == nil {
		t.Fatalf("the reply names no request to %s", path)
	}
	return found[len(found)-1][1]
}

func TestProblemsAreWhatTheBatchSetOff(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/fine": "", "/broken": `<img src="/absent.png"><script>absent()</script>`, "/": `
<button id="fine" onclick="fetch('/fine'); console.error('only logged'); stop = new AbortController(); fetch('/fine?2', stop).catch(() => {}); stop.abort()">Fine</button>
<button id="bad" onclick="fetch('/poll'); fetch('http://other.test:{{port}}/fine').catch(() => {}); setTimeout(() => null.x, 30)">Bad</button>
<button id="many" onclick="for (let n = 0; n < 9; n++) fetch('/absent/' + n); throw 'last\ne9 click'">Many</button>
<script>ticks = 0; tick = () => setInterval(() => { fetch("/poll"); ticks++; throw new Error("tick") }, 40)</script>`})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Page.Lacks("problems:")
	tab.Eval("tick()")
	tab.Await("ticks > 10")
	tab.Act(harness.Click("#fine")).Lacks("problems:")
	tab.Act(harness.Click("#bad")).Lacks("tick", "like it").Matches(harness.ByBrowser(`problems:
  r\d+ GET "[^"]*/poll" 404 fetch
  r\d+ GET "http://other.test[^"]*" .*failed \(net::ERR_FAILED, CORS: MissingAllowOriginHeader\) fetch
  error "Uncaught TypeError: Cannot read properties of null \(reading 'x'\)" at "http://[^"]*/:3:\d+"`,
		// Firefox does not tell whose request is whose, so this one passes for the page's own poll.
		`r\d+ GET "http://other.test[^"]*" .*failed \(.*CORS\) fetch
  error "Uncaught TypeError: .*x.* null" at "http://[^"]*/:\d+:\d+"`))
	tab.Call("browser_logs", harness.Args{"find": "cors", "kind": harness.ByBrowser("console", "network")}).
		Has(harness.ByBrowser("blocked by CORS policy", "CORS"))
	tab.TryAct(harness.Click("#many"), briefly(harness.Click("#absent"))).Has("/absent/0", `"Uncaught last\ne9 click"`, "+5 more")
	tab.Navigate(site.URL("/broken")).Has(`/absent.png" 404`, "absent is not defined").Lacks("favicon", "NetworkError")
}

func TestARequestIsShownWholeAndMasked(t *testing.T) {
	hay := strings.Repeat("hay ", 9000) + "needle"
	site := harness.Serve(t, harness.Pages{"/long.txt": hay, "/long.json": hay, "/next": "<p>Next", "/": `
<input id="x" type="password" oninput="fetch('/echo?typed', {method: 'POST', body: 'so far ' + value.length})">
<button onclick="send()">Send</button><script>
async function send() {
	document.cookie = "visit=Zq9Kv7"; document.cookie = "consent=true";
	for (const path of ["/long.txt", "/long.json", "/moved", "/bytes"]) await (await fetch(path)).text();
	await fetch("/echo?large", { method: "POST", body: "x".repeat(70000) + " tail" }).then((answer) => answer.text());
	const body = JSON.stringify({ note: "a\u2028b " + x.value, token: "Zq9Kv7", id: 1 }, null, 2);
	await fetch("/echo", { method: "POST", headers: { "X-Api-Key": "Zq9Kv7", "X-Shop": "north" }, body }).then((answer) => answer.text());
}</script>`})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Set-Cookie", "fresh=Zq9Kv7")
		_, _ = w.Write(body)
	})
	site.Handle("/moved", http.RedirectHandler("/next", http.StatusFound))
	site.HandleFunc("/bytes", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte{0, 1, 255}) })
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Type("#x", "Zq9Kv7-pw"), harness.Click("button"))
	var log harness.Reply
	harness.Eventually(t, "the last request", func() bool {
		log = tab.Call("browser_logs", harness.Args{"kind": "network"})
		return strings.Contains(log.Text, `/echo" 200`)
	})
	show := func(path string, more ...any) harness.Reply {
		args := harness.Args{"request": requestTo(t, log, path)}
		for i := 0; i < len(more); i += 2 {
			args[more[i].(string)] = more[i+1]
		}
		return tab.Call("browser_logs", args).Lacks("Zq9", "Kv7")
	}
	const body = `body: {"note":"a\u2028b (hidden)","token":"(hidden)","id":1}`
	show("/echo").Has("request "+body, "response "+body, `x-shop: "north"`, `x-api-key: "(hidden)"`, `  cookie: "(hidden)"`,
		`set-cookie: "(hidden)"`).Matches(`timing: began 20.*Z, \d+ ms`)
	show(`/echo\?\(hidden\)`).Has("a password was being typed").Lacks("so far")
	show(`/echo\?large`, "find", "tail").Matches(`request body: "…x+ tail"`)
	show("/long.json", "max_chars", 2000).Has("36006 characters in all", "response headers:").Lacks("needle")
	show("/long.json", "find", "NEEDLE").Has("hay needle")
	show("/long.txt").Has(harness.ByBrowser("hay hay", "not kept by the browser"))
	show("/moved").Has(" 302 ", `location: "/next"`, "response body: none")
	show("/bytes").Has("3 bytes of")
	tab.Navigate(site.On("twin.test", "/next"))
	show("/echo").Has("response " + body)
	show("/long.json").Has(harness.ByBrowser("not kept by the browser", "hay hay"))
	tab.Try("browser_logs", harness.Args{"request": "r999999"}).Refused("not_found").Has(`kind:"network"`)
	tab.Try("browser_logs", harness.Args{"request": "/echo"}).Refused("invalid_params").Has("r12")
}

func TestAnAnswerFromTheCacheIsShown(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button onclick="fetch('/stock').then((answer) => answer.json()).then(() => loads++)">Load</button>
<script>loads = 0</script>`})
	site.HandleFunc("/stock", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", `"1"`)
		http.ServeContent(w, r, "stock.json", time.Time{}, strings.NewReader(`{"left":7}`))
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("button"))
	tab.Await("loads === 1")
	tab.Act(harness.Click("button"))
	tab.Await("loads === 2")
	requests := regexp.MustCompile(`(r\d+) GET "\S*/stock"`).FindAllStringSubmatch(tab.Call("browser_logs", harness.Args{"kind": "network"}).Text, -1)
	if len(requests) != 2 {
		t.Fatalf("the log has the requests %v, want two", requests)
	}
	harness.Eventually(t, "the second body", func() bool {
		return strings.Contains(tab.Call("browser_logs", harness.Args{"request": requests[1][1]}).Text, `response body: {"left":7}`)
	})
}

func TestTheConsoleReadsAsInDevTools(t *testing.T) {
	// The map puts the script's second line at line 7, column 5.
	sourceMap := `{"version": 3, "sources": ["webpack://shop/./src/cart.ts"], "mappings": ";AAMI"}`
	script := "\nfunction NAME(n) { if (n) return NAME(n - 1); throw new Error('from NAME', { cause: 'rain' }) }\n"
	named := func(name string) string { return strings.ReplaceAll(script, "NAME", name) }
	inline := named("evaled") + "//# sourceURL=webpack-internal:///cart.ts\n//# sourceMappingURL=data:application/json;base64," +
		base64.StdEncoding.EncodeToString([]byte(sourceMap))
	site := harness.Serve(t, harness.Pages{
		"/file.js": named("filed") + "//# sourceMappingURL=file.json", "/file.json": sourceMap, "/next": "<p>Next",
		"/lost.js": named("lost") + "//# sourceMappingURL=absent.json",
		"/": `<meta charset="utf-8"><script src="/file.js"></script><script src="/lost.js"></script><button onclick="say()">Say</button><script>
eval(` + harness.JS(inline) + `);
function say() {
	console.log("%c%s has %d%% of %o", "color: red", "Ada", 12.7, [1, "it's"], null);
	const state = { step: 1, a: { b: { c: "deep", d: { e: 1 } } }, get costly() { touched = true }, auth: { user: "Zq9" } };
	state.self = state;
	console.info(state, new Map([["k", new Set([1n])]]), document.body);
	state.step = 2;
	for (let n = 0; n < 3; n++) console.debug("again");
	console.assert(false, "no tea");
	setTimeout(filed, 0, 14);
	setTimeout(lost);
	try { evaled() } catch (error) { console.error("caught", error) }
}</script>`})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("button")).Has("problems:")
	check := func() {
		log := tab.Call("browser_logs", nil).Lacks("Zq9", "color: red").Has(
			`log "Ada has 12% of [1, 'it\\'s'] null"`,
			`info "{step: 1, a: {b: {c: 'deep', d: {…}}}, costly: (getter), auth: '(hidden)', self: (circular)} {k: [1n]} body"`,
			`debug "again" (3 times)`, `assert "Assertion failed: no tea"`,
			"error \"caught Error: from evaled\"\n  at \"evaled (src/cart.ts:7:5)\"", `  "Caused by: rain"`, `at "lost (`+site.URL("/lost.js:2:"))
		if frames := strings.Count(log.Text, `at "filed (src/cart.ts:7:5)"`); frames != 15 {
			t.Errorf("the stack has %d frames, want 15", frames)
		}
	}
	check()
	tab.Want("window.touched", nil)
	tab.Call("browser_logs", harness.Args{"kind": "network"}).Lacks(".json")
	tab.Navigate(site.On("twin.test", "/next"))
	check()
}

func TestVitalsNameTheirCulprits(t *testing.T) {
	tab := open(t, `<div id="banner"></div><h1 id="hero" style="font-size: 90px">A large greeting</h1>
<button id="slow" onclick="grind()">Slow</button>
<script>function grind() { for (const end = performance.now() + 250; performance.now() < end; ); }
seen = {}; for (const type of ["largest-contentful-paint", "layout-shift", "event", "long-animation-frame"])
	new PerformanceObserver((list) => (seen[type] ??= []).push(...list.getEntries())).observe({ type, buffered: true })</script>`)
	vitals := func() harness.Reply { return tab.Call("browser_logs", harness.Args{"kind": "vitals"}) }
	if harness.Firefox {
		tab.Act(harness.Click("#slow"))
		vitals().Has("CLS not measured", "INP not measured", "long tasks not measured").Matches(`TTFB \d+ ms`)
		return
	}
	tab.Await(`seen["largest-contentful-paint"]`)
	vitals().Matches(`LCP \d+ ms .*"h1#hero" with "A large greeting"`).Has("CLS 0 (good)", "INP not measured")
	tab.Eval(`banner.style.height = "200px"`)
	tab.Await(`seen["layout-shift"]`)
	tab.Act(harness.Click("#slow"))
	tab.Await(`seen.event?.some((entry) => entry.name === "click") && seen["long-animation-frame"]?.some((frame) => frame.scripts.length)`)
	var want struct{ CLS, INP string }
	tab.EvalInto(&want, `({ cls: String(+seen["layout-shift"][0].value.toFixed(3)),
		inp: String(Math.max(...seen.event.filter((entry) => entry.interactionId).map((entry) => entry.duration))) })`)
	vitals().Matches(`CLS ` + want.CLS + ` .*most by "`).Matches(`INP ` + want.INP + ` ms .*click on "button#slow" with "Slow"`).
		Matches(`long tasks: \d+(?s:.*) ms at \d+ ms: "onclick" .*from "BUTTON#slow.onclick"`)
}
