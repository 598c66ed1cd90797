package truth

import (
	"testing"

	"tabwire/host/e2e/harness"
)

func TestTheCrossOfAChipIsAControlOfItsOwn(t *testing.T) {
	chip := func(name string) string {
		return `<div role="button" class="chip" id="` + name + `" style="display: inline-flex"><span>` + name + `</span>
<svg class="remove" width="60" height="16" style="cursor: pointer"><rect width="60" height="16"/></svg></div>`
	}
	tab := openNoting(t, chip("Go")+chip("Rust")+`<script>
onclick = ({target}) => note((target.closest("svg") ? "remove " : "open ") + target.closest(".chip").id)</script>`)
	table := tab.Observe()
	tab.Act(harness.Click(table.Ref("remove", "Rust")), harness.Click(table.Ref("Go")))
	wantNotes(tab, "remove Rust", "open Go")
}

func TestAClickOnACardMissesTheIconInItsMiddle(t *testing.T) {
	tab := openNoting(t, `<div id="card" style="position: relative; width: 300px; height: 60px" onclick="note(event.target.id)">Report
<i id="trash" onclick="" style="position: absolute; inset: 20px 140px; background: red"></i></div>`)
	tab.Act(harness.Click(tab.Observe().Ref("Report")))
	wantNotes(tab, "card")
}

func TestAClickOnADrawnNodeLandsOnItsBody(t *testing.T) {
	tab := openNoting(t, `<svg width="300" height="100"><g id="node" style="cursor: move"><rect id="body" x="30" width="140" height="40" onmousedown=""/>
<rect id="badge" width="30" height="40" fill="blue"/><text x="40" y="20" fill="white" pointer-events="none">Filter</text></g></svg>
<script>onclick = ({target}) => note(target.id)</script>`)
	tab.Observe()
	tab.Act(harness.Click("#node"))
	wantNotes(tab, "body")
}

func TestASwitchIsReadFromTheCheckboxBeforeItsPicture(t *testing.T) {
	tab := openNoting(t, `<div><input id="live" aria-label="Live" type="checkbox" style="position: absolute; width: 0; height: 0; opacity: 0"><span
class="track" onclick="live.checked = !live.checked" style="display: inline-block; width: 40px; height: 20px; background: grey; cursor: pointer"></span></div>`)
	live := tab.Observe().Has(`click· "Live"`).Lacks("track").Ref("Live")
	tab.Act(harness.Op("check", live))
	tab.Want("live.checked", true)
}

func TestASliderIsNotKnownByTheFormAroundIt(t *testing.T) {
	tab := openNoting(t, `<div><button id="count" onclick="total.append(' and more')">Add</button><p id="total">Nothing</p><p>Volume</p>
<div><div role="slider" aria-valuenow="1" tabindex="0" style="width: 20px; height: 20px; background: grey"></div></div></div>
<div><div><div></div></div></div>`)
	tab.Observe().Lacks("Nothing")
}

func TestOnlyAComplaintThatTheBrowserShowsIsNewText(t *testing.T) {
	tab := openNoting(t, `<form><input id="city"><button id="send">Send</button></form>
<button id="probe" onclick="note(city.checkValidity())">Probe</button><script>city.setCustomValidity("Name a city")</script>`)
	tab.Act(harness.Click("#probe")).Lacks("new text")
	tab.Act(harness.Click("#send")).Has(`new text: "Name a city"`)
}

func TestOptionsAreNotCutWhereTheyWouldReadTheSame(t *testing.T) {
	const start = "<option>Authentication and authorization of groups: "
	openNoting(t, `<select>`+start+`add`+start+`view</select>`).Observe().Has("groups: view")
}

func TestAPressThatAsksAQuestionHasDoneItsWork(t *testing.T) {
	tab := openNoting(t, `<table><tr><td id="before">17<td id="day" aria-label="January 18">18<tr><td>24<td>25</table><script>
day.onmouseup = () => { note(prompt("Title")); before.prepend("Lunch "); day.ariaLabel = "Booked" }</script>`)
	tab.Act(harness.Op("click", "#day", "dialog", "accept", "dialog_text", "Lunch"))
	wantNotes(tab, "Lunch")
}

func TestAnEditorIsNotKnownByItsLineNumbers(t *testing.T) {
	editor := func(id string) string {
		return `<h3>Query ` + id[1:] + `</h3><div style="display: flex"><div aria-hidden="true">1</div>
<div id="` + id + `" contenteditable oninput="this.previousElementSibling.append(' 2')">select</div></div>`
	}
	tab := openNoting(t, editor("q1")+editor("q2"))
	second := tab.Observe().Ref("editor", "Query 2")
	tab.Act(harness.Type(second, "one"))
	tab.Act(harness.Type(second, "two"))
	tab.Want("[q1.textContent, q2.textContent]", []string{"select", "two"})
}

func TestADateSegmentIsEnteredAfreshOnlyOnceThePageHasSeenItLeft(t *testing.T) {
	tab := openNoting(t, `<div role="group"><span id="hours" role="spinbutton" contenteditable aria-valuemax="23">10</span>:<span
id="minutes" role="spinbutton" contenteditable aria-valuemax="59">15</span></div><script>
let active, digits = "";
addEventListener("focusin", ({target}) => {
  digits = null;
  setTimeout(() => { if (active !== document.activeElement) digits = ""; active = document.activeElement });
});
onbeforeinput = (event) => { event.preventDefault(); if (digits !== null) event.target.textContent = digits += event.data };
</script>`)
	tab.Act(harness.Type("#minutes", "30"), harness.Type("#minutes", "45"))
	tab.Want("minutes.textContent", "45")
}
