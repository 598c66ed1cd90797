package hazards

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestARefOutlivesAControlInsertedAheadOfIt(t *testing.T) {
	tab := open(t, `<div id="bar"><button id="save">Save</button><button id="erase">Erase</button></div>`)
	save := tab.Page.Ref("Save")
	tab.Eval(`bar.insertAdjacentHTML("afterbegin", "<button id=publish>Publish</button>")`)
	tab.Act(harness.Click(save))
	wantClicks(tab, "save")
	if again := tab.Observe(); again.Ref("Save") != save || again.Ref("Publish") == tab.Page.Ref("Erase") {
		t.Error("the refs were numbered again")
	}
}

const invoices = `<table><tbody id="rows"></tbody></table>
<script>
const cells = (name) => "<td>Invoice for " + name + "</td><td><button id=" + name + ">Delete</button></td>";
const render = (...names) => rows.innerHTML = names.map((name) => "<tr>" + cells(name) + "</tr>").join("");
const recycle = (...names) => names.forEach((name, n) => {
  rows.children[n].firstChild.textContent = "Invoice for " + name;
  rows.children[n].querySelector("button").id = name;
});
render("Acme", "Globex", "Initech");
</script>`

func TestARefFollowsItsRowThroughASort(t *testing.T) {
	for name, sort := range map[string]string{
		"that moves nodes":    `rows.append(...[...rows.children].reverse())`,
		"that replaces nodes": `render("Initech", "Globex", "Acme")`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, invoices)
			tab.Eval(sort)
			tab.Act(harness.Click(tab.Page.Ref("Delete", "Acme")))
			wantClicks(tab, "Acme")
		})
	}
}

func TestARefIsRefusedOnceItsRowHasGone(t *testing.T) {
	for name, change := range map[string]string{
		"removed":    `render("Globex", "Initech")`,
		"recycled":   `recycle("Hooli", "Globex", "Initech")`,
		"doubled":    `render("Acme", "Acme", "Initech")`,
		"relabelled": `Acme.textContent = "Restore"`,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, invoices)
			tab.Eval(change)
			tab.TryAct(harness.Op("click", tab.Page.Ref("Delete", "Acme"), "timeout_ms", 100)).Refused("stale_ref")
			wantClicks(tab)
		})
	}
}

func TestARefHitsItsOwnRowOrFailsAfterASortInPlace(t *testing.T) {
	tab := open(t, invoices)
	tab.Eval(`recycle("Initech", "Globex", "Acme")`)
	if tab.TryAct(harness.Op("click", tab.Page.Ref("Delete", "Acme"), "timeout_ms", 100)).Failed {
		wantClicks(tab)
	} else {
		wantClicks(tab, "Acme")
	}
}
