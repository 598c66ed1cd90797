package widgets

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

const tomSelect = `<link rel="stylesheet" href="/npm/tom-select/dist/css/tom-select.min.css">
<script src="/npm/tom-select/dist/js/tom-select.complete.min.js"></script>
<label for="country">Country</label>
<select id="country"><option value="">Choose…</option></select>
<label for="toppings">Toppings</label>
<select id="toppings" multiple><option>Basil</option><option>Olives</option><option>Onion</option></select>
<script>
// More countries than the list renders, so that the last ones are reached only by filtering.
for (let n = 1; n <= 80; n++) country.add(new Option("Country " + n, "c" + n));
country.add(new Option("Papua New Guinea", "pg"));
country.add(new Option("Guinea", "gn"));
new TomSelect("#country");
new TomSelect("#toppings");
ready = true;
</script>`

func TestTomSelectChoosesOrFails(t *testing.T) {
	tab := open(t, tomSelect)
	country := tab.Page.Ref("Country")
	tab.Act(harness.Select(country, "Country 2"))
	tab.Want("country.value", "c2")
	tab.Act(harness.Select(country, "Guinea")).Has(`"Country" ▸ "Guinea"`)
	tab.Want("country.value", "gn")

	tab.TryAct(harness.Select(country, "Atlantis")).Refused("not_found")
	tab.Want("country.value", "gn")

	tab.Act(harness.Op("select", tab.Page.Ref("Toppings"), "values", []string{"Basil", "Onion"}))
	tab.Act(harness.Select(tab.Page.Ref("Toppings"), "Basil")).Has("already shows")
	tab.Want("toppings.tomselect.getValue()", []string{"Basil", "Onion"})
}

func TestShoelaceChoosesOrFails(t *testing.T) {
	tab := open(t, `<link rel="stylesheet" href="/npm/@shoelace-style/shoelace/cdn/themes/light.css">
<sl-select id="size" label="Size">
  <sl-option value="s">Small</sl-option><sl-option value="xl">Extra large</sl-option>
  <sl-option value="l">Large</sl-option><sl-option value="h" disabled>Huge</sl-option>
</sl-select>
<sl-input id="note" label="Note"></sl-input>
<sl-checkbox id="gift">Gift wrap</sl-checkbox>
<script type="module">
import "/npm/@shoelace-style/shoelace/cdn/components/select/select.js";
import "/npm/@shoelace-style/shoelace/cdn/components/option/option.js";
import "/npm/@shoelace-style/shoelace/cdn/components/input/input.js";
import "/npm/@shoelace-style/shoelace/cdn/components/checkbox/checkbox.js";
await Promise.all([size, note, gift].map((element) => element.updateComplete));
window.ready = true;
</script>`)
	size := tab.Page.Ref("Size")
	tab.Act(harness.Select(size, "Large"), harness.Type(tab.Page.Ref("Note"), "Ring twice"), harness.Check(tab.Page.Ref("Gift wrap")))
	tab.Want("[size.value, note.value, gift.checked]", []any{"l", "Ring twice", true})

	tab.TryAct(harness.Select(size, "Smal one")).Refused("not_found").Has("Small")
	tab.TryAct(harness.Select(size, "Huge")).Refused("not_actionable")
	tab.Want("size.value", "l")
}

func TestFlatpickrIsReadOnlyAndItsCalendarCanBeUsed(t *testing.T) {
	tab := open(t, `<link rel="stylesheet" href="/npm/flatpickr/dist/flatpickr.min.css">
<script src="/npm/flatpickr/dist/flatpickr.min.js"></script>
<label>Departure <input id="departure"></label>
<script>flatpickr("#departure", {defaultDate: "2031-03-10"}); ready = true</script>`)
	field := tab.Page.Row("Departure", "(readonly)")
	tab.TryAct(harness.Type(field.Ref, "2031-04-17")).Refused("value_refused").Matches(`read-?only`)
	tab.Want("departure.value", "2031-03-10")

	calendar := tab.Act(harness.Click(field.Ref))
	arrow := func(word string) string {
		rows := calendar.Where(func(row harness.Row) bool { return strings.Contains(strings.ToLower(row.Label), word) })
		if len(rows) != 1 {
			t.Fatalf("want one arrow named %q, got %v", word, rows)
		}
		return rows[0].Ref
	}
	arrow("prev")
	april := tab.Act(harness.Click(arrow("next")))
	tab.Act(harness.Click(april.Ref("April 17, 2031")))
	tab.Want("departure.value", "2031-04-17")
}

func TestAListThatIsSlowToGoIsNotOpenedAgain(t *testing.T) {
	tab := open(t, `<button id="size" role="combobox" aria-label="Size" aria-expanded="false" aria-controls="menu">None</button>
<ul id="menu" role="listbox" hidden style="position: absolute"><li role="option">Small<li role="option">Large</ul>
<script>
heard = [];
onkeydown = ({key}) => heard.push(key);
// Settling does not see a worker's timer.
const clock = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(() => postMessage(0), 600)"])));
clock.onmessage = () => menu.hidden = size.ariaExpanded === "false";
size.onclick = () => { heard.push("open"); size.ariaExpanded = true; menu.hidden = false };
menu.onclick = ({target}) => { size.textContent = target.textContent; size.ariaExpanded = false; clock.postMessage(0) };
ready = true
</script>`)
	tab.Act(harness.Select("#size", "Large"))
	tab.Want("[size.textContent.trim(), menu.hidden, heard]", []any{"Large", true, []string{"open"}})
}

func TestAnUnmarkedToggleThatIsChosenAgainStaysChosen(t *testing.T) {
	tab := open(t, `<div><button role="combobox" aria-label="Tags" onclick="menu.hidden = !menu.hidden">Tags</button><span id="shown">Red</span></div>
<ul id="menu" hidden style="position: absolute"><li>Red<li>Blue</ul>
<script>
tags = new Set(["Red"]);
menu.onclick = ({target: {textContent: tag}}) => { tags.delete(tag) || tags.add(tag); shown.textContent = [...tags].join(", ") };
ready = true;
</script>`)
	tab.Act(harness.Op("select", tab.Page.Ref("Tags"), "values", []string{"Red", "Blue"}))
	tab.Want("[...tags]", []string{"Red", "Blue"})
}
