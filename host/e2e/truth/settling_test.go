package truth

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// serveStalls adds /endless, which never finishes, and /mute, which never answers.
func serveStalls(t *testing.T, pages harness.Pages) *harness.Site {
	site := harness.Serve(t, pages)
	site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "<!doctype html><button id=early onclick='saves++'>Early</button><script>saves = 0</script>", strings.Repeat(" ", 2048))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site.HandleFunc("/mute", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	return site
}

const saveButton = `<button id="save" onclick="this.textContent = 'Saved ' + ++saves">Save</button> <button id="idle">Idle</button><script>saves = 0</script>`

func TestAFrameThatNeverFinishesDoesNotHoldUpOps(t *testing.T) {
	site := serveStalls(t, harness.Pages{"/": saveButton + `<iframe src="/endless"></iframe>
<iframe src="http://ads.test:{{port}}/endless"></iframe><iframe src="/mute"></iframe>`})
	tab := visit(t, site.URL("/"))
	tab.Act(harness.Click("#save")).Has("Saved 1").Lacks("still loading")
	tab.Act(harness.Click(tab.Page.Where(func(row harness.Row) bool { return row.Label == "Early" })[0].Ref)).Lacks("still loading")
	tab.Want("[saves, frames[0].saves]", []int{1, 1})
}

func TestAHungFrameIsPassedOverUntilItAnswers(t *testing.T) {
	site := serveStalls(t, harness.Pages{
		"/":      saveButton + `<iframe src="http://ads.test:{{port}}/ad"></iframe><iframe src="/offer"></iframe>`,
		"/offer": `<table><tr><th>Item<th>Price<tr><td>Tea<td>3<tr><td>Milk<td>2</table><a onclick="taken = true">Take it</a>`,
		"/ad": `<button>Buy</button><script>onmessage = () => {
			const request = new XMLHttpRequest(); request.open("GET", "/held", false); request.send() }</script>`,
	})
	hung, release := make(chan struct{}), make(chan struct{})
	site.HandleFunc("/held", func(_ http.ResponseWriter, r *http.Request) {
		close(hung)
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	tab := visit(t, site.URL("/"))
	buy := tab.Page.Ref("Buy")
	tab.Eval(`frames[0].postMessage("", "*")`)
	<-hung
	tab.Act(harness.Click("#save")).Has("Saved 1")
	tab.Act(harness.Click("#idle")).Has("page did NOT change")
	tab.TryAct(harness.Click(buy)).Refused("page_blocked").Has("a frame of the page does not answer")
	tab.Want("saves", 1)
	tab.Observe().Has("frames not read: 1 ").Lacks("cross-origin")
	tab.Call("browser_read", nil).Has("a frame that did not answer")
	tab.Call("browser_read", harness.Args{"find": "Buy"}).Has("frames not searched: 1 ")
	tab.TryAct(harness.Args{"op": "wait", "text_gone": "Buy", "timeout_ms": 100}).Refused("timeout").Has("a frame that does not answer")
	tab.TryAct(harness.Args{"op": "wait", "text": "Buy", "timeout_ms": 100}).Refused("timeout").Has("unless in a frame")
	tab.TryAct(harness.Op("click_text", "", "text", "Buy", "timeout_ms", 100)).Refused("not_found").Has("may be in a frame")
	tab.TryAct(harness.Op("click_text", "", "text", "Take it", "timeout_ms", 100)).Refused("ambiguous").Has("may also be in a frame")
	tab.Want("'taken' in frames[1]", false)
	tab.Act(harness.Op("extract", "")).Has("Tea,3", "NOT known to be all: a frame that did not answer")
	close(release)
	harness.Eventually(t, "the frame's controls", func() bool { return strings.Contains(tab.Observe().Text, "Buy") })
	tab.Act(harness.Op("click_text", "", "text", "Take it"))
	tab.Want("frames[1].taken", true)
}

func TestAPageThatMovesOnByItselfIsAwaitedOrSaidTo(t *testing.T) {
	const notice = `<h1>Thank you for your order</h1><p>We have sent a receipt to the address that you gave us.</p><a href="/">Shop</a>`
	site := harness.Serve(t, harness.Pages{
		"/end":       `<button>Arrived</button>`,
		"/meta":      `<meta http-equiv="Refresh" content="1; url=/end">` + notice,
		"/chain":     `<meta http-equiv="refresh" content="0;URL='/header'">` + notice,
		"/timer":     notice + `<script>function leave() { location.replace("/end") } setTimeout(() => leave(), 900)</script>`,
		"/slow-meta": `<meta http-equiv="refresh" content="25; url=/end">` + notice,
		"/again":     `<meta http-equiv="refresh" content="25">` + notice,
		"/slow":      notice + `<button onclick="clearTimeout(timer)">Stay</button><script>timer = setTimeout(() => location.href = "/end", 25000)</script>`,
		"/countdown": notice + `<script>let left = 25; setInterval(() => { if (!--left) location = "/end" }, 1000)</script>`,
		"/clock":     notice + `<script>setInterval(() => { if (location.hash === "#x") document.title = Date() }, 1000)</script>`,
	})
	site.HandleFunc("/header", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Refresh", "1; url=/end")
		_, _ = fmt.Fprint(w, "<!doctype html>"+notice)
	})
	tab := visit(t, site.URL("/clock"))
	tab.Page.Lacks("by itself")
	for _, path := range []string{"/meta", "/chain", "/timer"} {
		tab.Navigate(site.URL(path)).Has("Arrived").Lacks("by itself")
		tab.Want("location.pathname", "/end")
	}
	tab.Navigate(site.URL("/slow-meta")).Has("will move on by itself", "/end")
	tab.Observe().Has("will move on by itself")
	tab.Navigate(site.URL("/again")).Has("will reload itself")
	tab.Navigate(site.URL("/countdown")).Has("may move on by itself")
	tab.Navigate(site.URL("/slow")).Has("may move on by itself")
	tab.Act(harness.Click("text=Stay")).Lacks("by itself")
}
