package ops

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// patching redraws #app in place.
const patching = `<div id="app"></div><script>` + harness.Morph + `
function draw(html) { const next = app.cloneNode(); next.innerHTML = html; morph(app, next) }
names = ["Acme", "Globex", "Initech"];
hits = [];
const button = (name) => '<button onclick="hits.push(\'' + name + '\')">Delete</button>';
const each = (row) => names.map(row).join("");
</script>`

func TestARowIsKnownWhereverItsNameIs(t *testing.T) {
	tab := open(t, patching)
	for shape, html := range map[string]string{
		"in a button":                 `"<ul>" + each((name) => "<li><button>" + name + "</button>" + button(name)) + "</ul>"`,
		"in a button beside a status": `"<table>" + each((name, n) => "<tr><td>" + ["Paid", "Due"][n % 2] + "<td><button>" + name + "</button><td>" + button(name)) + "</table>"`,
		"in a field beside a status":  `each((name, n) => "<div><input value=" + name + ">" + ["Paid", "Due"][n % 2] + button(name) + "</div>")`,
		"in a flat grid":              `"<div style='display: grid; grid-template-columns: 6em 6em'><b>Action</b><b>Name</b>" + each((name) => button(name) + "<span>" + name + "</span>") + "</div>"`,
		"in the term before":          `"<dl>" + each((name) => "<dt>" + name + "<dd>" + button(name)) + "</dl>"`,
		"in the table row before":     `"<table>" + each((name) => "<tr><td>" + name + "<tr><td>" + button(name)) + "</table>"`,
		"in the card around its list": `each((name) => "<div class=card><b>" + name + "</b><ul><li>Main account " + button(name) + "</ul></div>")`,
	} {
		t.Log("the name is", shape)
		tab.Eval(`names.sort(); hits = []; app.innerHTML = ""; render = () => draw(` + html + `); render()`)
		acme := tab.Observe().Ref("Delete", "Acme")
		tab.Act(harness.Click(acme))
		tab.Eval("names.reverse(); render()")
		tab.TryAct(briefly(harness.Click(acme))).Refused("stale_ref")
		tab.Want("hits", []string{"Acme"})
	}
}

func TestTheLastRowOfAListKeepsItsRef(t *testing.T) {
	tab := open(t, `<div id="list"><div class="row">Acme <button onclick="parentNode.remove()">Delete</button></div>
<div class="row">Globex <button onclick="parentNode.remove()">Delete</button></div></div>`)
	tab.Act(harness.Click(tab.Page.Ref("Delete", "Acme")), harness.Click(tab.Page.Ref("Delete", "Globex")))
	tab.Want("list.children.length", 0)
}

func TestAnOpThatBringsTheNextItemDoesNotPassItsRefOn(t *testing.T) {
	tab := open(t, patching+`<script>
number = 1001;
render = () => draw("<ul><li><b>Pending</b> Invoice " + number + " <button onclick='hits.push(number++); render()'>Approve</button></ul>");
render()</script>`)
	approve := harness.Click(tab.Page.Ref("Approve"))
	tab.TryAct(approve, approve).Refused("stale_ref")
	tab.Want("hits", []int{1001})
}

func TestAStepperIsFollowedInRowsThatBeginAlike(t *testing.T) {
	const stepper = `<i>1</i> <button onclick="previousElementSibling.textContent++">More</button>`
	tab := open(t, `<ul id="list"><li>Item <b>4711</b> `+stepper+`<li>Item <b>4712</b> `+stepper+`</ul>`)
	more := harness.Click(tab.Page.Ref("More", "4712"))
	tab.Act(more, more, more)
	tab.Want(`[...list.querySelectorAll("i")].map((count) => count.textContent)`, []string{"1", "4"})
}

func TestAnEditThatSortsItsListTouchesNoOtherRow(t *testing.T) {
	tab := open(t, patching+`<script>
ranks = {Acme: "1", Globex: "2", Initech: "3"};
rank = (name, value) => { ranks[name] = value; names.sort((a, b) => ranks[a] - ranks[b]); render() };
render = () => draw("<ul>" + each((name) => "<li>" + name + "<input aria-label=Rank value='" + ranks[name] + "' oninput='rank(\"" + name + "\", value)'>") + "</ul>");
render()</script>`)
	tab.TryAct(harness.Type(tab.Page.Ref("Rank", "Acme"), "9")).Lacks("did not keep")
	tab.Want("ranks", map[string]string{"Acme": "9", "Globex": "2", "Initech": "3"})

	tab.Eval(`names.sort(); app.innerHTML = ""; render = () => draw("<ul>" + each((name) => "<li><input type=checkbox aria-label=Done onchange='names.push(names.shift()); render()'><input aria-label=Task value=" + name + ">" + button(name)) + "</ul>"); render()`)
	page := tab.Observe()
	tab.TryAct(harness.Check(page.Ref("Done", "Acme")), harness.Click(page.Ref("Delete", "Acme"))).
		Refused("stale_ref").Has("op 2", "read back")
	tab.Want("hits", []string{})
}

func TestAControlIsRefusedWhenItsSubjectChangedUnseen(t *testing.T) {
	tab := open(t, patching+`<script>
pane = (name) => draw("<h2>" + name + "</h2>" + button(name) + "<button onclick='pane(\"Hooli\")'>Next</button>");
routed = (name) => { history.pushState(0, "", "/" + name); draw("<p>" + name + "</p>" + button(name)) };
ask = (name) => app.innerHTML = "<div role=dialog><h2>Are you sure?</h2><p>This erases " + name + ".</p>" + button(name) + "</div>";
</script>`)
	for _, show := range []string{"ask", "routed", "pane"} {
		tab.Eval(`hits = []; app.innerHTML = ""; ` + show + `("Acme")`)
		seen := tab.Observe().Ref("Delete")
		tab.Eval(show + `("Globex")`)
		again := tab.TryAct(briefly(harness.Click(seen))).Refused("stale_ref")
		tab.Want("hits", []string{})
		tab.Act(harness.Click(again.Ref("Delete")))
		tab.Want("hits", []string{"Globex"})
	}
	// What the batch itself brings about is what the agent asked for.
	page := tab.Observe()
	tab.Act(harness.Click(page.Ref("Next")), harness.Click(page.Ref("Delete")))
	tab.Want("hits", []string{"Globex", "Hooli"})
}

func TestRowsThatReadTheSameAreNotTakenForEachOther(t *testing.T) {
	tab := open(t, patching+`<script>
refund = (name) => { hits.push(name); names = names.filter((other) => other !== name); render() };
render = () => draw("<ul>" + each((name) => "<li>Coffee £3 <button onclick='refund(\"" + name + "\")'>Refund</button>") + "</ul>");
render()</script>`)
	rows := tab.Page.Rows()
	after := tab.TryAct(harness.Click(rows[0].Ref), briefly(harness.Click(rows[1].Ref))).Refused("stale_ref")
	tab.Act(harness.Click(after.Rows()[0].Ref))
	tab.Want("hits", []string{"Acme", "Globex"})
}

func TestATickThatRemovesItsItemIsNotReadFromTheNext(t *testing.T) {
	tab := open(t, patching+`<script>
render = () => draw("<ul>" + each((name) => "<li><label><input type=checkbox onchange='names.shift(); render()'>" + name + "</label>") + "</ul>");
render()</script>`)
	acme := tab.Page.Ref("Acme")
	if tab.Act(harness.Check(acme)).Ref("Globex") == acme {
		t.Error("the next item was given the ref of the one that left")
	}
	tab.Act(harness.Check("input >> nth=0"))
	tab.Want("names", []string{"Initech"})
}

func TestARefFollowsItsRowAsAVirtualListIsScrolledToIt(t *testing.T) {
	tab := open(t, `<div id="box" style="height: 200px; overflow: auto"><div style="height: 40000px; position: relative">`+patching+`</div></div><script>
names = [...Array(9).keys()];
box.onscroll = () => {
  const first = Math.floor(box.scrollTop / 40);
  draw(each((n) => "<div style='position: absolute; top: " + 40 * (first + n) + "px'>Item " + (first + n) + button(first + n) + "</div>"));
};
box.onscroll()</script>`)
	tab.Act(harness.Click(tab.Page.Ref("Delete", "Item 7")))
	tab.Want("hits", []string{"7"})
}

func TestALongContextShowsWhereItDiffers(t *testing.T) {
	row := "<li>" + strings.Repeat("Much the same words. ", 15)
	page := open(t, "<ul>"+row+"North <button>Pick</button>"+row+"South <button>Pick</button></ul>").Page
	if north := page.Row("Pick", "North").In; len(north) > 100 {
		t.Errorf("the context is longer than it need be: %q", north)
	}
}

func TestAFrameworksRootIsNoControl(t *testing.T) {
	tab := open(t, `<div id="root">Basket <button>Pay</button></div><script>
for (const name in root) if (name.startsWith("on")) root.addEventListener(name.slice(2), () => {});
</script>`)
	wantLabels(t, tab.Page, "Pay")
}

func TestAButtonAboveAndBelowAFormIsNoList(t *testing.T) {
	const save = `<div><button onclick="saves++">Save</button></div>`
	tab := open(t, `<main><h1>Profile</h1>`+save+`<div><input aria-label="Bio" oninput="left.textContent = 80 - value.length + ' left'">
<p id="left">80 left</p></div>`+save+`</main><script>saves = 0</script>`)
	rows := tab.Page.Rows()
	tab.Act(harness.Type(rows[1].Ref, "Tea"), harness.Click(rows[2].Ref))
	tab.Want("saves", 1)
}
