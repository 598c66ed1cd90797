package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func selectAll(element string, values ...string) harness.Args {
	return harness.Op("select", element, "values", values)
}

func TestValuesReplaceTheChoiceInSelect2(t *testing.T) {
	tab := open(t, plugins("select2/js/select2.min.js", "select2/css/select2.min.css")+`
<div><select id="days" multiple style="width: 500px"><option selected>Mon<option selected>Tue<option>Wed<option>Thu</select></div>
<script>$(days).select2(); ready = true</script>`)
	const days = "[role=combobox]"
	tab.TryAct(selectAll(days, "Sun")).Refused("not_found")
	tab.Want("$(days).val()", []string{"Mon", "Tue"})
	tab.Act(selectAll(days, "Tue", "Wed")).Lacks("still chosen")
	tab.Want("$(days).val()", []string{"Tue", "Wed"})
	tab.Act(harness.Select(days, "Thu")).Lacks("still chosen")
	tab.Want("$(days).val()", []string{"Tue", "Wed", "Thu"})
}

func TestValuesReplaceTheChoiceInShoelace(t *testing.T) {
	tab := open(t, `<link rel="stylesheet" href="/npm/@shoelace-style/shoelace/cdn/themes/light.css">
<sl-select id="days" label="Days" multiple value="mo tu"><sl-option value="mo">Mon</sl-option>
<sl-option value="tu">Tue</sl-option><sl-option value="we">Wed</sl-option></sl-select>
<script type="module">
import "/npm/@shoelace-style/shoelace/cdn/shoelace.js";
await days.updateComplete;
window.ready = true;
</script>`)
	tab.Act(selectAll(tab.Page.Ref("Days", "select"), "tu", "Wed")).Lacks("still chosen")
	tab.Want("days.value", []string{"tu", "we"})
}

func TestValuesNameTheTagsThatTomSelectKeeps(t *testing.T) {
	for name, field := range map[string]string{
		"select": `<select id="toppings" multiple><option>Basil<option selected>Olives<option>Onion</select>`,
		"input":  `<input id="toppings" value="Olives">`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, `<link rel="stylesheet" href="/npm/tom-select/dist/css/tom-select.min.css">
<script src="/npm/tom-select/dist/js/tom-select.complete.min.js"></script>
<label for="toppings">Toppings</label>`+field+`<script>
new TomSelect("#toppings").addOptions(["Basil", "Onion"].map((text) => ({text, value: text})));
ready = true;
</script>`)
			tab.Act(selectAll(tab.Page.Ref("Toppings"), "Basil", "Onion")).Has(`still chosen as well: "Olives";`)
			tab.Want("toppings.tomselect.items", []string{"Olives", "Basil", "Onion"})
		})
	}
}

// toggles is a list that is drawn anew at each click. "All" stands for every colour, and "Grey" is disabled.
const toggles = `<script>
colours = ["Red", "Green", "Blue", "Grey"];
chosen = new Set(colours);
draw = () => list.innerHTML = ["All", ...colours].map((name) => "<li role=option aria-disabled=" + (name == "Grey") +
  " aria-selected=" + (name == "All" ? chosen.size == 4 : chosen.has(name)) + ">" + name).join("");
toggle = ({target: {textContent: name}}) => {
  if (name == "All") chosen = new Set(chosen.size == 4 ? ["Grey"] : colours);
  else chosen.delete(name) || chosen.add(name);
};
ready = true;
</script>`

func TestValuesUntickTheOtherOptionsOfAListbox(t *testing.T) {
	for name, html := range map[string]string{
		"always shown": `<ul id="list" role="listbox" aria-multiselectable="true" style="width: 200px; padding: 30px; list-style: none"></ul>
<script>draw(); list.onclick = (event) => { toggle(event); draw() }</script>`,
		"closed by each click": `<div><button role="combobox" aria-controls="list" onclick="list.innerHTML ? list.innerHTML = '' : draw()">Colours</button>
<span id="shown"></span></div><ul id="list" role="listbox" aria-multiselectable="true" style="position: absolute"></ul>
<script>list.onclick = (event) => { toggle(event); list.innerHTML = ""; shown.textContent = [...chosen].join(", ") }</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, toggles+html)
			tab.Act(selectAll("[role=combobox],[role=listbox] >> nth=0", "Red", "Blue")).Has(`still chosen as well: "Grey";`)
			tab.Want("[...chosen].sort()", []string{"Blue", "Grey", "Red"})
		})
	}
}

func TestValuesNameTheUnmarkedTogglesThatStay(t *testing.T) {
	tab := open(t, `<div><button role="combobox" aria-label="Tags" onclick="menu.hidden = !menu.hidden">Tags</button><span id="shown">Red</span></div>
<ul id="menu" hidden style="position: absolute"><li>Red<li>Blue</ul>
<script>
tags = ["Red"];
menu.onclick = ({target}) => { tags.push(target.textContent); shown.textContent = tags.join(", ") };
ready = true;
</script>`)
	tab.Act(selectAll(tab.Page.Ref("Tags"), "Blue")).Has(`still chosen as well: "Red";`)
	tab.Want("tags", []string{"Red", "Blue"})
}

func TestValuesReplaceTheLabelsOfAGiteaIssue(t *testing.T) {
	tab, labels := openGiteaLabels(t)
	tab.Act(harness.Select(labels, "bug"), selectAll(labels, "duplicate")).Lacks("still chosen")
	tab.Want("document.querySelector('[name=label_ids]').value", "2")
}

func TestValuesFailWhereEachClickReplacesTheChoice(t *testing.T) {
	const script = `<script>
chosen = [];
draw = () => list.innerHTML = ["Red", "Green", "Blue"].map((name) =>
  "<li role=option aria-selected=" + chosen.includes(name) + ">" + name).join("");
pick = ({target}) => chosen = [target.textContent];
mark = () => { for (const each of list.children) each.ariaSelected = chosen.includes(each.textContent) };
ready = true;
</script>`
	const listbox = `<ul id="list" class="it" role="listbox" aria-multiselectable="true" style="padding: 30px"></ul>`
	const popup = `<ul id="list" role="listbox" style="position: absolute"></ul>`
	for name, html := range map[string]string{
		"marked in place": listbox + `<script>draw(); list.onclick = (event) => { pick(event); mark() }</script>`,
		"drawn again":     listbox + `<script>draw(); list.onclick = (event) => { pick(event); draw() }</script>`,
		"dropdown": `<button class="it" role="combobox" aria-controls="list" onclick="list.innerHTML ? list.innerHTML = '' : draw()">Colour</button>` +
			popup + `<script>list.onclick = (event) => { document.querySelector(".it").textContent = pick(event); list.innerHTML = "" }</script>`,
		"filtered": `<input id="field" class="it" role="combobox" aria-controls="list">` + popup + `<script>
field.onclick = field.oninput = () => { draw(); for (const each of [...list.children]) if (!each.textContent.includes(field.value)) each.remove() };
field.onblur = () => list.innerHTML = "";
list.onmousedown = (event) => event.preventDefault();
list.onclick = (event) => { field.value = pick(event); list.innerHTML = "" };
</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, script+html)
			tab.TryAct(selectAll(".it", "Red", "Blue")).Refused("not_applied").Has(`no longer shows "Red" as chosen`)
			tab.Want("chosen", []string{"Blue"})
			tab.Act(selectAll(".it", "Green"))
			tab.Want("chosen", []string{"Green"})
		})
	}
}

func TestValuesAreReadFromTheListWhenTheWidgetShowsACount(t *testing.T) {
	tab := open(t, toggles+`<button id="box" role="combobox" aria-controls="list" onclick="list.innerHTML ? list.innerHTML = '' : draw()">None</button>
<ul id="list" role="listbox" aria-multiselectable="true" style="position: absolute"></ul>
<script>
chosen.clear();
list.onclick = (event) => { toggle(event); draw(); box.textContent = chosen.size > 1 ? chosen.size + " chosen" : [...chosen] };
</script>`)
	tab.Act(selectAll("#box", "Red", "Blue")).Lacks("read back")
	tab.Want("[...chosen]", []string{"Red", "Blue"})
	tab.Want("list.innerHTML", "")
}

func TestARedrawnListboxThatIgnoresTheClickIsAnError(t *testing.T) {
	tab := open(t, toggles+`<ul id="list" role="listbox" aria-multiselectable="true" style="padding: 30px"></ul>
<script>chosen.clear(); draw(); list.onclick = draw</script>`)
	tab.TryAct(harness.Select("#list", "Red")).Refused("not_applied")
	tab.Want("chosen.size", 0)
}

func TestAListboxThatItsOptionsFillIsNotCoveredByThem(t *testing.T) {
	tab := open(t, toggles+`<ul id="list" role="listbox" aria-multiselectable="true" style="padding: 0; list-style: none"></ul>
<div id="veil" hidden style="position: fixed; inset: 0"></div>
<script>chosen.clear(); draw(); list.onclick = (event) => { toggle(event); draw() }</script>`)
	tab.Act(selectAll("#list", "Red", "Blue"))
	tab.Eval("veil.hidden = false")
	tab.TryAct(harness.Select("#list", "Green")).Refused("covered").Has("#veil")
	tab.Want("[...chosen]", []string{"Red", "Blue"})
}

// longList draws five of its 200 options at a time.
const longList = `<div id="list" role="listbox" style="height: 100px; width: 200px; overflow: auto"><div id="rows" style="height: 4000px; position: relative"></div></div>
<script>
chosen = "";
list.onscroll = draw = () => rows.innerHTML = [0, 1, 2, 3, 4].map((at) => at + Math.floor(list.scrollTop / 20)).map((at) =>
  "<div role=option aria-selected=" + (chosen == "Item " + at) + " style='position: absolute; height: 20px; top: " + at * 20 + "px'>Item " + at + "</div>").join("");
list.onclick = ({target}) => { chosen = target.textContent; draw() };
draw();
ready = true;
</script>`

func TestAValueMissingFromALongFilteredListIsNotFound(t *testing.T) {
	tab := open(t, `<input id="field" role="combobox" aria-controls="list" value="It" onclick="window.list.hidden = false" onblur="window.list.hidden = true">`+
		longList+`<script>list.hidden = true; furthest = 0; list.addEventListener("scroll", () => furthest = Math.max(furthest, list.scrollTop))</script>`)
	tab.TryAct(harness.Select("#field", "Nothing")).Refused("not_found")
	tab.Want("[field.value, chosen, furthest]", []any{"It", "", 3900})
}

func TestAListboxThatScrollsItselfIsSearched(t *testing.T) {
	tab := open(t, longList)
	tab.Act(harness.Select("#list", "Item 30"))
	tab.Want("chosen", "Item 30")
}
