package firefox

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func TestALinkThatLeadsNowhereIsNoProofOfAClick(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<a id="idle" href="javascript:void(0)">Idle</a> <a id="hash" href="#">Hash</a>
<a id="script" href="javascript:void done()">Script</a><p id="out"></p><button id="far" style="margin-top: 3000px">Far</button><script>
done = () => out.append("Done");
for (const each of document.querySelectorAll("a,button"))
	each.addEventListener("click", (e) => { if (!e.isTrusted) return; e.preventDefault(); done() });
</script>`)
	for _, id := range []string{"#idle", "#hash", "#far"} {
		wantHandoff(t, tab.TryAct(harness.Click(id)), "isTrusted")
	}
	tab.Act(harness.Click("#script"))
	tab.Want("out.textContent", "Done")
}

func TestAValueThatThePageThrowsAwayIsNoPlainSuccess(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.txt")
	must.Pass(t, os.WriteFile(file, []byte("a"), 0o600))
	tab := stack(t).OpenHTML(t, `<input id="file" type="file"><input id="plain" type="file"><input id="tick" type="checkbox"><div id="zone" ondragover="return false">Zone</div>
<select id="jump" onchange="window.open('/x')"><option>A<option>B</select><p id="out"></p><script>
const guarded = (e) => { if (!e.isTrusted) return; out.append("Done") };
file.addEventListener("change", guarded); tick.addEventListener("click", guarded); zone.addEventListener("drop", guarded);
addEventListener("drop", (e) => e.preventDefault())
</script>`)
	wantHandoff(t, tab.TryAct(harness.Upload("#file", file)), "isTrusted")
	wantHandoff(t, tab.TryAct(harness.Upload("#zone", file)), "isTrusted")
	tab.Act(harness.Check("#tick")).Has("isTrusted", "handoff")
	tab.Act(harness.Select("#jump", "B")).Has("to open a tab", "handoff")
	tab.Act(harness.Upload("#plain", file)).Lacks("handoff")
	tab.Want("out.textContent", "")
}

func TestOneClickOpensOneTab(t *testing.T) {
	s := stack(t)
	tab := s.Open(t, harness.Serve(t, harness.Pages{
		"/":     `<form action="/next" target="_blank"><button type="button" onclick="for (const _ of 'abc') form.requestSubmit()">Send</button></form>`,
		"/next": `<title>Next</title>`,
	}).URL("/"))
	before := len(s.Browser.Targets(t))
	tab.Act(harness.Click("button")).Has("new tab")
	if now := len(s.Browser.Targets(t)); now != before+1 {
		t.Errorf("%d pages became %d", before, now)
	}
}

func TestAPagesOwnGlobalsDoNotStopTheHook(t *testing.T) {
	s := stack(t)
	site := harness.Serve(t, harness.Pages{
		"/": `<button onclick="answer = confirm('Sure?'); fetch('/next').then(() => setTimeout(() => null.x))">Ask</button><a href="/next">Next</a>
<input id="field"><button onclick="field.focus(); later.addEventListener('click', () => {}); armed = true">Arm</button><p id="later">Later</p>
<script>var scheduler = {}, navigation = {}, Request = {}, Event = {}, Node = {}, reportError = null;
onbeforeunload = (e) => e.preventDefault(); ready = true</script>`,
		"/next": `<title>Next</title>`,
	})
	tab := s.Open(t, site.URL("/"))
	tab.Act(harness.Click("a")).Has("the navigation was cancelled")
	tab.Act(harness.Click("text=Ask")).Has("TypeError", "null")
	id := s.Browser.UserOpens(t, site.URL("/"))
	page := s.Browser.TabTarget(t, id)
	t.Cleanup(page.Close)
	page.Await("window.ready")
	agent := s.Dial(t)
	agent.Act(harness.Click(agent.Call("browser_observe", args{"tabId": id}).Ref("Ask"))).Has(`"Sure?" dismissed`, "TypeError")
	agent.Act(harness.Click("text=Arm")).Has(`click "Later"`).Lacks("TypeError")
	page.Want("window.armed", true)
}

func TestNothingStaysInAPageThatAClickLeft(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<a href="/next">Next</a><input id="field"><script>
patched = () => [HTMLElement.prototype.click, Document.prototype.execCommand, dispatchEvent].filter((each) => !each.name || !String(each).includes(each.name)).length;
onpageshow = ({persisted}) => kept = persisted;
const {focus} = HTMLElement.prototype;
HTMLElement.prototype.focus = function () { focus.call(this) };
madeUp = 0; field.onfocus = ({isTrusted}) => madeUp += !isTrusted;
document.onvisibilitychange = () => document.hidden && navigator.sendBeacon("/draft")
</script>`,
		"/next": `<title>Next</title>`,
	})
	var saved atomic.Bool
	site.HandleFunc("/draft", func(http.ResponseWriter, *http.Request) { saved.Store(true) })
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("a"))
	harness.Eventually(t, "what the page saves as it is hidden", saved.Load)
	tab.Act(harness.Op("back", ""))
	tab.Client.Close()
	tab.Await("document.hidden")
	tab.Eval("field.focus()")
	tab.Want("[kept, patched(), madeUp]", []any{true, 0, 0})
}

func TestAnOpsLeaveToGoDoesNotOutlastIt(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button>Edit</button><script>
asked = 0; onbeforeunload = () => void asked++</script>`})
	site.HandleFunc("/nothing", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click("button"))
	tab.TryAct(harness.Op("navigate", "", "url", site.URL("/nothing")))
	tab.Want("asked", 1)
	tab.Eval(`void (location = "/nothing")`)
	tab.Await("asked === 2")
}

func TestTheUsersMouseEndsImitatedHover(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<style>a { display: none } div:hover a { display: inline }</style><div><button>Menu</button><a id="item" href="#">Item</a></div>`)
	tab.Act(harness.Op("hover", "button"))
	tab.Want("item.checkVisibility()", true)
	tab.BiDi("input.performActions", args{"context": tab.ID, "actions": []args{{"type": "pointer", "id": "mouse",
		"actions": []args{{"type": "pointerMove", "x": 200, "y": 200}}}}}, nil)
	tab.Want("item.checkVisibility()", false)
}

func TestNoTabOpensAgainstThePagesContentPolicy(t *testing.T) {
	const content = `<form action="/next" target="_blank"><button>Send</button></form><a href="/next" target="_blank">Out</a>`
	site := harness.Serve(t, harness.Pages{
		"/meta": `<meta http-equiv="Content-Security-Policy" content="form-action 'none'">` + content,
		"/next": `<title>Next</title>`,
	})
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", r.FormValue("policy"))
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(content))
	})
	under := func(policy string) string { return site.URL("/?policy=" + url.QueryEscape(policy)) }
	tab := stack(t).Open(t, site.URL("/meta"))
	wantHandoff(t, tab.TryAct(harness.Click("button")), "to open a tab")
	tab.Navigate(under("img-src *, Form-Action https://pay.test"))
	wantHandoff(t, tab.TryAct(harness.Click("button")), "to open a tab")
	tab.Navigate(under("sandbox allow-same-origin"))
	wantHandoff(t, tab.TryAct(harness.Click("a")), "to open a tab")
	tab.Navigate(under("img-src *; form-action 'self'"))
	tab.Act(harness.Click("button")).Has("new tab")
}
