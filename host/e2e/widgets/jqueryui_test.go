package widgets

import (
	"testing"

	"tabwire/host/e2e/harness"
)

const jQueryUIPage = `<link rel="stylesheet" href="/npm/jquery-ui/dist/themes/base/jquery-ui.css">
<script src="/npm/jquery/dist/jquery.js"></script><script src="/npm/jquery-ui/dist/jquery-ui.js"></script>
<p><label>Language <input id="language"></label>
<p><label for="speed">Speed</label> <select id="speed"><option>Slow<option selected>Medium<option disabled>Fast<option>Faster</select>
<p><label for="guests">Guests</label> <input id="guests" value="2">
<div id="volume" style="width: 400px; margin: 20px"></div>
<ul id="list" style="width: 200px"><li>Alpha</li><li>Bravo</li><li>Charlie</li></ul>
<div id="tabs"><ul><li><a href="#one">Summary</a><li><a href="#two">Danger</a></ul><div id="one">All is well</div><div id="two"><button onclick="$(ask).dialog('open')">Erase</button></div></div>
<div id="ask" title="Erase it all?"><label>Reason <input id="reason"></label></div>
<script>
state = {}; $.fx.off = true;
$(language).autocomplete({source: ["Java", "JavaScript", "Go"], select: (_, {item}) => { state.language = item.value }});
$(speed).selectmenu(); $(guests).spinner({min:1,max: 9}); $(volume).slider({max: 4}); $(list).sortable(); $(tabs).tabs();
$(ask).dialog({autoOpen: false, modal: true, buttons: {Yes() { state.erased = reason.value; $(this).dialog("close") }, No() { $(this).dialog("close") }}});
ready = true</script>`

func TestJQueryUIFieldsTakeTheirValues(t *testing.T) {
	tab := open(t, jQueryUIPage)
	page := tab.Page
	language, speed := page.Ref("Language"), page.Ref("Speed", "select")
	tab.Act(harness.Select(language, "Java"))
	tab.Want("state.language", "Java")
	tab.Act(harness.Click(tab.Act(harness.Type(language, "Ja")).Ref("JavaScript")))
	tab.Act(harness.Select(speed, "Slow"), harness.Select(speed, "Faster"))
	tab.TryAct(harness.Select(speed, "Fast")).Refused("not_actionable")
	tab.Act(harness.Type(page.Ref("Guests"), "7"), harness.Click(page.Ref("triangle 1 n")))
	// Its handle tells no value, so only a drag or a key can move it.
	handle := page.Ref("handle")
	tab.TryAct(harness.Type(handle, "3")).Refused("not_actionable")
	tab.Act(harness.Op("drag", handle, "dx", 200), harness.Op("key", handle, "key", "ArrowRight"))
	tab.Want("[state.language, speed.value, $(guests).spinner('value'), $(volume).slider('value')]", []any{"JavaScript", "Faster", 8, 3})
}

func TestJQueryUIListsTabsAndDialogsAreWorked(t *testing.T) {
	tab := open(t, jQueryUIPage)
	tab.Act(harness.Op("drag", tab.Page.Ref("Alpha"), "to", tab.Page.Ref("Charlie")))
	tabs := tab.Page.Where(func(row harness.Row) bool { return row.Label == "Danger" })
	erase := tab.Act(harness.Click(tabs[0].Ref)).Ref("Erase")
	dialog := tab.Act(harness.Click(erase)).Has("Erase it all?")
	tab.TryAct(harness.Op("click", erase, "timeout_ms", 100)).Refused("covered")
	tab.Act(harness.Type(dialog.Ref("Reason"), "old"), harness.Click(dialog.Ref("Yes")))
	tab.Want("[list.innerText, $(tabs).tabs('option', 'active'), state.erased]", []any{"Bravo\nCharlie\nAlpha", 1, "old"})
}
