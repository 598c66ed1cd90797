package truth

import (
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

// sightPrelude notes, in window.heard, the name of each element with a data-name that is clicked in any frame.
const sightPrelude = `<script>window.heard = [];
addEventListener("click", (event) => {
  event.preventDefault();
  top.postMessage(event.target.closest("[data-name]")?.dataset.name ?? "nothing", "*");
});
addEventListener("message", ({data}) => heard.push(data))</script>`

func openForSight(t *testing.T, pages harness.Pages) *harness.Tab {
	t.Helper()
	for path, html := range pages {
		pages[path] = sightPrelude + html
	}
	tab := visit(t, harness.Serve(t, pages).URL("/"))
	tab.Await(`document.readyState === "complete"`)
	tab.Page = tab.Observe()
	return tab
}

func wantSighted(t *testing.T, table harness.Reply, want ...string) {
	t.Helper()
	var labels []string
	for _, row := range table.Lacks("covered").Rows() {
		labels = append(labels, row.Label)
	}
	if !slices.Equal(labels, want) {
		t.Fatalf("the table lists %q, want %q", labels, want)
	}
}

// wantSightedAndClicked checks that the table lists just these controls, and that a click on each reaches it.
func wantSightedAndClicked(t *testing.T, tab *harness.Tab, names ...string) {
	t.Helper()
	wantSighted(t, tab.Page, names...)
	for _, name := range names {
		tab.Act(harness.Click(tab.Page.Ref(name)))
	}
	tab.Await("heard.length >= " + harness.JS(len(names)))
	tab.Want("heard", names)
}

func sightButton(name, style string) string {
	return `<button data-name="` + name + `" style="` + style + `">` + name + `</button>`
}

func TestABoxEscapesTheAncestorsThatDoNotContainIt(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<body style="overflow: hidden">
<div style="overflow: hidden"><div style="position: fixed; right: 9px; bottom: 9px"><p role=alert>Disk full</p>` + sightButton("Retry", "") + `</div></div>
<div style="height: 0; overflow: auto"><section><p>` + sightButton("Undo", "position: absolute; left: 300px; top: 90px") + sightButton("Folded", "") + `</section></div>
<div style="height: 0; overflow: hidden; position: relative">` + sightButton("Held", "position: absolute") + `</div>
<div style="height: 0; overflow: hidden; will-change: transform">` + sightButton("Held fixed", "position: fixed; top: 50px") + `</div>
<div style="clip-path: inset(50%); opacity: 0"><div id=tip popover=manual>` + sightButton("On top", "") + `</div></div>
<div style="clip-path: inset(50%)">` + sightButton("Cut away", "position: fixed; top: 200px") + `</div>
<div style="contain: paint; height: 30px">` + sightButton("Contained", "margin-top: 60px") + `</div>
<div style="overflow: clip; width: 50px">` + sightButton("Clipped", "margin-left: 90px") + `</div>
<div style="content-visibility: hidden">` + sightButton("Skipped", "") + `</div>
<nav style="position: fixed; left: 100%; top: 0">` + sightButton("In a shut drawer", "") + `</nav>
<div style="opacity: 0">` + sightButton("Transparent", "") + `</div>
<style>li:not(:hover) button { opacity: 0 }</style><li>Milk ` + sightButton("Shown on hover", "") + `</li>
<script>tip.showPopover()</script>`})
	tab.Call("browser_observe", harness.Args{"text": true}).Has("Disk full").Lacks("Folded", "Held", "Cut away", "Contained", "Clipped")
	for _, hidden := range []string{"Folded", "Held fixed", "Cut away", "Clipped", "Transparent"} {
		tab.TryAct(harness.Op("click", `[data-name="`+hidden+`"]`, "timeout_ms", 0)).Refused("not_actionable")
	}
	wantSightedAndClicked(t, tab, "Retry", "Undo", "On top", "Shown on hover")
}

func TestAToastIsFoundWhoseParentIsFarFromTheView(t *testing.T) {
	for name, sections := range map[string]string{"short": "30", "long": "140"} {
		t.Run(name, func(t *testing.T) {
			tab := openForSight(t, harness.Pages{"/": `<main id=story></main><script>
story.innerHTML = ("<section>" + "<p>Once upon a time".repeat(30) + "</section>").repeat(` + sections + `)</script>`})
			tab.Eval(`story.children[25].insertAdjacentHTML("beforeend", '<div>` + sightButton("Undo", "position: fixed; left: 30%; top: 30%") + `</div>')`)
			tab.Page = tab.Observe()
			wantSightedAndClicked(t, tab, "Undo")
		})
	}
}

func TestObjectsEmbedsAndTurnedFramesAreEntered(t *testing.T) {
	pages := harness.Pages{"/": `<style>body > * { width: 220px; height: 120px; margin: 30px }</style>
<object data="/Renew" type="text/html">` + sightButton("Fallback", "") + `</object><embed src="/Pause" type="text/html">
<iframe src="/Turned" style="rotate: 140deg"></iframe><iframe src="/Leaning" style="transform: perspective(300px) rotateY(45deg) scaleY(-1)"></iframe>
<object data="/missing.html">` + sightButton("Instead", "") + `</object><embed src="http://other.test:{{port}}/Foreign">`}
	for _, name := range []string{"Renew", "Pause", "Turned", "Leaning", "Foreign"} {
		pages["/"+name] = sightButton(name, "position: absolute; left: 130px; top: 80px")
	}
	wantSightedAndClicked(t, openForSight(t, pages), "Renew", "Pause", "Turned", "Leaning", "Instead", "Foreign")
}

func TestStrokesSlicesAndAreasAreHitWhereTheyAre(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<svg width=600 height=260 fill=none stroke=navy>
<line role=button aria-label=Level data-name=Level x1=20 y1=10 x2=280 y2=10 stroke-width=10 />
<a href="#" aria-label=Upright data-name=Upright><path d="M10 30V200" stroke-width=2 /></a>
<path style="cursor: pointer" aria-label=Bent data-name=Bent d="M30 30H200V190H230" stroke-width=3 />
<circle role=button aria-label=Ring data-name=Ring cx=400 cy=120 r=100 stroke-width=6 />
<path role=button aria-label=Most data-name=Most d="M400 120L460 110A60 60 0 1 0 460 130Z" fill=gold />
<path role=button aria-label=Sliver data-name=Sliver d="M400 120L460 110V130Z" fill=red />
<defs><rect role=button aria-label=Template width=50 height=50 /></defs>
<rect role=button aria-label=Outside x=700 width=50 height=50 /></svg>
<img usemap="#rooms" width=300 height=200 style="border: 9px solid; padding: 11px; rotate: 20deg"
  src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
<map name=rooms><area href="#1" alt=Hall data-name=Hall shape=poly coords="0,0,200,0,200,15,15,15,15,150,0,150">
<area href="#2" alt=Well data-name=Well shape=circle coords="100,80,12"><area href="#3" alt=Yard data-name=Yard coords="50,40,150,120"></map>
<map name=unused><area href="#4" alt=Nowhere coords="0,0,50,50"></map>` +
		sightButton("Diagonal", "width: 200px; height: 16px; padding: 0; rotate: 45deg")})
	wantSightedAndClicked(t, tab, "Level", "Upright", "Bent", "Ring", "Most", "Sliver", "Hall", "Well", "Yard", "Diagonal")
}

func TestMenuItemsWithNoRoleAreListed(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<ul role=menu>
<li tabindex=0 aria-haspopup=true data-name=New>New<li tabindex=-1 data-name=Recent>Recent<li>Heading<li role=separator tabindex=-1>
<li aria-haspopup=menu><a href="#" data-name=Export>Export</a></ul>
<div aria-haspopup=listbox data-name=Sort>Sort</div><h3 tabindex=0 aria-expanded=false data-name=Details>Details</h3>
<p tabindex=0>Only focusable<p aria-haspopup=false>Opens nothing`})
	wantSightedAndClicked(t, tab, "New", "Recent", "Export", "Sort", "Details")
}

func TestAHiddenInputIsListedThroughItsWidget(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<style>
.track { position: relative; width: 300px; height: 30px; margin: 20px; background: #ddd }
.thumb { position: absolute; left: 30px; top: 8px; width: 14px; height: 14px; background: red }
.speck { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }</style>
<div class=track><div class=thumb><div class=speck><input type=range aria-label=Wrapped></div></div></div>
<div class=track><span class=thumb style="pointer-events: none"><input type=range aria-label=Clipped style="position: absolute; clip: rect(0 0 0 0); width: 100%"></span></div>
<div class=track><input type=range aria-label=Beneath style="opacity: 0; width: 100%"><div class=track style="position: absolute; inset: 0; margin: 0"></div></div>
<div class=track><input aria-label=Code class=speck><b>_ _ _ _</b></div>
<div class=track>Advanced<div style="height: 0; overflow: hidden"><input type=range aria-label=Folded><textarea aria-label=Notes></textarea></div></div>
<div class=track>Newsletter<input aria-label=Trap style="position: absolute; left: -9999px"></div>
<div class=speck><input aria-label=Alone></div>`})
	wantSighted(t, tab.Page, "Wrapped", "Clipped", "Beneath", "Code")
}

func TestAFixedBoxBehindAScrollingCutoutIsReached(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<main style="height: 3000px"></main>
<section style="clip-path: inset(0)"><footer style="height: 200px; clip-path: inset(0)"><nav style="position: fixed; bottom: 50px">` +
		sightButton("Contact", "") + `</nav></footer></section><main style="height: 3000px"></main>
<div style="height: 200px; clip-path: inset(0 50%)">` + sightButton("Never", "position: fixed; bottom: 20px") + `</div>`})
	wantSightedAndClicked(t, tab, "Contact")
}

func TestAStickyBoxShowsWhatItsParentLetsItScrollTo(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/": `<div style="display: flex; align-items: start">
<nav style="position: sticky; top: 0; height: 2000px">` + sightButton("Last chapter", "position: absolute; bottom: 0") + `</nav><main style="height: 30000px"></main></div>`})
	wantSightedAndClicked(t, tab, "Last chapter")

	tab = openForSight(t, harness.Pages{"/": `<header style="position: sticky; top: 0; height: 40px">` +
		sightButton("First choice", "") + sightButton("Out of reach", "position: absolute; top: 2000px") + `</header><main style="height: 2200px"></main>`})
	wantSightedAndClicked(t, tab, "First choice")
}

func TestACoveredFrameInAStickyBoxDoesNotSendThePageToItsEnd(t *testing.T) {
	tab := openForSight(t, harness.Pages{"/pay": sightButton("Pay", ""), "/": `<div style="display: flex; align-items: start">
<aside style="position: sticky; top: 0"><iframe src="/pay"></iframe></aside><main style="height: 30000px"></main></div>
<div style="position: fixed; inset: 0 0 auto; height: 200px; background: grey">Cookies</div><script>scrollTo(0, 9000)</script>`})
	tab.TryAct(harness.Click(`iframe >> internal:control=enter-frame >> button`)).Refused("covered")
	tab.Want("[heard.length, scrollY > 5000 && scrollY < 13000]", []any{0, true})
}
