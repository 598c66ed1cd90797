package ops

import (
	"fmt"
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

// repeated writes the markup so many times, with its number for each #.
func repeated(count int, markup string) string {
	var all strings.Builder
	for number := 1; number <= count; number++ {
		all.WriteString(strings.ReplaceAll(markup, "#", fmt.Sprint(number)))
	}
	return all.String()
}

func TestEveryOneOfManyFramesIsRead(t *testing.T) {
	tab := open(t, `<style>iframe { width: 110px; height: 50px }</style>
<button onclick="frames[42].document.body.append('Restocked')">Refresh</button><br>`+
		repeated(44, `<iframe srcdoc="<body style='margin: 0'><button onclick='top.bought = #'>Buy lot #</button>"></iframe>`)+
		`<iframe srcdoc="<table><tr><th>Lot<th>Bid<tr><td>Oak<td>12<tr><td>Elm<td>15</table>"></iframe>`)
	tab.Await("document.readyState === 'complete'")
	page := tab.Observe().Has(`"Buy lot 44"`).Lacks("cross-origin", "frames not read")
	tab.Act(harness.Click(page.Ref("Refresh"))).Has("new text:", "Restocked")

	found := tab.Call("browser_observe", harness.Args{"find": "lot 44"}).Lacks("cross-origin", "lot 43")
	tab.Act(harness.Click(found.Ref("Buy lot 44")))
	tab.Want("bought", 44)
	tab.Call("browser_observe", harness.Args{"find": "lot 44", "view": "snapshot"}).
		Has(`button "Buy lot 44"`).Lacks("nothing matches", "lot 43")
	tab.Act(harness.Op("extract", "")).Has("Lot,Bid\nOak,12\nElm,15")
}

func TestALongListIsSearchedByLabelsThatLieElsewhere(t *testing.T) {
	tab := open(t, `<form>`+repeated(200, `<input type="checkbox" id="c#"><label for="c#">Topic #</label><br>`)+`</form>
<ul>`+repeated(200, `<li><input id="n#"> <button aria-labelledby="d#"></button>`)+`</ul>
<div>`+repeated(200, `<label for="n#">Note #</label> <span id="d#">Drop #</span>`)+`</div>`)
	find := func(label string) string { return tab.Call("browser_observe", harness.Args{"find": label}).Ref(label) }
	find("Drop 177")
	tab.Act(harness.Check(find("Topic 177")), harness.Type(find("Note 177"), "Soon"))
	tab.Want("[c177.checked, n177.value]", []any{true, "Soon"})
}

func TestTheLastOfThousandsOfOptionsIsChosen(t *testing.T) {
	tab := open(t, `<button id="town" role="combobox" aria-label="Town" aria-controls="list" aria-expanded="false"
  onclick="this.ariaExpanded = !(list.hidden = !list.hidden)">None</button>
<ul id="list" role="listbox" hidden style="max-height: 200px; overflow: auto"
  onclick="town.textContent = event.target.textContent; town.click()">`+repeated(3100, `<li role="option">Town #`)+`</ul>`)
	tab.Act(harness.Select("#town", "Town 3100"))
	tab.Want("town.textContent", "Town 3100")
}

func TestALargePartOfAPageIsPagedThrough(t *testing.T) {
	tab := open(t, `<main>Before</main><aside id="log">`+repeated(1600, `<p>Entry #.`)+`</aside>`)
	read := func(offset int) harness.Reply {
		return tab.Call("browser_read", harness.Args{"selector": "#log", "offset": offset, "max_chars": 2000})
	}
	read(0).Has("Entry 1.", "continue with offset").Lacks("Before")
	read(18_000).Has("Entry 1600.").Lacks("continue with offset")
}
