package firefox

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func wantHandoff(t *testing.T, reply harness.Reply, reason string) {
	t.Helper()
	reply.Refused("unsupported").Has(reason, `it lacks "gesture"`, "handoff").Lacks("clicked")
}

func TestInputThatThePageThrowsAwayIsAnError(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/guard.js": `function isHuman(event) { return event.isTrusted }`,
		"/": `<script src="/guard.js"></script><p id="out"></p>
<button id="inline" onclick="if (event.isTrusted) done()">Inline</button> <button id="listener">Listener</button>
<button id="helper">Helper</button> <button id="loud">Loud</button> <button id="kept">Kept</button> <button id="rippled">Rippled</button>
<input id="tick" type="checkbox" onclick="return event.isTrusted"> <div id="keyed" tabindex="0">Keyed</div><script>
done = () => out.append("Done");
listener.addEventListener("click", ({isTrusted}) => isTrusted && done());
helper.addEventListener("click", (e) => { if (isHuman(e)) done() });
loud.addEventListener("click", (e) => { if (!e.isTrusted) { out.title = "Robot"; return } done() });
kept.props = {onClick: (e) => e.nativeEvent.isTrusted ? done() : null};
document.addEventListener("click", (e) => e.target.props?.onClick({nativeEvent: e}));
rippled.onmousedown = () => { rippled.append(document.createElement("span")); rippled.className = "is-pressed" };
rippled.onclick = (e) => e.isTrusted && done();
keyed.addEventListener("keydown", (e) => { if (!e.isTrusted) return; done() });
</script>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	for _, id := range []string{"#inline", "#listener", "#helper", "#loud", "#kept", "#rippled"} {
		wantHandoff(t, tab.TryAct(harness.Click(id)), "isTrusted")
	}
	wantHandoff(t, tab.TryAct(harness.Check("#tick")), "isTrusted")
	wantHandoff(t, tab.TryAct(harness.Op("key", "#keyed", "key", "Enter")), "isTrusted")
	tab.Want("[out.textContent, tick.checked]", []any{"", false})
}

func TestAListenerFromBeforeTheTabWasDrivenIsFoundInTheSource(t *testing.T) {
	s := stack(t)
	id := s.Browser.UserOpens(t, harness.Serve(t, harness.Pages{
		"/":       `<button id="pay">Pay</button><script src="/pay.js"></script>`,
		"/pay.js": `pay.addEventListener("click", (e) => { if (!e.isTrusted) return; pay.remove() }); ready = true`,
	}).URL("/"))
	page := s.Browser.TabTarget(t, id)
	t.Cleanup(page.Close)
	page.Await("window.ready")
	agent := s.Dial(t)
	wantHandoff(t, agent.TryAct(harness.Click(agent.Call("browser_observe", args{"tabId": id}).Ref("Pay"))), "isTrusted")
}

func TestAClickThatWorksIsNoErrorThoughThePageReadsIsTrusted(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<p id="out"></p><button id="noting" onclick="noted = [event.type, event.isTrusted]">Noting</button>
<button id="counted">Counted</button><button id="late">Late</button><button id="asking">Asking</button><input id="field"><script>
const track = (e) => { if (!e.isTrusted) return; tracked = true };
for (const each of [counted, late, asking, field]) each.addEventListener("click", track);
counted.addEventListener("click", () => out.append("Counted"));
late.addEventListener("click", () => setTimeout(() => out.append("Late"), 50));
asking.addEventListener("click", () => fetch("/").then(() => asked = true));
</script>`)
	tab.Act(harness.Click("#noting"), harness.Click("#counted"), harness.Click("#late"), harness.Click("#asking"))
	tab.Act(harness.Click("#field")).Lacks("isTrusted")
	tab.Want("[noted[0], out.textContent, asked]", []any{"click", "CountedLate", true})
}

func TestWhatTakesAGestureIsAnError(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<input id="day" type="date"><input id="tint" type="color"><form id="post" method="post" target="_blank"><button>Post</button></form>
<button id="go" onclick="act()">Go</button><script>
natives = () => [open, Element.prototype.setPointerCapture, HTMLElement.prototype.click, Clipboard.prototype.writeText];
const kept = open.bind(window);
</script>`)
	tab.Eval("void (before = natives())")
	for script, reason := range map[string]string{
		`open("/next")`:                       "allow this site's pop-ups",
		`kept("/next")`:                       "to open a tab",
		`setTimeout(() => open("/next"), 50)`: "to open a tab",
		`Object.assign(document.createElement("a"), {href: "/next", target: "_blank"}).click()`: "to open a tab",
		`post.submit()`: "to open a tab",
		`navigator.clipboard.writeText("x").catch(() => {}); go.append("Copied")`: "clipboard",
		`document.execCommand("copy")`:                                            "clipboard",
		`go.requestFullscreen().catch(() => {})`:                                  "fullscreen",
		`try { day.showPicker() } catch (e) { thrown = e.name }`:                  "picker",
	} {
		tab.Eval("void (act = () => {" + script + "})")
		wantHandoff(t, tab.TryAct(harness.Click("#go")), reason)
	}
	wantHandoff(t, tab.TryAct(harness.Click("#tint")), "picker")
	wantHandoff(t, tab.TryAct(harness.Click("#post button")), "to open a tab")
	tab.Want("thrown", "NotAllowedError")
	tab.Await("natives().every((each, at) => each === before[at])")
}

func TestTypingThatWorkedAsksNobodyToAllowTheClipboard(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<input id="code" oninput="navigator.clipboard.readText().catch(() => {})">`)
	tab.Act(harness.Op("type", "#code", "text", "a")).Lacks("settings", "handoff")
	tab.Want("code.value", "a")
}

func TestOnlyALinkOrFormThatTheClickActivatedOpensATab(t *testing.T) {
	s := stack(t)
	site := harness.Serve(t, harness.Pages{
		"/": `<a id="blank" href="/next?blank" target="_blank" onclick="event.stopPropagation()">Blank</a>
<a id="plain" href="/next?plain">Plain</a> <a id="late" href="/next?late" onclick="target = 'other'">Late</a>
<form action="/next" target="_blank"><input name="q" value="é 1"><button id="search" name="by" value="b">Search</button></form>
<a id="cancelled" href="/next" target="_blank">Cancelled</a> <a id="framed" href="/next?framed" target="inner">Framed</a>
<a id="abroad" href="/next?abroad" target="far">Abroad</a><iframe name="far" src="http://far.test:{{port}}/next"></iframe>
<iframe name="inner"></iframe><iframe sandbox="allow-scripts" srcdoc="<a href=/next target=_blank>Boxed</a>"></iframe>
<script>onclick = (event) => event.target !== cancelled</script>`,
		"/next": `<title>Next</title>`,
	})
	tab := s.Open(t, site.URL("/"))
	active, before := s.Browser.ActiveTab(t), len(s.Browser.Targets(t))
	tab.Act(harness.Click("#cancelled"), harness.Click("#framed"), harness.Click("#abroad")).Lacks("new tab")
	tab.Await(`inner.location.search === "?framed" && far.location.search === "?abroad"`)
	wantHandoff(t, tab.TryAct(harness.Click(tab.Page.Ref("Boxed"))), "to open a tab")
	if now := len(s.Browser.Targets(t)); now != before {
		t.Errorf("%d pages became %d", before, now)
	}
	for query, op := range map[string]args{
		"?blank":           harness.Click("#blank"),
		"?late":            harness.Click("#late"),
		"?plain":           harness.Op("click", "#plain", "button", "middle"),
		"?q=%C3%A9+1&by=b": harness.Click("#search"),
	} {
		opened := s.Browser.TabTarget(t, tab.Call("browser_act", args{"tabId": tab.TabID, "ops": []args{op}}).Has("new tab").TabID)
		opened.Want("location.search", query)
		if s.Browser.ActiveTab(t) != active {
			t.Errorf("the tab for %s took the user's focus", query)
		}
		opened.Close()
	}
	tab.Want("location.search", "")
}
