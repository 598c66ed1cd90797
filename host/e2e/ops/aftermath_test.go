package ops

import (
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"tabwire/host/e2e/harness"
)

func TestAButtonThatMovesAsAFieldIsLeftIsStillClicked(t *testing.T) {
	tab := open(t, `<input aria-label="Nickname" onblur="hint.hidden = false"><p id="hint" hidden style="height: 80px">That name is free</p>
<div><button onmousedown="classList.add('down')" onclick="saves++">Save</button></div><script>saves = 0</script>`)
	tab.Act(harness.Type(tab.Page.Ref("Nickname"), "ada"), harness.Click(tab.Page.Ref("Save"))).Has("clicked")
	tab.Want("saves", 1)
}

func TestAPressThatCameToNothingIsNoSuccess(t *testing.T) {
	tab := open(t, `<input aria-label="Code" onblur="send.disabled = true"><button id="send" onclick="hits.push('send')">Send</button>`+
		patching+`<script>
render = () => draw("<ul>" + each((name) => "<li>" + name + button(name)) + "</ul>");
app.onmousedown = () => { names.reverse(); render() };
render()</script>`)
	tab.TryAct(harness.Type(tab.Page.Ref("Code"), "12"), briefly(harness.Click(tab.Page.Ref("Send")))).Refused("not_actionable")
	tab.TryAct(harness.Click(tab.Page.Ref("Delete", "Acme"))).Refused("not_applied")
	tab.Want("hits", []string{})
}

func TestAnErrorIsNewsWhereOtherThingsComeAndGo(t *testing.T) {
	tab := open(t, `<p id="state" role="status">Synced 0 files</p>
<button onclick="fetch('/').then(() => document.body.insertAdjacentHTML('beforeend', '<div><p>Card declined</div>'))">Pay</button>
<button onclick="document.body.insertAdjacentHTML('beforeend', '<div><p>Call us on weekdays</div>')">Help</button>
<button onclick="clearInterval(syncing); fetch('/').then(() => state.textContent = 'Sync failed')">Sync</button>
<button>Idle</button>
<script>
ticks = 0;
setInterval(() => { window.pixel?.remove(); document.body.insertAdjacentHTML("beforeend", "<span id=pixel></span>") }, 100);
syncing = setInterval(() => state.textContent = "Synced " + ++ticks + " files", 100);
</script>`)
	tab.Eval("ticks = 0")
	tab.Await("ticks > 3")
	tab.Act(harness.Click(tab.Page.Ref("Idle"))).Has("page did NOT change")
	tab.Act(harness.Click(tab.Page.Ref("Pay"))).Has("page changed", `new text: "Card declined"`)
	tab.Act(harness.Click(tab.Page.Ref("Help"))).Has(`new text: "Call us on weekdays"`)
	tab.Act(harness.Click(tab.Page.Ref("Sync"))).Has(`new text: "Sync failed"`)
}

func TestAnOpsRequestToAPolledAddressIsAwaited(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<p id="total"></p><button onclick="save()">Save</button><script>
polls = 0;
const load = async () => (await fetch("/total")).text();
const polling = setInterval(() => load().then(() => polls++), 100);
async function save() { clearInterval(polling); await fetch("/save"); total.textContent = await load() }
</script>`})
	var saved atomic.Bool
	site.HandleFunc("/save", func(http.ResponseWriter, *http.Request) { saved.Store(true) })
	site.HandleFunc("/total", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if saved.Load() {
			time.Sleep(500 * time.Millisecond)
		}
		_, _ = io.WriteString(w, "Total 42")
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.Eval("polls = 0")
	tab.Await("polls > 3")
	tab.Act(harness.Click(tab.Page.Ref("Save"))).Has(`new text: "Total 42"`)
}

func TestASeriesOfRequestsIsAwaitedToItsEnd(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<p id="state"></p><button onclick="send()">Send</button><script>
async function send() { for (let part = 0; part < 6; part++) await fetch("/part?n=" + part); state.textContent = "All sent" }
</script>`})
	site.HandleFunc("/part", func(http.ResponseWriter, *http.Request) { time.Sleep(120 * time.Millisecond) })
	tab := stack(t).Open(t, site.URL("/"))
	tab.Act(harness.Click(tab.Page.Ref("Send"))).Has(`new text: "All sent"`)
}

func TestAPageThatComesBackFromHistoryIsShownWhole(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<a href="/next">Onward</a>`, "/next": `<p>The next page, with nothing on it.</p><button>Stay</button>`})
	tab := stack(t).Open(t, site.URL("/"))
	wantLabels(t, tab.Act(harness.Click(tab.Page.Ref("Onward")), harness.Op("back", "")), "Onward")
}

func TestAPopupThatAScriptWritesIsNotStillLoading(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button onclick="window.open().document.write('<button onclick=window.close()>Done</button>')">Preview</button>`})
	stack(t).Browser.AllowPopups(t, site.URL("/"))
	tab := stack(t).Open(t, site.URL("/"))
	popup := tab.Act(harness.Click(tab.Page.Ref("Preview"))).Has("new tab").Lacks("still loading")
	tab.Act(harness.Click(popup.Ref("Done"))).Has("back on its opener")
}

func TestAnEditThatClosesItsPopupLeadsBackToTheOpener(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<p id="state"></p><button onclick="window.open('/popup')">Sign in</button>`,
		"/popup": `<input id="code" oninput="value.length === 4 && finish('Code ' + value)"><input id="agree" type="checkbox" onchange="finish('Agreed')">
<script>function finish(text) { opener.state.textContent = text; window.close() }</script>`,
	})
	stack(t).Browser.AllowPopups(t, site.URL("/"))
	tab := stack(t).Open(t, site.URL("/"))
	signIn := harness.Click(tab.Page.Ref("Sign in"))
	tab.Act(signIn, harness.Type("#code", "1234")).Has("back on its opener", `new text: "Code 1234"`)
	tab.Act(signIn)
	tab.Act(harness.Check("#agree")).Has("back on its opener", `new text: "Agreed"`)
}
