package truth

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func inputOps() map[string]harness.Args {
	return map[string]harness.Args{
		"click":    harness.Click("#field"),
		"click_xy": harness.Op("click_xy", "", "x", 40, "y", 40),
		"hover":    harness.Op("hover", "#field"),
		"key":      harness.Op("key", "#field", "key", "x"),
		"type":     harness.Type("#field", "x"),
		"scroll":   wheel("#field", 100),
	}
}

var eventOfOp = map[string]string{
	"click": "pointerdown", "click_xy": "pointerdown", "hover": "pointermove", "key": "keydown", "type": "keydown", "scroll": "wheel",
}

const bigField = `<textarea id="field" style="width: 300px; height: 200px"></textarea>`

func TestInputThatThePageNeverGetsIsAnError(t *testing.T) {
	tab := openNoting(t, bigField+`<script>for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(type, () => note(type))</script>`)
	if harness.Firefox {
		// Imitated input starts within the page, where the browser cannot drop it.
		for name, op := range inputOps() {
			tab.Act(op)
			tab.Want(fmt.Sprintf("notes.splice(0).includes(%q)", eventOfOp[name]), true)
		}
		return
	}
	// The browser drops input like this while a prompt of its own is up.
	session := tab.Attach()
	defer session.Detach()
	session.Send("Input.setIgnoreInputEvents", harness.Args{"ignore": true}, nil)
	for _, op := range inputOps() {
		tab.TryAct(op).Refused("not_applied").Has("did not receive")
	}
	wantNotes(tab)
}

func TestInputThatTakesItsDocumentAwayStillCounts(t *testing.T) {
	for name, op := range inputOps() {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, harness.Pages{"/next": "Next", "/": bigField + fmt.Sprintf(
				`<script>addEventListener(%q, () => location = "/next")</script>`, eventOfOp[name])})
			tab := visit(t, site.URL("/"))
			tab.Act(op)
			tab.Want("location.pathname", "/next")
		})
	}
}

func TestAClickThatRemovesItsOwnFrameCounts(t *testing.T) {
	tab := openNoting(t, `<iframe srcdoc="<button onclick='parent.note(`+"`shut`"+`); frameElement.remove()'>Shut</button>"></iframe>`)
	tab.Act(harness.Click(tab.Page.Ref("Shut")))
	wantNotes(tab, "shut")
}

// The page leaves by itself at about the instant of the input. Whichever comes first, the reply must not claim
// input that the old page never heard.
func TestAPageThatLeavesByItselfGivesNoFalseSuccess(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 1))
	site := harness.Serve(t, harness.Pages{"/next": "<p>Next", "/": bigField + `<script>
sessionStorage.clear();
for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) addEventListener(type, () => sessionStorage[type] = 1);
</script>`})
	tab := visit(t, site.URL("/"))
	for name, op := range inputOps() {
		if name == "click_xy" {
			continue
		}
		op["timeout_ms"] = 0
		for range 4 {
			tab.Navigate(site.URL("/"))
			tab.Eval(fmt.Sprintf(`void setTimeout(() => location = "/next", %d)`, random.IntN(12)))
			reply := tab.TryAct(op)
			tab.Await(`location.pathname === "/next"`)
			if reply.Kind == "" {
				tab.Want(fmt.Sprintf("%q in sessionStorage", eventOfOp[name]), true)
			}
		}
	}
}

func TestInputWaitsForAPageThatIsOnItsWay(t *testing.T) {
	site := harness.Serve(t, harness.Pages{"/": `<button onclick="sessionStorage.kept = 1">Keep</button>`})
	asked, answer := make(chan struct{}), make(chan struct{})
	site.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		close(asked)
		<-answer
		_, _ = fmt.Fprint(w, `<!doctype html><button onclick="sessionStorage.erased = 1">Erase</button>`)
	})
	tab := visit(t, site.URL("/"))
	tab.Eval(`void setTimeout(() => location = "/slow")`)
	<-asked
	close(answer)
	reply := tab.TryAct(harness.Click(tab.Page.Ref("Keep")))
	tab.Await(`location.pathname === "/slow"`)
	tab.Want(`["erased" in sessionStorage, "kept" in sessionStorage]`, []bool{false, reply.Kind == ""})
}

func TestAPressThatOnlyAnAncestorHearsIsNoSuccess(t *testing.T) {
	tab := openNoting(t, `<div id="pie"><button id="slice" onmouseover="pie.append(this)" onmousedown="note('down')" onclick="note('click')">Slice</button></div>`)
	if reply := tab.TryAct(harness.Op("click", "#slice", "timeout_ms", 0)); reply.Kind == "" {
		tab.Want("notes.length > 0", true)
	} else {
		tab.Want("notes.includes('click')", false)
	}
}

func TestADragThatOnlyShowsATooltipIsAnError(t *testing.T) {
	tab := openNoting(t, `<p id="card" onmouseenter="tip.textContent = 'A card'">Card</p><p id="bin" onmouseenter="tip.innerHTML = '<b>The bin</b>'">Bin</p>
<p id="port" onpointerdown="window.onpointerup = () => tip.append(document.createElement('hr'))">Port</p><div id="tip"></div>`)
	tab.TryAct(harness.Op("drag", "#card", "to_text", "Bin")).Refused("not_applied")
	tab.Act(harness.Op("drag", "#port", "to_text", "Card")).Has("answered the release")
	tab.Want("tip.querySelectorAll('hr').length", 1)
}

func TestAHoverCountsThoughThePageHidesItsEvents(t *testing.T) {
	tab := openNoting(t, `<button id="menu">Menu</button><script>
for (const type of ["pointerover", "pointermove"]) addEventListener(type, (event) => event.stopImmediatePropagation(), true)</script>`)
	tab.Act(harness.Op("hover", "#menu"))
	tab.Want("menu.matches(':hover')", true)
}

func TestAFrameThatComesUnderThePointerGetsNoPress(t *testing.T) {
	for _, host := range []string{"page.test", "other.test"} {
		site := harness.Serve(t, harness.Pages{
			"/": `<button id="shy" onmouseover="cover()" onclick="clicks++">Shy</button><button id="twice" onclick="clicks++; cover()">Twice</button>
<iframe id="offer" src="http://` + host + `:{{port}}/offer" style="position: fixed; left: 0; top: 200px; border: 0"></iframe>
<script>clicks = 0; presses = []; cover = () => offer.style.top = 0; onmessage = ({data}) => presses.push(data)</script>`,
			"/offer": `<button style="position: fixed; inset: 0; width: 100%" onpointerdown="top.postMessage('Buy', '*')">Buy</button>`,
		})
		tab := visit(t, strings.Replace(site.URL("/"), "127.0.0.1", "page.test", 1))
		tab.TryAct(harness.Op("click", "#shy", "timeout_ms", 100)).Refused("covered")
		tab.Eval(`offer.style.top = "200px"`)
		tab.TryAct(harness.Op("click", "#twice", "count", 2)).Refused("not_applied").Has("1 of 2")
		tab.Want("[clicks, presses]", []any{1, []string{}})
		// The frame takes presses again afterwards.
		tab.Act(harness.Click(tab.Observe().Ref("Buy")))
		tab.Await("presses.length === 1")
	}
}

// The browser routes a press by where frames were last drawn, and this page is slow to draw.
func TestAFrameThatHasJustLeftGetsNoPress(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<button id="under" onclick="clicks++">Under</button>
<iframe id="offer" src="http://other.test:{{port}}/offer" style="position: fixed; left: 0; top: 0; border: 0"></iframe>
<div id="fog" style="position: fixed; inset: 360px 0 0"></div>
<script>clicks = 0; presses = []; onmessage = ({data}) => presses.push(data);
fog.innerHTML = '<div style="position: absolute; inset: 0; backdrop-filter: blur(30px)"></div>'.repeat(6)</script>`,
		"/offer": `<button style="position: fixed; inset: 0; width: 100%" onpointerdown="top.postMessage('Buy', '*')">Buy</button>`,
	})
	tab := visit(t, site.On("page.test", "/"))
	const rounds = 6
	for range rounds {
		tab.Eval(`offer.style.top = 0; fog.style.rotate = "1deg"; new Promise((drawn) => setTimeout(drawn, 300))`)
		tab.Eval(`offer.style.top = "200px"; fog.style.rotate = "2deg"`)
		tab.Act(harness.Click("#under"))
	}
	tab.Want("[clicks, presses]", []any{rounds, []string{}})
}
