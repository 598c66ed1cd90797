package firefox

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestTheMouseGivesAPersonsEvents(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<body style="margin: 0"><p id="box" style="margin: 0"><button id="pad" style="width: 100px; height: 40px">Pad</button></p>
<button id="off" disabled><b>Off</b></button><button id="quiet" onpointerdown="return false">Quiet</button>
<div id="knob" role="button" onpointerdown="setPointerCapture(event.pointerId)" onpointerup="ariaLabel = hasPointerCapture(event.pointerId)">Knob</div><script>
heard = [];
take = () => heard.splice(0).join(" ");
for (const type of ("pointerover pointerenter pointerout pointerleave pointermove pointerdown pointerup mouseover mouseenter mouseout mouseleave " +
	"mousemove mousedown mouseup click dblclick auxclick contextmenu gotpointercapture lostpointercapture focus").split(" "))
	for (const each of [pad, off, quiet, knob]) each.addEventListener(type, (e) => heard.push(type + (e.detail ? e.detail : "") + (e.buttons ? "/" + e.buttons : "")));
pad.addEventListener("mousedown", () => Promise.resolve().then(() => {}).then(() => drawn = true));
pad.addEventListener("mouseup", (e) => seen = [drawn, e.clientX, e.clientY, e.ctrlKey]);
</script>`)
	const arrives = "pointerover pointerenter mouseover mouseenter pointermove mousemove "
	const crosses = "pointerout pointerleave pointerover pointerenter mouseout mouseleave mouseover mouseenter pointermove mousemove "
	tab.Act(harness.Op("click", "#pad", "count", 2, "modifiers", []string{"Control"}))
	tab.Want("[take(), seen]", []any{arrives + "pointerdown/1 mousedown1/1 focus pointerup mouseup1 click1 " +
		"pointerdown/1 mousedown2/1 pointerup mouseup2 click2 dblclick2", []any{true, 50, 20, true}})
	tab.Act(harness.Op("click", "#pad", "button", "right"))
	tab.Want("take()", "pointermove mousemove pointerdown/2 mousedown1/2 contextmenu1/2 pointerup mouseup1 auxclick1")
	tab.Act(harness.Op("click_xy", "", "x", 15, "y", 50)).Has("no click followed")
	tab.Want("take()", crosses+"pointerdown/1 pointerup")
	tab.Act(harness.Click("#quiet"))
	tab.Want("[take(), document.activeElement == quiet]", []any{crosses + "pointerdown/1 pointerup click1", false})
	tab.Act(harness.Op("drag", "#knob", "dy", 200))
	tab.Want(`[take().replaceAll(/\w+move\S* /g, "").split("mousedown1/1 ")[1], knob.ariaLabel]`,
		[]string{"gotpointercapture/1 pointerup mouseup1 lostpointercapture click1", "true"})
}

func TestAClickDoesWhatTheBrowserWould(t *testing.T) {
	tab := stack(t).OpenHTML(t, `<body style="margin: 0; font: 20px/30px monospace">
<input id="words" value="one two three" style="font: inherit; display: block; border: 0; padding: 0; height: 30px">
<div id="prose">alpha beta gamma</div>
<label id="label" for="named">Name</label><input id="named"><details id="more"><summary>More</summary>Inside</details>
<select id="list" size="3" multiple onchange="picked = [...selectedOptions].map((each) => each.text)"><option>A<option>B<option>C</select>
<select id="shut"><option>S<option>L</select>
<input id="level" type="range" value="0" oninput="moves++" onchange="changes++">
<input id="count" type="number" value="1" style="position: fixed; left: 400px; top: 0; width: 100px; height: 30px; box-sizing: border-box">
<button popovertarget="tip">Tip</button><div id="tip" popover>A tip</div><script>moves = changes = 0</script>`)
	at := func(x, y, count int) args { return harness.Op("click_xy", "", "x", x, "y", y, "count", count) }
	tab.Act(at(61, 15, 1))
	tab.Want("[document.activeElement.id, words.selectionStart]", []any{"words", 5})
	tab.Act(at(61, 15, 2))
	tab.Want("[words.selectionStart, words.selectionEnd]", []int{4, 7})
	tab.Act(at(90, 45, 2))
	tab.Want("[document.activeElement.localName, String(getSelection())]", []string{"body", "beta"})
	tab.Act(at(90, 45, 3))
	tab.Want("String(getSelection())", "alpha beta gamma")
	tab.Act(at(490, 8, 2))
	tab.Want("count.value", "3")
	tab.Act(harness.Click("#label"))
	tab.Want("document.activeElement.id", "named")
	tab.Act(harness.Click("summary"), harness.Click("#list :first-child"), harness.Op("click", "#list :nth-child(3)", "modifiers", []string{"Control"}))
	tab.Want("[more.open, picked]", []any{true, []string{"A", "C"}})
	tab.Act(harness.Click("#shut")).Has("use the op select")
	tab.Act(harness.Op("drag", "#level", "dx", 300), harness.Click("[popovertarget]"))
	tab.Want(`[level.value, moves > 1, changes, tip.matches(":popover-open")]`, []any{"100", true, 1, true})
	tab.Act(at(90, 45, 1))
	tab.Want(`tip.matches(":popover-open")`, false)
}

func TestHoverRulesApplyUnderThePointerAlone(t *testing.T) {
	const menu = `<div class="%"><button>% menu</button><a href="#%">% item</a></div>`
	const far = `.foreign a { display: none } .foreign:hover a { display: inline }`
	menus := ""
	for _, name := range []string{"own", "nested", "foreign"} {
		menus += strings.ReplaceAll(menu, "%", name)
	}
	site := harness.Serve(t, harness.Pages{
		"/closed.css": far,
		"/closed":     `<link rel="stylesheet" href="http://cdn.test:{{port}}/closed.css">` + menus + `<p id="tipped" onmouseover="this.append(' tip')">Tipped</p>`,
		"/": `<link rel="stylesheet" href="http://cdn.test:{{port}}/far.css"><style id="sheet">
.own:not(:hover) a { display: none }
@media screen { .nested { a { visibility: hidden } &:hover { a { visibility: visible } } } }
</style>` + menus + `<div id="host"></div><p id="away">Away</p><script>
const root = host.attachShadow({mode: "closed"}), adopted = new CSSStyleSheet();
adopted.replaceSync("a { display: none } :host(:hover) .shadow:hover a { display: inline }");
root.adoptedStyleSheets = [adopted];
root.innerHTML = '` + strings.ReplaceAll(menu, "%", "shadow") + `';
written = () => [...sheet.sheet.cssRules, ...adopted.cssRules].map((rule) => rule.cssText).join();
before = written();
</script>`,
	})
	site.HandleFunc("/far.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Content-Type", "text/css")
		_, _ = io.WriteString(w, far)
	})
	closed := stack(t).Open(t, site.URL("/closed"))
	hovered := closed.TryAct(harness.Op("hover", closed.Page.Ref("foreign menu")))
	// About once in sixty loads, Firefox lets a content script read such a sheet after all.
	if closed.Eval(`document.querySelector(".foreign a").checkVisibility()`) == true {
		hovered.Has(`click "foreign item"`)
	} else {
		hovered.Refused("unsupported").Has(`"css_hover"`, "handoff")
	}
	closed.Act(harness.Op("hover", "#tipped")).Has("tip")

	tab := stack(t).Open(t, site.URL("/"))
	tab.Page.Lacks("item")
	for _, name := range []string{"own", "nested", "foreign", "shadow"} {
		shown := tab.Act(harness.Op("hover", tab.Page.Ref(name+" menu")))
		// The rule follows the element when its place changes.
		tab.Eval(`document.body.prepend(document.createElement("span"))`)
		tab.Act(harness.Click(shown.Ref(name + " item")))
		tab.Want("location.hash", "#"+name)
	}
	tab.Act(harness.Op("hover", "#away"))
	tab.Observe().Lacks("item")
	tab.Act(harness.Op("hover", tab.Page.Ref("own menu")))
	tab.Client.Close()
	tab.Await("written() === before && !document.adoptedStyleSheets.length")
}

func TestADragCarriesItsDataIntoAnotherFrame(t *testing.T) {
	site := harness.Serve(t, harness.Pages{
		"/": `<div draggable="true" ondragstart="event.dataTransfer.setData('x/card', 'A'); event.dataTransfer.effectAllowed = 'copy'"
ondragend="effect = event.dataTransfer.dropEffect">Card</div><p>Nowhere</p><iframe src="/bin" style="transform: scale(0.7)"></iframe>`,
		"/bin": `<p ondragover="early = event.dataTransfer.getData('x/card'); return !event.dataTransfer.types.includes('x/card')"
ondrop="top.got = [early, event.dataTransfer.getData('x/card')]">Bin</p>`,
	})
	tab := stack(t).Open(t, site.URL("/"))
	tab.TryAct(harness.Op("drag", tab.Page.Ref("Card"), "to_text", "Nowhere")).Refused("not_applied")
	tab.Want("effect", "none")
	tab.Act(harness.Op("drag", tab.Page.Ref("Card"), "to_text", "Bin"))
	tab.Want("[got, effect]", []any{[]string{"", "A"}, "copy"})
}
