package truth

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func chooseOption(element, value string) harness.Args {
	return harness.Op("select", element, "value", value)
}

// Its options have no role, its scrollbar is its own, and screen readers get a hidden copy of the active option.
const windowedDropdown = `<div class="item"><label for="land">Land</label>
<div style="border: 1px solid; width: 200px"><div id="shown">Land 30<input id="land" role="combobox" aria-expanded="false"
  aria-controls="copy" autocomplete="new-password" readonly style="border: 0; width: 40px"></div></div></div>
<div class="item"><label>Town <input></label></div><div style="height: 150px"></div>
<div id="popup" hidden style="position: absolute; top: 80px; background: white">
<div id="copy" role="listbox" style="width: 0; height: 0; overflow: hidden"><div role="option">Land 30</div></div>
<div id="port" style="height: 100px; width: 200px; overflow: hidden"><div id="rows" style="height: 800px; position: relative"></div></div></div>
<script>
const draw = () => rows.replaceChildren(...[0, 1, 2, 3, 4].map((offset) => {
  const index = Math.floor(port.scrollTop / 20) + offset, row = document.createElement("div");
  row.style = "position: absolute; height: 20px; top: " + index * 20 + "px";
  row.textContent = "Land " + index;
  row.onclick = () => { note(shown.firstChild.data = row.textContent); show(false) };
  return row;
}));
const show = (open) => { popup.hidden = !open; land.ariaExpanded = open; port.scrollTop = 600; draw() };
port.onscroll = draw;
land.onclick = () => show(popup.hidden);
</script>`

func TestAWindowedDropdownIsSearchedFromEndToEnd(t *testing.T) {
	tab := openNoting(t, windowedDropdown)
	tab.Act(chooseOption("#land", "Land 30"), chooseOption("#land", "Land 38"))
	tab.Act(harness.Click("#land"), chooseOption("#land", "Land 2"))
	wantNotes(tab, "Land 30", "Land 38", "Land 2")
}

func TestADropdownsChoiceIsItsValueAndNotItsName(t *testing.T) {
	tab := openNoting(t, windowedDropdown)
	land := tab.Observe().Has(`"Land" ▸ "Land 30"`).Ref("Land")
	tab.Act(chooseOption(land, "Land 31")).Has(`▸ "Land 31"`).Lacks(`in "Land 31"`)
	tab.Act(chooseOption(land, "Land 32"))
	wantNotes(tab, "Land 31", "Land 32")
}

func TestAnOpenDropdownIsChosenFromThoughItsBackdropCoversIt(t *testing.T) {
	tab := openNoting(t, `<div id="city" role="combobox" aria-expanded="true" aria-controls="list">Paris</div>
<div style="position: fixed; inset: 0"><ul id="list" role="listbox"><li role="option">Paris</li><li role="option">Oslo</li></ul></div><script>
list.onclick = ({target}) => { note(city.textContent = target.textContent); city.ariaExpanded = false; list.parentNode.remove() };
</script>`)
	tab.Act(chooseOption("#city", "Oslo"))
	wantNotes(tab, "Oslo")
}

func TestADropdownIsNotCoveredByTheChoiceThatItDraws(t *testing.T) {
	tab := openNoting(t, `<div style="position: relative; width: 200px" onclick="list.hidden = false">
<div style="position: absolute; z-index: -1; opacity: 0"><input id="zone" role="combobox" aria-controls="list" readonly></div>
<div id="choice" style="height: 30px">North</div></div>
<ul id="list" role="listbox" hidden><li role="option" onclick="note(choice.textContent = 'South'); list.hidden = true">South</li></ul>`)
	tab.Observe().Lacks("covered")
	tab.Act(chooseOption("#zone", "South"))
	wantNotes(tab, "South")
}

func TestADropdownIsFoundByItsTransparentSliverOfAField(t *testing.T) {
	tab := openNoting(t, `<label for="extras">Extras</label><div style="border: 1px solid; width: 200px" onclick="list.hidden = false">
<div id="chips" style="display: flex"><div><div style="width: 4px"><input id="extras" role="combobox" aria-controls="list" readonly
  style="opacity: 0; width: 4px; padding: 0; border: 0"></div></div></div></div>
<ul id="list" role="listbox" hidden><li role="option" onclick="note('Cot'); chips.prepend('Cot'); list.hidden = true">Cot</li></ul>
<div>Folded<div style="height: 0; overflow: hidden"><div style="height: 0"><input role="combobox" aria-label="Spare"></div></div></div>`)
	tab.Observe().Has(`select "Extras"`).Lacks("Spare")
	tab.Act(chooseOption("label=Extras", "Cot"))
	wantNotes(tab, "Cot")
}

func TestRowsThatAClickDrawsAgainAreNoOptions(t *testing.T) {
	tab := openNoting(t, `<div id="rows"><p id="first">Tool</p><p id="second">Toy</p></div><script>
rows.onclick = ({target}) => { note(target.id); rows.innerHTML += "" }</script>`)
	tab.TryAct(chooseOption("#first", "Toy")).Refused("not_found")
	wantNotes(tab, "first")
}

func TestTheNextCellIsNoProofOfAChoice(t *testing.T) {
	tab := openNoting(t, `<table><tr><td><button id="from" role="combobox" onclick="list.hidden = !list.hidden">Paris</button><td>Oslo<td>Rome</table>
<ul id="list" role="listbox" hidden onclick="list.hidden = true"><li role="option">Oslo</li></ul>`)
	tab.TryAct(chooseOption("#from", "Oslo")).Refused("not_applied")
	tab.TryAct(chooseOption("#from", "Rome")).Refused("not_found")
}

func TestAWholeSetOfWrappedItemsIsNoPartOfAList(t *testing.T) {
	stars := ""
	for _, place := range strings.Fields("1 2 3") {
		stars += `<li><div role="radio" aria-setsize="3" aria-posinset="` + place + `">Star ` + place + `</div></li>`
	}
	openNoting(t, `<ul>`+stars+`</ul>`).Observe().Has("Star 3").Lacks("rows ")
}

func TestAPopupThatRendersStepThroughFramesIsInTheReply(t *testing.T) {
	tab := openNoting(t, `<button id="more">More</button><button id="item" hidden>Archive</button><script>
const renders = new MessageChannel();
// Some frames are slow, so that timers come due before the message is delivered.
const draw = (left) => { for (const end = Date.now() + left % 2 * 60; Date.now() < end; ); renders.port2.postMessage(left - 1) };
renders.port1.onmessage = ({data}) => data ? requestAnimationFrame(() => draw(data)) : item.hidden = false;
more.onclick = () => renders.port2.postMessage(9);
</script>`)
	tab.Act(harness.Click("#more")).Has(`click "Archive"`)
}
