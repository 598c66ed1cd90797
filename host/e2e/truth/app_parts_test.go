package truth

import (
	"strings"
	"testing"

	"tabwire/host/e2e/harness"
)

func TestADropdownThatPointsAtItsChoiceKeepsItsLabel(t *testing.T) {
	tab := openNoting(t, `<p>Before<p><label for="pace">Pace</label> <span id="pace" role="combobox" tabindex="0" aria-owns="menu">Slow</span><p>After</p>
<ul id="menu" role="listbox" hidden><li role="option" id="slow">Slow<li role="option" id="fast">Fast</ul><script>
pace.onfocus = () => pace.setAttribute("aria-labelledby", pace.textContent.toLowerCase());
pace.onclick = () => menu.hidden = !menu.hidden;
menu.onclick = ({target}) => { note(pace.textContent = target.textContent); menu.hidden = true; pace.onfocus() }</script>`)
	pace := tab.Page.Ref("Pace", "select")
	tab.Act(harness.Select(pace, "Fast"))
	tab.Act(harness.Select(pace, "Slow"))
	wantNotes(tab, "Fast", "Slow")
}

func TestTheItemsOfAListThatTakesDropsAreListed(t *testing.T) {
	tab := openNoting(t, `<div id="browser" style="width: 300px"><h3>Folder</h3><ul id="entries"><li>notes.txt<li>plan.md</ul></div><script>
browser.addEventListener("click", (e) => note(e.target.textContent));
entries.addEventListener("drop", () => {})</script>`)
	tab.Act(harness.Click(tab.Page.Ref("notes.txt")), harness.Click(tab.Page.Ref("plan.md")))
	wantNotes(tab, "notes.txt", "plan.md")
}

func TestSeparatorsAndWrappersAddNoLines(t *testing.T) {
	tab := openNoting(t, `<div id="time"><span class="part">08</span><span class="part" aria-hidden="true">:</span><span class="part">45</span></div>
<div role="listbox"><div role="presentation"><div role="option" aria-posinset="1" aria-setsize="90">One</div></div>
<div role="presentation"><div role="option" aria-posinset="2" aria-setsize="90">Two</div></div></div>
<script>time.addEventListener("click", () => {})</script>`)
	tab.Page.Has(`"08"`, `"45"`, "rows 1-2 of 90").Lacks(`":"`, "rows 1-1")
}

func TestReadNamesACanvasAndGivesTheTableBehindIt(t *testing.T) {
	tab := openNoting(t, `<canvas width="16" height="16"></canvas><p>Screen</p><canvas>No canvas here</canvas><canvas></canvas><p>Stock</p>
<canvas><table><tr><th>item<th>count<tr><td>kettle<td>1</table></canvas><canvas hidden><table><tr><td>secret</table></canvas>`)
	text := tab.Call("browser_read", nil).Has("| item | count |\n| kettle | 1 |").Lacks("No canvas here", "secret").Text
	if marks := strings.Count(text, "(canvas: take a screenshot"); marks != 2 {
		t.Errorf("%d canvases are named, want 2", marks)
	}
}

func TestATabOutlivesChangesInThePanesBesideIt(t *testing.T) {
	tab := openNoting(t, `<style>body { margin: 0 }</style><div class="pane">Menu</div>
<div class="pane" style="display: flex; height: 90vh"><ul role="tablist"><li role="tab" title="Files" style="width: 30px; height: 30px" id="files"></ul>
<div id="side">Name <p>notes 1</div><div>Launcher</div></div><div class="pane" id="state">Ready</div><script>
files.onpointerdown = () => { side.hidden = !side.hidden; state.textContent = side.hidden ? "Shut" : "Open" };
files.onclick = () => note(side.hidden ? "shut" : "open")</script>`)
	files := harness.Click(tab.Page.Ref("Files"))
	tab.Act(files)
	tab.Act(files)
	wantNotes(tab, "shut", "open")
}

func TestANameFromTwoSourcesIsSaidOnce(t *testing.T) {
	openNoting(t, `<div role="group" id="group" aria-label="Volume"><input type="range" id="thumb" aria-label="Volume" aria-labelledby="thumb group"></div>
<button><img alt="Python 3" width="20" height="20"> Python 3</button> <button>Bora Bora</button>`).
		Page.Has(`fill "Volume"`, `click "Python 3"`, `click "Bora Bora"`)
}
