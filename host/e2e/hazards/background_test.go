package hazards

import (
	"testing"

	"tabwire/host/e2e/harness"
)

// userAtWork puts a page in front with the caret in a field, and checks at the end that nothing took its place.
func userAtWork(t *testing.T, stack *harness.Stack) {
	t.Helper()
	id := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": `<input id="letter" autofocus>`}).On("user.test", "/"))
	t.Cleanup(func() {
		if active := stack.Browser.ActiveTab(t); active != id {
			t.Errorf("tab %d is in front, not the user's tab %d", active, id)
		}
		stack.Browser.TabTarget(t, id).Want("[document.visibilityState, letter.value]", []string{"visible", ""})
	})
}

var workbench = recordClicks + `<input id="note" aria-label="Note">
<button id="paint" onclick="let frames = 20; const step = () => frames-- ? requestAnimationFrame(step) :
  setTimeout(() => { swatch.style.background = 'red'; swatch.after('Painted') }, 100); step()">Paint</button>
<button id="ask" onclick="answer = confirm('Sure?')">Ask</button>
<div id="swatch" style="width: 50px; height: 50px"></div><div style="height: 3000px"></div>`

func TestEverythingWorksInATabThatWasNeverShown(t *testing.T) {
	stack := headed(t)
	userAtWork(t, stack)
	site := harness.Serve(t, harness.Pages{"/": workbench})
	tab := stack.Open(t, site.URL("/"))
	work := func(page harness.Reply) {
		tab.Act(
			harness.Type(page.Ref("Note"), "hello"),
			harness.Key("!"),
			harness.Click(page.Ref("Paint")),
			harness.Op("wait", "", "text", "Painted", "timeout_ms", 15000),
			harness.Op("click", page.Ref("Ask"), "dialog", "accept"),
		)
		tab.Want("[note.value, answer, clicks.slice(-2)]", []any{"hello!", true, []string{"paint", "ask"}})
		redCentre(t, screenshot(t, tab))
		tab.Act(harness.Op("scroll", "", "dy", 500))
		tab.Want("scrollY", 500)
	}
	work(tab.Page)
	// Another site means another renderer, which must be kept awake too.
	work(tab.Navigate(site.On("other.test", "/")))
}

func TestATabThatThePageOpensDoesNotStayInFront(t *testing.T) {
	stack := headed(t)
	userAtWork(t, stack)
	site := harness.Serve(t, harness.Pages{
		"/":     `<a href="/next" target="_blank">Details</a>`,
		"/next": recordClicks + `<button id="buy">Buy</button>`,
	})
	tab := stack.Open(t, site.URL("/"))
	opened := tab.Act(harness.Click(tab.Page.Ref("Details"))).Has("new tab")
	details := stack.Browser.TabTarget(t, opened.TabID)
	defer details.Close()
	tab.Act(harness.Click(opened.Ref("Buy")))
	details.Want("clicks", []string{"buy"})
}

func TestATabGoesOnWorkingWhenTheUserTurnsToAnother(t *testing.T) {
	stack := headed(t)
	id := stack.Browser.UserOpens(t, harness.Serve(t, harness.Pages{"/": workbench}).URL("/"))
	tab := &harness.Tab{Client: stack.Dial(t), Target: stack.Browser.TabTarget(t, id), TabID: id}
	defer tab.Target.Close()
	page := tab.Call("browser_observe", harness.Args{"tabId": id})
	userAtWork(t, stack)
	// The twenty frames would outlast the wait in a tab that is not drawn.
	tab.Act(harness.Click(page.Ref("Paint")), harness.Op("wait", "", "text", "Painted", "timeout_ms", 15000))
	redCentre(t, screenshot(t, tab))
}

func TestAPageOutOfSightRunsAsIfInFront(t *testing.T) {
	stack := headed(t)
	userAtWork(t, stack)
	// At one step a second, each of these would outlast the wait.
	tab := stack.OpenHTML(t, `<button id="go" onclick="go()">Go</button><div id="box" style="width: 9px; height: 3000px; transition: width 5ms"></div><script>
seen = [document.visibilityState, document.hidden, document.hasFocus()];
const often = async (step) => { for (let n = 0; n < 30; n++) await new Promise((on) => step(on, n)) };
async function go() {
	order = [];
	// A later timer that is due sooner is far ahead, as a busy machine may stop the page between two of them.
	const timers = [2000, 10, 10.5, 20].map((ms) => new Promise((on) => setTimeout((name) => on(order.push(name)), ms, ms)));
	clearTimeout(setTimeout(() => order.push("cleared"), 5));
	let tick, ticking = setInterval(() => tick?.(), 5);
	await Promise.all([
		...timers, often((on) => setTimeout(on, 5)), often((on) => tick = on), often((on) => requestAnimationFrame(on)), often((on) => requestIdleCallback(on, {timeout: 20})),
		often((on, n) => { onscroll = on; scrollTo(0, n + 1) }), often((on, n) => { box.ontransitionend = on; box.style.width = 10 + n + "px" }),
	]);
	clearInterval(ticking);
	box.before("Finished");
}</script>`)
	tab.Act(harness.Click("#go"), harness.Op("wait", "", "text", "Finished", "timeout_ms", 15000))
	tab.Want("[seen, order]", []any{[]any{"visible", false, true}, []float64{10, 10.5, 20, 2000}})
}
