package truth

import (
	"slices"
	"testing"

	"tabwire/host/e2e/harness"
)

// noting logs the data-is of whatever is clicked, which no name is taken from.
const noting = `<script>hits = []; addEventListener("click", ({target}) => hits.push(target.closest("[data-is]")?.dataset.is))</script>`

func openNamed(t *testing.T, html string) *harness.Tab {
	t.Helper()
	return open(t, noting+html)
}

// clickEachName wants exactly these labels, and that each one's ref leads to the element whose data-is says the same.
func clickEachName(t *testing.T, tab *harness.Tab, names ...string) {
	t.Helper()
	var labels []string
	var clicks []harness.Args
	for _, row := range tab.Page.Rows() {
		labels = append(labels, row.Label)
		clicks = append(clicks, harness.Click(row.Ref))
	}
	if !slices.Equal(labels, names) {
		t.Fatalf("the table lists %q, want %q", labels, names)
	}
	tab.Act(clicks...)
	tab.Want("hits", names)
}

func TestAWordlessControlIsNamedByItsOwnEvidence(t *testing.T) {
	tab := openNamed(t, `<style>span { display: inline-block; width: 20px; height: 20px; cursor: pointer } .bin, .flag { background: gray }
.box { border: 1px solid } .box:hover { background: gold }</style>
<div><b id="subject">Tea at four?</b> <span class="bin" data-is="bin"></span> <span class="flag" data-is="flag"></span></div>
<p>Pick one.</p>
<div><span class="box" data-is="box 1 of 3"></span><span class="box" data-is="box 2 of 3"></span><span class="box" data-is="box 3 of 3"></span></div>
<svg width="200" height="50"><text y="30">8</text><circle cx="60" cy="25" r="15" fill="blue" onclick="" data-is="blue circle"/>
<rect x="100" y="10" width="30" height="30" fill="red" onclick="" data-is="red square"/>
<polygon points="150,40 180,40 165,10" fill="#2a2" onclick="" data-is="green triangle"/></svg>`)
	if in := tab.Page.Row("flag").In; in != "Tea at four?" {
		t.Errorf("the flag is in %q", in)
	}
	tab.Eval(`subject.textContent = "Moved to five"`)
	clickEachName(t, tab, "bin", "flag", "box 1 of 3", "box 2 of 3", "box 3 of 3", "blue circle", "red square", "green triangle")
}

func TestIconsOfEveryMakeAreToldApart(t *testing.T) {
	tab := openNamed(t, `<style>button, a, i { display: inline-block; width: 28px; height: 28px; overflow: hidden }
.k1::before { content: "\e901" } .k2 { background: url(/img/ic_print_24px.png) } .k3 { mask: url("/m/paper-clip.svg?v=2"), linear-gradient(red, red); background: black }
.k4::before { content: "📌" } .k5::after { content: ""; display: block; height: 9px; background: url(/lock@2x.png) }
.k6 { background: url(/toolbar.png) -32px 0 } .k2:hover { background: url(/img/printer-lit.png) }</style>
<div>Quarterly report
<button data-is="trash"><i class="k1 bx bx-trash"></i></button>
<button data-is="archive"><i class="material-icons" aria-hidden="true">archive</i></button>
<button data-is="share"><svg width="9" height="9"><use href="/all.svg#icon-share"/></svg></button>
<button data-is="Rename"><svg width="9" height="9" aria-hidden="true"><g><title>Rename</title></g></svg></button>
<button data-is="content copy"><svg width="9" height="9" data-testid="ContentCopyIcon"/></button>
<button class="k2" data-is="print"></button> <button class="k3" data-is="paper clip"></button>
<i class="k4" onclick="" data-is="📌"></i> <button class="k5" data-is="lock"></button>
<button class="k6 mail__snooze p-2 rounded-md css-1x9f3 is-active" data-is="mail snooze"></button>
<button data-is="cloud upload"><img src="/static/cloud-upload.3f9a1c.svg" width="9" height="9"></button>
</div>`)
	clickEachName(t, tab, "trash", "archive", "share", "Rename", "content copy", "print", "paper clip", "📌", "lock", "mail snooze", "cloud upload")
}

func TestSwatchesAreNamedByColourAndKeepTheirRefsUnderThePointer(t *testing.T) {
	tab := openNamed(t, `<style>button, i { display: inline-block; width: 24px; height: 24px; border: 0; cursor: pointer }
button { border-radius: 50% } #ink button:hover { background: black !important } .chip:first-child { background: teal } .chip { background: gold }</style>
<div id="ink">Ink <button style="background: #d22" data-is="red circle"></button><button style="background: oklch(0.55 0.22 262)" data-is="blue circle"></button></div>
<p><i class="chip" data-is="teal chip"></i><i class="chip" data-is="yellow chip"></i></p>`)
	clickEachName(t, tab, "red circle", "blue circle", "teal chip", "yellow chip")
	tab.Eval(`hits = []; ink.children[0].style.background = "green"`)
	tab.TryAct(harness.Click(tab.Page.Ref("red circle"))).Refused("stale_ref")
	tab.Want("hits", []string{})
}

func TestWordsThatShowUnderThePointerKeepTheRefThatItsTooltipNamed(t *testing.T) {
	tab := openNamed(t, `<style>button { width: 90px; height: 40px } button span { display: none } nav:hover span { display: inline }</style>
<nav><button id="edit" title="Edit this page [e]" data-is="edit"><span>Edit this page</span></button></nav>
<p><button id="erase" title="Erase all" data-is="erase"><b>Erase all</b></button>`)
	edit, erase := tab.Page.Ref("Edit this page [e]"), tab.Page.Ref("Erase all")
	tab.Act(harness.Click(edit))
	tab.Eval(`erase.firstChild.textContent = "Erase"`)
	tab.TryAct(harness.Click(erase)).Refused("stale_ref")
	tab.Want("hits", []string{"edit"})
}

func TestTheCellsOfABoardAreKnownByRowAndColumn(t *testing.T) {
	tab := openNamed(t, `<style>td, span { width: 30px; height: 30px; border: 1px solid; cursor: pointer }</style><div id="game"></div><script>
marks = Array(9).fill("");
const cell = (tag, n) => "<" + tag + " onclick='marks[" + n + "] = \"X\"; draw()'>" + marks[n] + "</" + tag + ">";
table = () => "<table>" + [0, 3, 6].map((n) => "<tr>" + cell("td", n) + cell("td", n + 1) + cell("td", n + 2)).join("");
grid = () => "<div style='display: grid; grid-template-columns: repeat(3, 32px)'>" + marks.map((_, n) => cell("span", n)).join("");
</script>`)
	for _, build := range []string{"table", "grid"} {
		tab.Eval(`marks.fill(""); draw = () => { game.innerHTML = ` + build + `() }; draw()`)
		page := tab.Observe()
		tab.Act(harness.Click(page.Ref("row 2 column 2")), harness.Click(page.Ref("row 2 column 3")), harness.Click(page.Ref("row 3 column 1")))
		tab.Want(`marks.map((mark) => mark || ".").join("")`, "....XXX..")
	}
}

func TestAFieldWithNoLabelHasItsCaptionAsContext(t *testing.T) {
	tab := openNamed(t, `<form id="form"><div class="group"><label>Town</label><input id="f1" oninput="help.textContent = 'Looks good'"><small id="help">As on your bill</small></div>
<div class="group"><label>Street</label><input id="f2"></div>
<p>From <input id="f3"> to <input id="f4"></p>
<table><thead><tr><th>Item<th>Qty<th>Price<tbody><tr><td>Kettle<td><input id="f5"><td><input id="f6"><tr><td>Teapot<td><input id="f7"><td><input id="f8"></table></form>`)
	page := tab.Page
	if town := page.Row("", "Town"); town.Label != "" || town.In != "Town" {
		t.Errorf("the caption is not the context: %v", town)
	}
	tab.Eval(`f2.insertAdjacentHTML("afterend", "<small>Required</small>")`)
	tab.Act(harness.Type(page.Ref("", "Town"), "a"), harness.Type(page.Ref("", "Street"), "b"), harness.Type(page.Ref("", `"From`), "c"),
		harness.Type(page.Ref("", `"to`), "d"), harness.Type(page.Ref("Price", "Kettle"), "e"), harness.Type(page.Ref("Qty", "Teapot"), "f"),
		harness.Type(page.Ref("", "Town"), "g"))
	tab.Want(`[...form.elements].map((field) => field.value || ".").join("")`, "gbcd.ef.")
	tab.Call("browser_observe", harness.Args{"find": "street"}).Row("", "Street")
}

func TestAFieldIsNotTakenForTheOneThatReplacedIt(t *testing.T) {
	tab := openNamed(t, `<div id="step"><label>Nickname</label><input></div>`)
	nickname := harness.Op("type", tab.Page.Ref("", "Nickname"), "text", "ada", "timeout_ms", 0)
	tab.Eval(`step.firstChild.textContent = "Card number"`)
	card := tab.TryAct(nickname).Refused("stale_ref").Ref("", "Card number")
	tab.Eval(`step.innerHTML = "<label>Town</label><input>"`)
	tab.TryAct(harness.Op("type", card, "text", "4242", "timeout_ms", 0)).Refused("stale_ref")
	tab.Want("step.lastChild.value", "")
}

func TestTwoControlsInOneRowDoNotReadTheSame(t *testing.T) {
	tab := openNamed(t, `<style>button { min-width: 20px; height: 20px }</style><table id="people"><tr><th>Name<th>Town</table><script>
for (const [name, town] of [["Ada", "Leeds"], ["Bob", "York"]]) people.insertRow().innerHTML = [name, town].map((text) =>
  "<td>" + text + " <button data-is='edit " + text + "'><i class='fa fa-pen'></i></button> <button data-is='copy " + text + "'>Copy</button>").join("");
</script>`)
	tab.Act(harness.Click(tab.Page.Ref("pen Town", "Bob")), harness.Click(tab.Page.Ref("Copy", "Ada", "Name")))
	tab.Want("hits", []string{"edit York", "copy Ada"})
}

func TestFindReadsThePagesLabelsOnce(t *testing.T) {
	tab := openNamed(t, `<form id="form"></form><script>form.innerHTML = Array.from({length: 3000}, (_, n) =>
  "<input type=checkbox id=c" + n + "><label for=c" + n + ">Option " + n + "</label><br>").join("")</script>`)
	find := func() {
		tab.Act(harness.Check(tab.Call("browser_observe", harness.Args{"find": "option 2777"}).Ref("Option 2777")))
		tab.Want("c2777.checked", true)
	}
	if harness.Firefox { // It counts no calls, and runs the same code.
		find()
		return
	}
	// Work is counted in calls, which a loaded machine does not change.
	session := tab.Attach()
	session.Send("Profiler.enable", nil, nil)
	session.Send("Profiler.startPreciseCoverage", harness.Args{"callCount": true}, nil)
	find()
	var coverage struct {
		Result []struct {
			Functions []struct{ Ranges []struct{ Count int } }
		}
	}
	session.Send("Profiler.takePreciseCoverage", nil, &coverage)
	most := 0
	for _, script := range coverage.Result {
		for _, function := range script.Functions {
			most = max(most, function.Ranges[0].Count)
		}
	}
	if most < 3000 || most > 500*3000 {
		t.Errorf("the busiest function ran %d times for 3000 checkboxes", most)
	}
}

func TestAShapeIsNamedByTheTextWrittenOnIt(t *testing.T) {
	tab := openNamed(t, `<svg width="220" height="120" style="cursor: default"><g transform="translate(10 10)">
<path d="M0 0H200L0 100Z" fill="gold" onclick="" data-is="Cut"/><path d="M200 0V100H0Z" fill="gold" onclick="" data-is="Paste"/></g>
<g pointer-events="none"><text x="140" y="95">Paste</text><text x="25" y="40">Cut</text></g></svg>`)
	clickEachName(t, tab, "Cut", "Paste")
}

func TestWhatATerminalPrintsIsNotItsIdentity(t *testing.T) {
	const terminal = `<div class="pane"><div style="position: relative; height: 80px; background: #eee">
<textarea aria-label="Terminal" style="position: absolute; opacity: 0; width: 4px; height: 4px; padding: 0"></textarea><div class="screen">$ ready</div></div></div>`
	tab := openNamed(t, terminal+terminal)
	tab.Eval(`document.querySelectorAll(".screen")[1].textContent = "total 12"`)
	tab.Act(harness.Click(tab.Page.Rows()[1].Ref))
	tab.Want("hits.length", 1)
}
